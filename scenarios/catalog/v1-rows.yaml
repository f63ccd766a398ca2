# log_bin_use_v1_row_events writes the older row events, which have no extra-data length.
# A consumer must read rows events of version 1.
# Versions: MySQL before 8.3
server:
  version: 8.0.33
  log_bin_use_v1_row_events: ON
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, v VARCHAR(9000)) CHARSET latin1
steps:
  - INSERT INTO t1 VALUES (1, 'aa'), (2, NULL)
  - UPDATE t1 SET v = 'bb' WHERE id = 2
  - DELETE FROM t1 WHERE id = 1
  - INSERT INTO t1 VALUES (3, REPEAT('c', 4000)), (4, REPEAT('d', 4168))
  - INSERT INTO t1 VALUES (5, REPEAT('e', 4000)), (6, REPEAT('f', 4169))
