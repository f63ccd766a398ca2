# Account, FLUSH and table maintenance statements are query events with a GTID of their own, some of them rewritten.
# Work under sql_log_bin = 0 and on temporary tables is not logged, but shows in later row images.
# A consumer must pass over statements that change no table, and still count their GTIDs.
setup:
  - CREATE TABLE meter (id INT PRIMARY KEY, reading INT)
  - CREATE TABLE site (id INT PRIMARY KEY, name VARCHAR(20))
steps:
  - CREATE USER 'clerk'@'localhost'
  - create user if not exists viewer, 'batch'@'192.0.2.%' account lock
  - ALTER USER viewer ACCOUNT UNLOCK
  - GRANT SELECT, INSERT ON test.* TO 'clerk'@'localhost'
  - grant update, select on meter to viewer with grant option
  - GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'batch'@'192.0.2.%'
  - REVOKE INSERT ON test.* FROM 'clerk'@'localhost'
  - GRANT TRIGGER, ALTER, INDEX, DROP, CREATE, DELETE, UPDATE ON `test`.`site` TO viewer, 'clerk'@'localhost'
  - GRANT ALL ON archive.* TO viewer
  - REVOKE ALL PRIVILEGES, GRANT OPTION FROM viewer
  - FLUSH PRIVILEGES
  - INSERT INTO meter VALUES (1, 100), (2, 200)
  - FLUSH TABLES
  - UPDATE meter SET reading = 101 WHERE id = 1
  - ANALYZE TABLE meter, site
  - UPDATE meter SET reading = 102 WHERE id = 1
  - OPTIMIZE TABLE meter
  - UPDATE meter SET reading = 103 WHERE id = 1
  - ANALYZE NO_WRITE_TO_BINLOG TABLE meter
  - UPDATE meter SET reading = 104 WHERE id = 1
  - FLUSH LOCAL TABLES
  - SET sql_log_bin = 0
  - UPDATE meter SET reading = 0 WHERE id = 2
  - ALTER TABLE meter ADD COLUMN unit CHAR(3) DEFAULT 'kWh'
  - SET sql_log_bin = 1
  - UPDATE meter SET reading = reading + 5
  - CREATE TEMPORARY TABLE scratch (id INT PRIMARY KEY, name VARCHAR(20))
  - INSERT INTO scratch VALUES (1, 'mill'), (2, 'yard')
  - INSERT INTO site SELECT id, name FROM scratch
  - DROP TEMPORARY TABLE scratch
  - DROP USER 'clerk'@'localhost', viewer
  - DROP USER IF EXISTS never_made
