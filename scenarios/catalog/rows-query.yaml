# binlog_rows_query_log_events puts each statement's text before its row events. Before 9.6 the length byte wraps
# for a statement longer than 255 bytes; a statement that changes no row leaves no text.
# A consumer must take a Rows_query's length from the event's size, and never run its text.
# Versions: MySQL
server:
  binlog_rows_query_log_events: ON
steps:
  - CREATE TABLE t1 (id INT PRIMARY KEY, name VARCHAR(60))
  - INSERT INTO t1 VALUES (1, 'aa'), (2, 'bb')
  - BEGIN
  - update t1   set name = 'cc' /* kept as typed */ where id = 2
  - DELETE FROM t1 WHERE id = 99
  - |
    INSERT INTO t1 VALUES
      (3, 'the third row has a name of some length'),
      (4, 'the fourth row has a name of some length'),
      (5, 'the fifth row has a name of some length'),
      (6, 'the sixth row has a name of some length'),
      (7, 'the seventh row has a name of some length')
  - COMMIT
  - DELETE FROM t1 WHERE id < 3
