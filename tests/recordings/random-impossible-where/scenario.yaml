# What each server sees to be false before it starts, and so does not log; and when planning uses the time zone.
server: {binlog_format: STATEMENT, sql_mode: ""}
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT UNSIGNED PRIMARY KEY, v INT, s VARCHAR(8), y YEAR, d DATETIME NOT NULL, ts TIMESTAMP NULL, KEY (d), KEY (ts))
  - INSERT INTO t (id, v, s, y, d) VALUES (1, 4, 'a', 2024, 0)
  - CREATE TABLE p (id INT PRIMARY KEY, d DATE NOT NULL) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (5), PARTITION p1 VALUES LESS THAN (9))
  - INSERT INTO p VALUES (1, 0)
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - DELETE FROM t WHERE v = 4 AND v > 4
  - DELETE FROM t WHERE v = 3 AND v % 2 = 0
  - DELETE FROM t WHERE v BETWEEN 3 AND 3 AND v % 2 = 0
  - DELETE FROM t WHERE s = 'a' AND s LIKE '%b%'
  - DELETE FROM t WHERE id > 3 AND id < 2
  - DELETE FROM t WHERE id > 3 AND id < 4
  - DELETE FROM t WHERE id IN (2, 3) AND id NOT IN (3, 2)
  - DELETE FROM t WHERE id < 0
  - DELETE FROM t WHERE v % 2 = 0 AND NOT (v % 2 = 0)
  - DELETE FROM t WHERE d BETWEEN '2024-01-01 00:00:00.9' AND '2024-01-01 00:00:00.9'
  - DELETE FROM t WHERE y > 2155
  - UPDATE t SET v = 5 WHERE d IS NULL
  - UPDATE t SET v = 6 WHERE d IS NULL OR id = 9
  - DELETE FROM t WHERE d NOT IN ('2024-01-01', '2024-01-02') AND v = 0
  - DELETE FROM t WHERE v % 2 = 7 OR ts BETWEEN '2024-01-01' AND '2024-01-02'
  - DELETE FROM p WHERE d IS NULL
  - DELETE FROM p WHERE id > 8
