# Outside the row format, DELETE of a whole MyISAM table leaves no holes for later rows to fill.
server:
  binlog_format: MIXED
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT) ENGINE=MyISAM
  - CREATE TABLE packed (id INT, name VARCHAR(20)) ENGINE=MyISAM
  - INSERT INTO packed VALUES (1, 'a'), (2, 'b'), (3, 'c')
  - DELETE FROM packed
  - INSERT INTO packed VALUES (4, 'd'), (5, 'e'), (6, 'f')
steps:
  - INSERT INTO t VALUES (1), (2), (3)
  - DELETE FROM t
  - INSERT INTO t VALUES (4), (5), (6)
  - SET binlog_format = ROW
  - DELETE FROM packed
  - DELETE FROM t
  - INSERT INTO t VALUES (7), (8), (9)
  - UPDATE t SET id = id + 10
  - SET binlog_format = STATEMENT
  - DELETE FROM t WHERE id > 0
  - INSERT INTO t VALUES (1), (2), (3)
  - SET binlog_format = ROW
  - DELETE FROM t
