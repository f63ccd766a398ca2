# One transaction names its own GTID, and one has none. Which numbers do the others get? What does
# Previous_gtids say after a rotation, and after a restart?
server: {gtid_mode: ON_PERMISSIVE}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
steps:
  - INSERT INTO t VALUES (1)
  - SET gtid_next = '3e11fa47-71ca-11e1-9e33-c80aa9429562:3'
  - INSERT INTO t VALUES (2)
  - SET gtid_next = ANONYMOUS
  - INSERT INTO t VALUES (3)
  - SET gtid_next = AUTOMATIC
  - FLUSH BINARY LOGS
  - INSERT INTO t VALUES (4)
  - INSERT INTO t VALUES (5)
  - restart: shutdown
  - INSERT INTO t VALUES (6)
