# Before 9.6, MySQL takes an indexed virtual column for the parent's key, which then does not fit the child.
setup:
  - CREATE TABLE p (id INT PRIMARY KEY, n INT, v BIGINT AS (n * 2) VIRTUAL, KEY (v))
  - CREATE TABLE c (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES p (id) ON UPDATE CASCADE)
  - INSERT INTO p (id, n) VALUES (1, 1), (2, 2)
  - INSERT INTO c VALUES (1, 1), (2, 2)
steps:
  - UPDATE p SET id = 5 WHERE id = 1
  - UPDATE IGNORE p SET id = 6, n = 9 WHERE id = 2
  - DELETE FROM c ORDER BY id
