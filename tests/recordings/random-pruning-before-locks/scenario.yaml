# A change joins InnoDB, and so takes its xid, unless the WHERE as it is written leaves no partition.
setup:
  - CREATE TABLE p (id INT PRIMARY KEY, n INT, k INT NOT NULL DEFAULT 0, at TIMESTAMP NULL) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (3), PARTITION b VALUES LESS THAN (9))
  - CREATE TABLE t (id INT)
  - CREATE TRIGGER g BEFORE UPDATE ON p FOR EACH ROW BEGIN SET NEW.at = '2024-02-29'; INSERT INTO t VALUES (9); END
  - INSERT INTO p (id) VALUES (1)
steps:
  - {session: a, sql: "BEGIN"}
  - {session: a, sql: "DELETE FROM p WHERE id % 2 = 0 AND id = 1"}
  - {session: b, sql: "BEGIN"}
  - {session: b, sql: "DELETE FROM p WHERE id = 1 AND id = 4"}
  - {session: b, sql: "DELETE FROM p WHERE k IS NULL"}
  - INSERT INTO t VALUES (1)
  - {session: a, sql: "UPDATE p SET n = 1 WHERE id = 1"}
  - {session: b, sql: "INSERT INTO t VALUES (2)"}
  - {session: a, sql: "COMMIT"}
  - {session: b, sql: "COMMIT"}
