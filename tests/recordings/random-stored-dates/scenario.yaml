# Zero and invalid dates that a lax mode has stored, as later statements read and copy them.
setup:
  - SET sql_mode = 'ALLOW_INVALID_DATES'
  - CREATE TABLE t (id INT PRIMARY KEY, d DATE, m DATETIME, s TIMESTAMP NULL, n BIGINT, y YEAR)
  - INSERT INTO t (id, d, m, s) VALUES (1, '0000-00-00', '0000-00-00', '0000-00-00'), (2, '2024-00-10', '2024-00-10', NULL), (3, '2023-02-30', '2023-02-30', '2024-01-01')
  - CREATE TABLE u LIKE t
  - CREATE TABLE times (id INT PRIMARY KEY, t TIME, f FLOAT(7,3))
  - INSERT INTO times VALUES (1, '12:34:56', 0.001), (2, '00:00:00', 0.1)
steps:
  - SET sql_mode = 'STRICT_ALL_TABLES'
  - INSERT INTO u SELECT * FROM t WHERE id = 1
  - SET sql_mode = 'TRADITIONAL'
  - UPDATE t SET d = d, m = m, s = s, n = 1
  - {fails: 1292, sql: "INSERT INTO t (id, m) SELECT id + 10, m FROM t ORDER BY id DESC"}
  - UPDATE IGNORE u SET s = CAST(s AS DATE), m = CAST(m AS DATE)
  - UPDATE IGNORE t SET n = d, y = m WHERE id = 3
  - UPDATE IGNORE t SET d = d + INTERVAL 1 DAY, m = m + INTERVAL 1 MONTH, s = s + INTERVAL 1 HOUR
  - UPDATE times SET id = id + 10 WHERE t = '12:34:56.001'
  - UPDATE times SET id = id + 100 WHERE t IN ('00:00:00.001', '01:00:00')
  - UPDATE times SET t = NULL WHERE f IN (0.1, 3) OR f BETWEEN 0 AND 0.001
  - DELETE FROM times WHERE f = 1e-3
