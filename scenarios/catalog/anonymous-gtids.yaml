# With gtid_mode OFF every transaction starts with an anonymous GTID and Previous-GTIDs stays empty.
# A consumer must resume by file and position when transactions have no GTID.
# Versions: MySQL
server:
  gtid_mode: OFF
  enforce_gtid_consistency: OFF
  server_id: 42
steps:
  - CREATE TABLE t1 (id BIGINT PRIMARY KEY, code CHAR(4))
  - INSERT INTO t1 VALUES (1, 'ab'), (2, 'cd')
  - FLUSH LOGS
  - BEGIN
  - UPDATE t1 SET code = 'ef' WHERE id = 2
  - DELETE FROM t1 WHERE id = 1
  - COMMIT
  - DROP TABLE t1
