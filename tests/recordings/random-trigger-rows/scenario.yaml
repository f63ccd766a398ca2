# The order of defaults, stamps, NOT NULL and generated columns around triggers, in minimal images.
server: {binlog_row_image: MINIMAL}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT, at DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)
  - CREATE TRIGGER added BEFORE INSERT ON t FOR EACH ROW SET NEW.a = NEW.a + 1, NEW.at = '2001-01-01'
  - CREATE TRIGGER changed BEFORE UPDATE ON t FOR EACH ROW SET NEW.a = NEW.id + NEW.a
  - CREATE TABLE v (id INT PRIMARY KEY, a INT, twice BIGINT AS (id * 2) VIRTUAL, next BIGINT AS (id + 1) VIRTUAL, keyed BIGINT AS (id % 3) VIRTUAL, KEY (keyed))
  - INSERT INTO v (id) VALUES (1), (2)
  - CREATE TABLE m (id INT PRIMARY KEY, a INT) ENGINE=MyISAM
  - CREATE TRIGGER back BEFORE UPDATE ON m FOR EACH ROW SET NEW.a = 1
  - CREATE TABLE u (id INT PRIMARY KEY, a INT UNIQUE)
  - CREATE TABLE seen (id INT PRIMARY KEY)
  - CREATE TRIGGER note AFTER UPDATE ON u FOR EACH ROW INSERT INTO seen VALUES (OLD.id)
  - INSERT INTO u VALUES (1, 1), (2, 2), (3, 3)
steps:
  - INSERT INTO t (id, a) VALUES (1, 1)
  - {fails: 1048, sql: "INSERT INTO t (id) VALUES (2)"}
  - UPDATE t SET b = NULL
  - UPDATE t SET b = 5
  - UPDATE v SET a = 1 WHERE twice > 0 ORDER BY id
  - UPDATE v SET a = 2 ORDER BY next
  - SELECT * FROM v
  - UPDATE v SET a = 3 ORDER BY next
  - INSERT INTO m VALUES (1, 1)
  - UPDATE m SET a = 2
  - UPDATE IGNORE u SET a = 1 WHERE id = 2
  - INSERT INTO u VALUES (1, 1) ON DUPLICATE KEY UPDATE a = 1
  - UPDATE u SET a = 30 WHERE id = 3
  - {fails: 1062, sql: "UPDATE IGNORE u SET a = 31 WHERE id = 3"}
