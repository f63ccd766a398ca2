# A DATETIME that is copied byte for byte does not put the time zone in BEGIN.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, a DATETIME, b DATETIME, fine DATETIME(3), v INT)
  - INSERT INTO t VALUES (1, '2020-01-01', '2021-01-01', '2022-01-01', 0)
steps:
  - UPDATE t SET v = 1, a = a
  - UPDATE t SET v = 2, a = b
  - SET sql_mode = 'ALLOW_INVALID_DATES'
  - UPDATE t SET v = 3, a = b
  - SET sql_mode = ''
  - UPDATE t SET v = 4, a = b
  - UPDATE t SET v = 5, a = fine
  - INSERT INTO t SELECT id + 1, b, a, fine, v FROM t
