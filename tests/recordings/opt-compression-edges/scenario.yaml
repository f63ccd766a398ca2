# Which groups are compressed: XA and savepoints are; empty ones and those after MyISAM are not.
server:
  binlog_transaction_compression: ON
  binlog_rows_query_log_events: ON
setup:
  - CREATE TABLE t1 (id INT PRIMARY KEY)
  - CREATE TABLE isam (id INT PRIMARY KEY) ENGINE=MyISAM
steps:
  - XA START 'x'
  - INSERT INTO t1 VALUES (1)
  - SAVEPOINT s
  - XA END 'x'
  - XA PREPARE 'x'
  - XA COMMIT 'x'
  - BEGIN
  - INSERT INTO isam VALUES (1)
  - INSERT INTO t1 VALUES (2)
  - COMMIT
  - SET GTID_NEXT = 'aaaaaaaa-0000-0000-0000-000000000001:1'
  - BEGIN
  - COMMIT
  - SET GTID_NEXT = 'AUTOMATIC'
  - CREATE TABLE t2 (id INT PRIMARY KEY) SELECT id FROM t1
  - INSERT INTO t1 VALUES (3)
  - SET binlog_format = STATEMENT
  - INSERT INTO t1 VALUES (4)
