# What is never evaluated, or never stored in a key, does not ask for the time zone.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, fine TIMESTAMP(3) NULL, s VARCHAR(40), n INT, KEY (at))
  - CREATE TABLE m (id INT, at DATETIME, KEY (at)) ENGINE=MyISAM
  - INSERT INTO t VALUES (1, '2024-01-01', NULL, NULL, 1)
  - INSERT INTO m VALUES (2, '2024-01-01')
steps:
  - UPDATE t SET n = n + 1, s = CONCAT(s, at)
  - UPDATE t SET n = n + 1 WHERE id IS NOT NULL OR at >= '1999-12-31 23:59:59'
  - UPDATE t SET n = n + 1 WHERE n > 0 OR (id IS NULL AND at >= '1999-12-31 23:59:59')
  - UPDATE t SET n = n + 1 WHERE at = '1999-12-31 23:59:59' AND id IS NULL OR n > 0
  - UPDATE t SET n = n + 1 WHERE id = 1 OR fine BETWEEN '1999-12-31 12:34:56' AND '1999-12-31 12:34:56'
  - UPDATE t SET n = n + 1 WHERE id = 1 OR fine NOT BETWEEN '1999-12-31 12:34:56' AND '1999-12-31 12:34:56'
  - UPDATE t SET fine = at WHERE id = 1
  - INSERT INTO t (id, fine) SELECT 9, at FROM t
  - INSERT INTO t (id) SELECT id FROM m WHERE at IN ('2024-01-01 00:00:00', '2024-01-02 00:00:00')
