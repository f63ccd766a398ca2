# Triggers on three tables, partitions, generated columns, stored objects and administration.
setup:
  - CREATE TABLE a (id INT PRIMARY KEY)
  - CREATE TABLE b (id INT PRIMARY KEY)
  - CREATE TABLE c (id INT PRIMARY KEY)
  - CREATE TRIGGER to_b AFTER INSERT ON a FOR EACH ROW INSERT INTO b VALUES (NEW.id)
  - CREATE TRIGGER to_c AFTER INSERT ON b FOR EACH ROW INSERT INTO c VALUES (NEW.id)
  - CREATE TABLE parts (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2
  - CREATE TABLE computed (id INT PRIMARY KEY, n INT, v INT AS (n + 1), s INT AS (n + 2) STORED, t TEXT)
steps:
  - INSERT INTO a VALUES (1), (2)
  - INSERT INTO parts VALUES (1), (2), (3)
  - INSERT INTO computed (id, n) VALUES (1, 1)
  - REPLACE INTO computed (id, n) VALUES (1, 2)
  - INSERT INTO computed (id, n) VALUES (1, 3) ON DUPLICATE KEY UPDATE n = 4
  - SET NAMES latin1
  - SET time_zone = '+02:00', lc_time_names = 'en_US'
  - UPDATE computed SET t = 'x'
  - CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1
  - CREATE OR REPLACE VIEW v AS SELECT id FROM a
  - DROP VIEW v
  - DROP FUNCTION f
  - DROP TRIGGER to_c
  - CREATE TABLE IF NOT EXISTS a (id INT)
  - DROP TABLE IF EXISTS absent
  - OPTIMIZE TABLE c
  - FLUSH PRIVILEGES
  - DELETE FROM c
