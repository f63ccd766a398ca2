# With MIXED, 9.6 logs rows where foreign keys meet AUTO_INCREMENT.
setup:
  - CREATE TABLE parent (id INT PRIMARY KEY AUTO_INCREMENT, v INT)
  - CREATE TABLE child (parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)
  - CREATE TABLE plain (id INT PRIMARY KEY, v INT)
  - >-
    CREATE TABLE counted (id INT PRIMARY KEY AUTO_INCREMENT, plain INT,
    FOREIGN KEY (plain) REFERENCES plain (id) ON DELETE CASCADE)
  - INSERT INTO plain VALUES (1, 1)
steps:
  - SET binlog_format = MIXED
  - INSERT INTO parent VALUES (1, 1)
  - INSERT INTO child VALUES (1)
  - UPDATE parent SET v = 2
  - DELETE FROM parent WHERE id = 1
  - INSERT INTO counted VALUES (1, 1)
  - UPDATE plain SET v = 2
  - DELETE FROM plain WHERE id = 1
