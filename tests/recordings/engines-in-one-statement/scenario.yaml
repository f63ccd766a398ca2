# A trigger joins InnoDB and MyISAM, in each format. MariaDB keeps table maps that got no rows for the next group.
server:
  gtid_mode: OFF
  enforce_gtid_consistency: OFF
setup:
  - CREATE TABLE i (id INT PRIMARY KEY, c INT)
  - CREATE TABLE m (id INT PRIMARY KEY, c INT) ENGINE=MyISAM
  - CREATE TABLE o (id INT PRIMARY KEY, c INT) ENGINE=MyISAM
  - CREATE TRIGGER g1 AFTER INSERT ON i FOR EACH ROW UPDATE m SET c = c + 1 WHERE id = NEW.id
  - CREATE TRIGGER g2 AFTER INSERT ON o FOR EACH ROW UPDATE i SET c = c + 1 WHERE id = NEW.id
  - INSERT INTO m VALUES (1, 0), (3, 0), (5, 0), (7, 0), (9, 0)
steps:
  - INSERT INTO i VALUES (1, 0)
  - INSERT INTO o VALUES (1, 0)
  - INSERT INTO o VALUES (2, 0)
  - BEGIN
  - INSERT INTO i VALUES (2, 0)
  - INSERT INTO m VALUES (20, 0)
  - TRUNCATE o
  - LOCK TABLES i WRITE, o WRITE
  - INSERT INTO o VALUES (3, 0)
  - UNLOCK TABLES
  - SET binlog_format = MIXED
  - INSERT INTO i VALUES (3, 0)
  - BEGIN
  - INSERT INTO i VALUES (5, 0)
  - INSERT INTO m VALUES (21, 0)
  - ROLLBACK
  - SET binlog_format = STATEMENT
  - BEGIN
  - INSERT INTO m VALUES (22, 0)
  - SAVEPOINT s
  - INSERT INTO i VALUES (7, 0)
  - {fails: 1062, sql: "INSERT INTO i VALUES (9, 0), (1, 0)"}
  - ROLLBACK TO s
  - INSERT INTO m VALUES (23, 0)
  - ROLLBACK
  - XA START 'x'
  - INSERT INTO m VALUES (24, 0)
  - DELETE FROM i WHERE id = 1
  - XA END 'x'
  - XA PREPARE 'x'
  - XA COMMIT 'x'
  - XA START 'y'
  - DELETE FROM i WHERE id = 100
  - XA END 'y'
  - XA COMMIT 'y' ONE PHASE
