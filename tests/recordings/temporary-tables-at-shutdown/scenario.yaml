# A session that a shutdown ends logs its rollback if that is not silent, and drops its temporary tables.
server:
  binlog_format: STATEMENT
  gtid_mode: OFF
  enforce_gtid_consistency: OFF
steps:
  - CREATE DATABASE other
  - CREATE TABLE items (id INT PRIMARY KEY)
  - CREATE TEMPORARY TABLE a (id INT)
  - CREATE TEMPORARY TABLE other.b (id INT)
  - CREATE TEMPORARY TABLE c (id INT) ENGINE=MyISAM
  - CREATE TEMPORARY TABLE d (id INT)
  - CREATE TEMPORARY TABLE e (id INT)
  - DROP TEMPORARY TABLE d
  - CREATE TEMPORARY TABLE d (id INT)
  - BEGIN
  - INSERT INTO items VALUES (1)
  - INSERT INTO c VALUES (1)
  - restart: shutdown
  - SET binlog_format = ROW
  - CREATE TEMPORARY TABLE f (id INT)
  - restart: shutdown
  - CREATE TEMPORARY TABLE g (id INT)
  - restart: crash
  - INSERT INTO items VALUES (2)
