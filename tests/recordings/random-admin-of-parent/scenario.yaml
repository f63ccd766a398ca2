# TRUNCATE and OPTIMIZE of a foreign key's parent: the databases that they list, and its table id.
setup:
  - CREATE TABLE parent (id INT PRIMARY KEY)
  - CREATE TABLE child (parent INT, FOREIGN KEY (parent) REFERENCES parent (id))
steps:
  - INSERT INTO parent VALUES (1)
  - {fails: 1701, sql: TRUNCATE parent}
  - INSERT INTO parent VALUES (2)
  - OPTIMIZE TABLE parent
  - SET foreign_key_checks = 0
  - TRUNCATE parent
