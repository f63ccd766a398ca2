# With GTID_NEXT set, a transaction that changes nothing is still logged, and one whose GTID has been
# executed already is skipped.
# A consumer must add the GTID of a transaction with no rows to the executed set.
# Versions: MySQL
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, name VARCHAR(32))
steps:
  - INSERT INTO t1 VALUES (1, 'aa')
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:1'
  - BEGIN
  - COMMIT
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:2'
  # An autocommit statement that changes nothing keeps the GTID until COMMIT.
  - UPDATE t1 SET name = 'aa' WHERE id = 1
  - COMMIT
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:1'
  - INSERT INTO t1 VALUES (2, 'skipped')
  - SET GTID_NEXT = '3e11fa47-71ca-11e1-9e33-c80aa9429562:1'
  - BEGIN
  - DELETE FROM t1
  - COMMIT
  # A rollback gives the GTID back.
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:3'
  - BEGIN
  - INSERT INTO t1 VALUES (3, 'rolled back')
  - ROLLBACK
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:3'
  - INSERT INTO t1 VALUES (2, 'bb')
  - SET GTID_NEXT = 'AUTOMATIC'
  - DELETE FROM t1
  - FLUSH LOGS
