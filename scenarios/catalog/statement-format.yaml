# binlog_format STATEMENT: Intvar events for auto-increment, microseconds and the time zone for NOW(6),
# and statements that change nothing.
# A consumer must run or refuse changes that are logged as statements, never skip them.
server:
  binlog_format: STATEMENT
steps:
  - CREATE TABLE t1 (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(32))
  - INSERT INTO t1 (name) VALUES ('aa')
  - INSERT INTO t1 (name) VALUES ('bb'), ('cc')
  - INSERT INTO t1 VALUES (10, 'explicit')
  - {at: "2024-01-01 00:01:00.250000", sql: "INSERT INTO t1 VALUES (NULL, NOW(6))"}
  - {at: "2024-01-01 00:02:00", sql: BEGIN}
  - UPDATE t1 SET name = 'dd' WHERE id = 2
  - INSERT INTO t1 (name) VALUES ('ee')
  - DELETE FROM t1 WHERE id = 99
  - COMMIT
  - UPDATE t1 SET name = 'aa' WHERE id = 1
  - BEGIN
  - DELETE FROM t1
  - ROLLBACK
  - SET binlog_format = ROW
  - DELETE FROM t1 WHERE id >= 10
