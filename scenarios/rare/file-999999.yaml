# mysql-bin.1000000 follows mysql-bin.999999, but sorts before it as text.
# A consumer must compare file names by their numbers.
first_file: 999999
steps:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - INSERT INTO t VALUES (1)
  - FLUSH LOGS
  - INSERT INTO t VALUES (2)
