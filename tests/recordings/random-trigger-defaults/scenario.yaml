# With a BEFORE trigger, MariaDB starts a column that has no default as NULL. Also two bad values.
setup:
  - CREATE TABLE e (id INT PRIMARY KEY, e ENUM('a', 'b') NOT NULL)
  - CREATE TABLE p (id INT PRIMARY KEY, p POINT NOT NULL)
  - CREATE TRIGGER on_e BEFORE UPDATE ON e FOR EACH ROW SET @seen = 1
  - CREATE TRIGGER on_p BEFORE INSERT ON p FOR EACH ROW SET @seen = 1
  - CREATE TABLE m (id INT, d DECIMAL(5,0) NOT NULL DEFAULT 5, t TINYTEXT CHARSET utf8mb3) ENGINE=MyISAM
  - CREATE TABLE v (id INT PRIMARY KEY, n INT, v INT AS (n + 1) VIRTUAL)
  - CREATE TRIGGER on_v BEFORE INSERT ON v FOR EACH ROW SET NEW.id = NEW.id + 2
steps:
  - INSERT IGNORE INTO v (id, n) VALUES (NULL, 1), (5, 2)
  - {fails: 1364, sql: "INSERT INTO e (id) VALUES (1)"}
  - {fails: 1048, sql: "INSERT INTO e (id, e) VALUES (1, DEFAULT)"}
  - INSERT INTO e VALUES (1, DEFAULT)
  - INSERT INTO e (id) SELECT 2
  - INSERT IGNORE INTO e (id) VALUES (3)
  - INSERT IGNORE INTO p (id, p) VALUES (1, DEFAULT)
  - {fails: 1406, sql: "INSERT INTO m (t) VALUES (REPEAT('é', 200))"}
  - INSERT INTO m (id, d) VALUES (1, 7), (2, '2.5kg')
