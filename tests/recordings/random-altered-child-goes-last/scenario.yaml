# An ALTER of a child moves it behind its siblings, once the parent lists its children again.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE p (id INT PRIMARY KEY, n INT)
  - CREATE TABLE a (id INT PRIMARY KEY, n INT, ref INT, FOREIGN KEY (ref) REFERENCES p (id) ON UPDATE CASCADE)
  - CREATE TABLE b (id INT PRIMARY KEY, n INT, ref INT, FOREIGN KEY (ref) REFERENCES p (id) ON UPDATE CASCADE)
  - INSERT INTO p VALUES (1, 1)
  - INSERT INTO a VALUES (1, 1, 1)
  - INSERT INTO b VALUES (1, 1, 1)
steps:
  - ALTER TABLE a MODIFY n BIGINT
  - UPDATE p SET id = id + 1
  - ALTER TABLE p CHANGE n m INT
  - UPDATE p SET id = id + 1
  - ALTER TABLE b ADD COLUMN x INT
  - UPDATE p SET id = id + 1
  - ALTER TABLE a ADD KEY (n)
  - UPDATE p SET id = id + 1
  - ALTER TABLE b ALTER n SET DEFAULT 3
  - UPDATE p SET id = id + 1
  - ALTER TABLE a FORCE
  - UPDATE p SET id = id + 1
  - RENAME TABLE b TO c
  - UPDATE p SET id = id + 1
  - TRUNCATE TABLE c
  - UPDATE p SET id = id + 1
  - ALTER TABLE c RENAME TO d
  - UPDATE p SET id = id + 1
  - OPTIMIZE TABLE d
  - UPDATE p SET id = id + 1
  - CREATE TRIGGER g BEFORE DELETE ON p FOR EACH ROW SET @seen = 1
  - UPDATE p SET id = id + 1
  - ALTER TABLE a ADD COLUMN y INT
  - DROP TRIGGER g
  - UPDATE p SET id = id + 1
  - ALTER TABLE d ADD COLUMN y INT
  - RENAME TABLE p TO q
  - UPDATE q SET id = id + 1
  - ALTER TABLE a DROP COLUMN y
  - OPTIMIZE TABLE q
  - UPDATE q SET id = id + 1
