# Tagged GTIDs, explicit and automatic, and the tagged form of Previous-GTIDs in the next file.
# A consumer must decode tagged GTIDs and tagged sets.
# Versions: MySQL 8.3+
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY, name VARCHAR(32))
steps:
  - INSERT INTO t1 VALUES (1, 'no tag')
  - FLUSH LOGS
  - SET GTID_NEXT = 'AUTOMATIC:batch'
  - INSERT INTO t1 VALUES (2, 'tagged')
  - CREATE TABLE t2 (id INT PRIMARY KEY)
  - SET GTID_NEXT = '3e11fa47-71ca-11e1-9e33-c80aa9429562:Admin_1:300'
  - UPDATE t1 SET name = REPEAT('x', 30) WHERE id = 1
  - SET GTID_NEXT = '11111111-2222-3333-4444-555555555555:batch:7'
  - BEGIN
  - COMMIT
  - SET GTID_NEXT = 'AUTOMATIC'
  - DELETE FROM t1 WHERE id = 2
  - FLUSH LOGS
  - INSERT INTO t2 VALUES (1)
