# With no partition left a statement locks no table, so its triggers cannot violate GTID consistency.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL) PARTITION BY HASH (id) PARTITIONS 2
  - CREATE TABLE m (id INT) ENGINE=MyISAM
  - INSERT INTO t VALUES (1, 1)
  - CREATE TRIGGER u BEFORE UPDATE ON t FOR EACH ROW INSERT INTO m VALUES (OLD.id)
  - CREATE TRIGGER d BEFORE DELETE ON t FOR EACH ROW INSERT INTO m VALUES (OLD.id)
steps:
  - UPDATE t SET n = 2 WHERE n IS NULL
  - UPDATE t SET n = 2 WHERE id = 1 AND id = 2
  - DELETE FROM t WHERE id > 3 AND id < 2
  - DELETE FROM t WHERE 1 = 0
  - {fails: 1785, sql: "UPDATE t SET n = 2 WHERE id = 7"}
  - {fails: 1785, sql: "DELETE FROM t WHERE n = 7"}
  - INSERT INTO t VALUES (2, 2)
