# An executed GTID_NEXT skips all until the next SET; gtid_purged adds GTIDs that no file lists.
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY)
  - CREATE TABLE isam (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - SET GLOBAL gtid_purged = 'aaaaaaaa-0000-0000-0000-000000000001:1-5,3e11fa47-71ca-11e1-9e33-c80aa9429562:2-3'
  - INSERT INTO t1 VALUES (1)
  - INSERT INTO t1 VALUES (2)
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:1'
  - INSERT INTO t1 VALUES (3)
  - INSERT INTO t1 VALUES (4)
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:6'
  - INSERT INTO isam VALUES (1)
  - {sql: "INSERT INTO t1 VALUES (5)", fails: 1837}
  - {sql: "SET GTID_NEXT = 'ANONYMOUS'", fails: 1782}
  - {sql: "SET GTID_NEXT = 'nonsense'", fails: 1774}
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:7'
  - XA START 'x'
  - INSERT INTO t1 VALUES (6)
  - XA END 'x'
  - XA PREPARE 'x'
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:8'
  - XA COMMIT 'x'
  - SET GTID_NEXT = 'AUTOMATIC'
  - FLUSH LOGS
  - restart: shutdown
