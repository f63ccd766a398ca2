# Turning autocommit off forgets a MyISAM change, so what a savepoint takes back is not logged.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - CREATE TABLE m (id INT) ENGINE=MyISAM
steps:
  - BEGIN
  - INSERT INTO m VALUES (1)
  - SET autocommit = 0
  - SAVEPOINT s
  - INSERT INTO t VALUES (1)
  - ROLLBACK TO s
  - INSERT INTO t VALUES (2)
  - COMMIT
