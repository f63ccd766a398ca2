# Rows 1 to 5 are inserted, and some are rolled back. The table `plain` is MyISAM, which cannot
# roll back. Which rows reach the log?
server: {gtid_mode: OFF, enforce_gtid_consistency: OFF} # GTIDs forbid mixing the two engines
setup:
  - CREATE TABLE safe (id INT PRIMARY KEY)
  - CREATE TABLE plain (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - BEGIN
  - INSERT INTO safe VALUES (1)
  - SAVEPOINT s
  - INSERT INTO safe VALUES (2)
  - ROLLBACK TO s
  - INSERT INTO safe VALUES (3)
  - COMMIT
  - BEGIN
  - INSERT INTO safe VALUES (4)
  - INSERT INTO plain VALUES (5)
  - ROLLBACK
