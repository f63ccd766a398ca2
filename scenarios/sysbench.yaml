# The write shapes of sysbench, one after the other. For more, raise `transactions` or use `size`.
setup:
  - CREATE TABLE sbtest1 (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
      k INT NOT NULL DEFAULT 0,
      c CHAR(120) NOT NULL DEFAULT '',
      pad CHAR(60) NOT NULL DEFAULT '',
      KEY k_1 (k))
  - generate:
      transactions: 1
      each: [{insert: sbtest1, rows: 10000}]
      values: &values
        sbtest1.k: {range: 1..10000}
        sbtest1.c: {pattern: "###########-###########-###########-###########-###########-###########-###########-###########-###########-###########"}
        sbtest1.pad: {pattern: "###########-###########-###########-###########-###########"}
steps:
  # oltp_insert
  - generate: {transactions: 200, sessions: 8, values: *values, each: [{insert: sbtest1}]}
  # oltp_update_index
  - generate: {transactions: 200, sessions: 8, values: *values, each: [{update: sbtest1, set: [k]}]}
  # oltp_update_non_index
  - generate: {transactions: 200, sessions: 8, values: *values, each: [{update: sbtest1, set: [c]}]}
  # oltp_delete
  - generate: {transactions: 200, sessions: 8, each: [{delete: sbtest1}]}
  # oltp_write_only
  - generate:
      transactions: 200
      sessions: 8
      values: *values
      each:
        - {update: sbtest1, set: [k]}
        - {update: sbtest1, set: [c]}
        - {delete: sbtest1}
        - {insert: sbtest1}
  # bulk_insert
  - generate: {transactions: 2, values: *values, each: [{insert: sbtest1, rows: 1000}]}
