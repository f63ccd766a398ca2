# CREATE TABLE ... SELECT is logged as a CREATE TABLE that the server writes itself, followed by rows in the same
# transaction. From 8.0.21 the text ends in START TRANSACTION.
# A consumer must accept DDL and rows in one transaction.
# Versions: MySQL 8.0.21+, MariaDB
setup:
  - |
    CREATE TABLE crop (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL, kilos DECIMAL(7,2) DEFAULT 0,
      plots SMALLINT UNSIGNED NOT NULL DEFAULT 1, picked DATE, weighed DATETIME(3), grade CHAR(2) DEFAULT 'B', lot BIGINT, note TEXT)
  - |
    INSERT INTO crop VALUES (1, 'leek', 12.5, 2, '2023-10-02', '2023-10-02 16:20:00.250', 'A', 9000000001, 'early'),
      (2, 'kale', NULL, 1, NULL, NULL, 'B', NULL, NULL), (3, 'beet', 40, 6, '2023-09-14', '2023-09-15 08:00:00', 'C', 7, '')
  - CREATE DATABASE attic
steps:
  - CREATE TABLE crop_copy AS SELECT * FROM crop
  - create table big_crops select name, kilos as weight from crop where kilos > 10 order by kilos desc
  - CREATE TABLE no_crops AS SELECT id, picked FROM crop WHERE id > 99
  - CREATE TABLE attic.crop_names (PRIMARY KEY (id)) ENGINE=InnoDB AS SELECT id, name FROM crop LIMIT 2
  - CREATE TABLE ranked (place INT AUTO_INCREMENT PRIMARY KEY, seen TINYINT DEFAULT 0) SELECT name FROM crop ORDER BY plots DESC
  - CREATE TABLE IF NOT EXISTS grades SELECT grade FROM crop
  - CREATE TABLE IF NOT EXISTS grades SELECT grade FROM crop
  - fails: 1050
    sql: CREATE TABLE grades SELECT grade FROM crop
  - INSERT INTO crop_copy (name) VALUES ('chard')
  - INSERT INTO ranked (name) VALUES ('chard')
  - UPDATE big_crops SET weight = weight + 1
  - DELETE FROM attic.crop_names WHERE id = 1
  - DROP TABLE crop_copy, no_crops
