# Small, since it is built once for each of its allocations, but it touches much.
server:
  binlog_row_metadata: FULL
  binlog_rows_query_log_events: ON
  gtid_executed: aaaaaaaa-0000-0000-0000-000000000001:1-4:7
setup:
  - include: schema.sql
steps:
  - |
    INSERT INTO item VALUES (1, 'Zoë', 9.5, 'new', NOW(3), '{"a": [1, "x"], "b": 2.5}', ST_GeomFromText('POINT(1 2)'))
  - {session: a, sql: "BEGIN; INSERT INTO sale (item) VALUES (1); SAVEPOINT s; DELETE FROM sale; ROLLBACK TO s"}
  - {session: b, waits: true, sql: "UPDATE item SET doc = JSON_SET(doc, '$.b', 7), price = price * 2"}
  - {session: a, sql: COMMIT}
  - {fails: 1062, sql: INSERT INTO item (id) VALUES (1)}
  - ALTER TABLE sale ADD note VARCHAR(9) DEFAULT 'none', ADD KEY (note)
  - FLUSH LOGS
  - generate: {transactions: 3, sessions: 2, each: [{insert: stock, rows: 2}, {update: stock}]}
  - XA START 'x'; DELETE FROM stock WHERE id = 1; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'
  - SET binlog_transaction_compression = ON
  - DELETE FROM item
