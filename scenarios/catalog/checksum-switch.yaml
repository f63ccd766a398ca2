# A change of binlog_checksum rotates, and an open transaction takes the setting of its commit.
# A consumer must learn from each file's format description whether events have a checksum.
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY)
steps:
  - INSERT INTO t1 VALUES (1)
  - {session: a, sql: BEGIN}
  - {session: a, sql: "INSERT INTO t1 VALUES (2)"}
  - SET GLOBAL binlog_checksum = NONE
  - {session: a, sql: COMMIT}
  - restart: shutdown
  - SET GLOBAL binlog_checksum = CRC32
  - INSERT INTO t1 VALUES (3)
