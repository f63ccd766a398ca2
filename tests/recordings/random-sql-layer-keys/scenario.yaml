# 9.6 handles foreign keys before InnoDB sees the row: own parents, REPLACE, IGNORE, NULL in the index, LOCK TABLES.
setup:
  - CREATE TABLE c (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES c (id) ON DELETE CASCADE)
  - CREATE TABLE n (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES n (id) ON DELETE SET NULL)
  - CREATE TABLE parent (id INT PRIMARY KEY, v INT)
  - CREATE TABLE child (id INT PRIMARY KEY, ref INT, tag INT, KEY (ref, tag), FOREIGN KEY (ref) REFERENCES parent (id) ON UPDATE CASCADE)
  - CREATE TABLE audit (id INT)
  - CREATE TRIGGER g AFTER UPDATE ON child FOR EACH ROW INSERT INTO audit VALUES (1)
  - INSERT INTO c VALUES (1, 1), (2, 2), (3, 2)
  - INSERT INTO n VALUES (2, 2), (3, 2)
  - INSERT INTO parent VALUES (1, 1), (2, 2)
  - INSERT INTO child VALUES (1, 1, 1)
steps:
  - DELETE FROM c WHERE id < 3
  - DELETE FROM n WHERE id = 2
  - {fails: 1452, sql: "UPDATE n SET id = 7, ref = 7"}
  - REPLACE INTO parent VALUES (1, 5)
  - INSERT INTO child VALUES (2, 99, NULL)
  - UPDATE IGNORE parent SET id = 2 WHERE id = 1
  - LOCK TABLES child WRITE
  - INSERT INTO child VALUES (3, 1, 1)
  - UNLOCK TABLES
  - BEGIN
  - DELETE FROM audit
  - UPDATE parent SET v = 6 WHERE id = 1
  - CREATE TABLE copy SELECT id FROM parent
