# No GTIDs and no checksums, with minimal images and the statements beside the rows.
server:
  {gtid_mode: OFF, enforce_gtid_consistency: OFF, binlog_checksum: NONE, binlog_row_image: MINIMAL, binlog_rows_query_log_events: ON}
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT)
  - CREATE TABLE keyless (a INT, b INT)
steps:
  - INSERT INTO t VALUES (1, 1, 1), (2, 2, 2)
  - INSERT INTO t (a) VALUES (3)
  - UPDATE t SET b = 9 WHERE id = 1
  - INSERT INTO keyless VALUES (1, 1)
  - UPDATE keyless SET a = 2
  - FLUSH BINARY LOGS
  - DELETE FROM t WHERE id = 2
  - CREATE TABLE copy SELECT * FROM t
  - DELETE FROM t WHERE id = 1
