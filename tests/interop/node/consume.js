// zongji: node consume.js position|end COUNT
import ZongJi from '@vlasky/zongji';

const { MKBINLOG_HOST, MKBINLOG_PORT, MKBINLOG_USER, MKBINLOG_PASSWORD } = process.env;
const operations = { writerows: 'insert', updaterows: 'update', deleterows: 'delete' };
const source = new ZongJi({
  host: MKBINLOG_HOST,
  port: Number(MKBINLOG_PORT),
  user: MKBINLOG_USER,
  password: MKBINLOG_PASSWORD,
  dateStrings: true,
});
let left = Number(process.argv[3]);

source.on('error', (error) => {
  throw error;
});
source.on('binlog', (event) => {
  const operation = operations[event.getEventName()];
  for (const row of operation ? event.rows : []) {
    const images = { insert: [null, row], update: [row.before, row.after], delete: [row, null] };
    const values = images[operation].map((image) => image && Object.values(image));
    console.log(JSON.stringify([operation, event.tableMap[event.tableId].tableName, ...values]));
    if (--left === 0) source.stop();
  }
});
source.start({
  serverId: 100,
  includeEvents: ['tablemap', ...Object.keys(operations)],
  ...(process.argv[2] === 'end' ? { startAtEnd: true } : { filename: 'mysql-bin.000001', position: 4 }),
});
