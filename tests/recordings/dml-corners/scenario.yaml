# Rules that show only in corners: a NULL over a NULL default, the order of MyISAM rows and of a key
# range across partitions, a missing value that a trigger supplies, and minimal images after a clash.
setup:
  - CREATE TABLE stamped (id INT PRIMARY KEY, a INT DEFAULT 3, b INT, ts DATETIME ON UPDATE CURRENT_TIMESTAMP)
  - CREATE TABLE isam (id INT PRIMARY KEY, n INT) ENGINE=MyISAM
  - CREATE TABLE hashed (id INT PRIMARY KEY, n INT) PARTITION BY HASH (id) PARTITIONS 3
  - CREATE TABLE filled (id INT AUTO_INCREMENT PRIMARY KEY, n INT NOT NULL)
  - CREATE TRIGGER fill BEFORE INSERT ON filled FOR EACH ROW SET NEW.n = IFNULL(NEW.n, NEW.id + 4)
  - CREATE TABLE derived (id INT PRIMARY KEY, a INT, b INT, body TEXT, twice INT AS (b * 2) STORED, half INT AS (b DIV 2) VIRTUAL)
steps:
  - INSERT INTO stamped (id, a) VALUES (1, NULL)
  - UPDATE stamped SET b = NULL
  - UPDATE stamped SET a = NULL
  - INSERT INTO isam VALUES (3, 1), (1, 1), (2, 1), (9, 1)
  - DELETE FROM isam WHERE id < 3
  - INSERT INTO isam VALUES (7, 1), (6, 1), (5, 1)
  - UPDATE isam SET n = 2
  - INSERT INTO hashed VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0), (8, 0), (9, 0)
  - UPDATE hashed SET n = 1 WHERE id BETWEEN 1 AND 4
  - INSERT INTO filled (n) VALUES (NULL)
  - INSERT INTO filled (id) VALUES (5)
  - INSERT INTO filled (n) SELECT COUNT(*) FROM hashed
  - SET binlog_row_image = MINIMAL
  - INSERT INTO derived (id, a, b) VALUES (1, 1, 1)
  - UPDATE derived SET a = 2
  - REPLACE INTO derived (id, a) VALUES (1, 3), (2, 3)
  - SET binlog_row_image = NOBLOB
  - INSERT INTO derived (id, a) VALUES (2, 4), (3, 4) ON DUPLICATE KEY UPDATE b = 8
