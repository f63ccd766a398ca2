# Rotation by size on both servers, by FLUSH, and a restart and a crash of the source.
server: {max_binlog_size: 4096}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, s TEXT)
steps:
  - INSERT INTO t VALUES (1, REPEAT('a', 2000))
  - INSERT INTO t VALUES (2, REPEAT('b', 1300))
  - INSERT INTO t VALUES (3, REPEAT('c', 4200))
  - INSERT INTO t VALUES (4, 'd')
  - FLUSH BINARY LOGS
  - FLUSH BINARY LOGS
  - INSERT INTO t VALUES (5, 'e')
  - restart: shutdown
  - INSERT INTO t VALUES (6, 'f')
  - restart: crash
  - INSERT INTO t VALUES (7, 'g')
