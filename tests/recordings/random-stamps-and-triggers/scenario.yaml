# A trigger sees the time that a column is about to take. 5.7 gives it again afterwards.
setup:
  - CREATE TABLE seen (at DATETIME)
  - CREATE TABLE t (id INT PRIMARY KEY, n INT, at TIMESTAMP(4) NULL DEFAULT CURRENT_TIMESTAMP(4) ON UPDATE CURRENT_TIMESTAMP(4))
  - CREATE TRIGGER i BEFORE INSERT ON t FOR EACH ROW INSERT INTO seen VALUES (NEW.at)
  - CREATE TRIGGER u BEFORE UPDATE ON t FOR EACH ROW BEGIN SET NEW.n = 5; INSERT INTO seen VALUES (NEW.at); END
steps:
  - INSERT INTO t (id, n) VALUES (1, 1), (2, 2), (3, 5)
  - UPDATE t SET id = id WHERE id = 1
  - UPDATE t SET id = 20 WHERE id = 2
  - UPDATE t SET n = 7 WHERE id = 3
