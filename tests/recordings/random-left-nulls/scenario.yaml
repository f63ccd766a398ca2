# MySQL 8.0 and 8.4 keep the NULL that a BEFORE trigger saw, and later statements fail on it.
setup:
  - CREATE TABLE u (id INT PRIMARY KEY, a INT NOT NULL, b INT)
  - CREATE TABLE i (id INT PRIMARY KEY, a INT NOT NULL, b INT)
  - INSERT INTO u VALUES (1, 1, 1)
  - INSERT INTO i VALUES (1, 1, 1)
  - CREATE TRIGGER on_update BEFORE UPDATE ON u FOR EACH ROW SET NEW.b = 2
  - CREATE TRIGGER on_insert BEFORE INSERT ON i FOR EACH ROW SET NEW.b = 2
steps:
  - {fails: 1365, sql: "UPDATE u SET a = a % 0"}
  - {fails: 1048, sql: "INSERT INTO u VALUES (2, 2, 2)"}
  - {session: other, sql: "INSERT INTO u VALUES (3, 3, 3)"}
  - INSERT IGNORE INTO u VALUES (4, 4, 4)
  - INSERT INTO u SELECT 5, 5, 5
  - INSERT INTO u VALUES (6, 6, 6)
  - {fails: 1048, sql: "INSERT INTO i VALUES (2, NULL, 2)"}
  - UPDATE i SET b = 3
  - {fails: 1048, sql: "UPDATE i SET a = 3"}
  - {fails: 1105, sql: "UPDATE IGNORE i SET a = 3"}
  - INSERT INTO i VALUES (2, 2, 2)
  - UPDATE i SET a = 4
