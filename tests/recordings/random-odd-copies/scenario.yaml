# Long BLOBs copied to short ones, stamps around triggers, and what generated columns see.
setup:
  - CREATE TABLE b (id INT PRIMARY KEY, l LONGBLOB, t TINYBLOB, u TINYTEXT CHARSET utf8mb4)
  - INSERT INTO b (id, l) VALUES (1, REPEAT('z', 296))
  - CREATE TABLE s (id INT PRIMARY KEY, i INT, e ENUM('a', 'b') DEFAULT 'a', at DATETIME ON UPDATE CURRENT_TIMESTAMP)
  - INSERT INTO s (id, i, e) VALUES (1, 1, 'a'), (2, 1, 'a'), (3, 1, NULL)
  - CREATE TRIGGER on_s BEFORE UPDATE ON s FOR EACH ROW SET NEW.i = IF(NEW.id = 2, 7, 1)
  - CREATE TABLE g (id INT PRIMARY KEY, c VARCHAR(9) NOT NULL, s VARCHAR(3) AS (CONCAT(c, 'x')) STORED)
  - CREATE TRIGGER on_g BEFORE INSERT ON g FOR EACH ROW SET @seen = 1
steps:
  - UPDATE IGNORE b SET t = l, u = l
  - UPDATE s SET i = 5 WHERE id = 1
  - UPDATE s SET i = 1 WHERE id = 2
  - UPDATE s SET e = NULL WHERE id = 3
  - INSERT IGNORE INTO g (id) VALUES (1)
