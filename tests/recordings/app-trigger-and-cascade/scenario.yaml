# A table's triggers are mapped before its cascades, and a cascaded row ignores a minimal image.
# In statement format MariaDB's NOW() reads the microseconds, unless it goes straight to a TIMESTAMP.
server:
  binlog_row_image: MINIMAL
setup:
  - CREATE TABLE parent (id INT PRIMARY KEY, n INT)
  - |
    CREATE TABLE child (id INT PRIMARY KEY, parent INT, n INT,
      FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)
  - CREATE TABLE trail (id INT PRIMARY KEY, local DATETIME, instant TIMESTAMP NULL)
  - CREATE TRIGGER gone AFTER DELETE ON parent FOR EACH ROW INSERT INTO trail (id) VALUES (OLD.id)
  - INSERT INTO parent VALUES (1, 1), (2, 2)
  - INSERT INTO child VALUES (1, 1, 1), (2, 2, 2)
steps:
  - UPDATE parent SET id = 5 WHERE id = 1
  - DELETE FROM parent WHERE id = 5
  - SET binlog_format = STATEMENT
  - UPDATE trail SET local = NOW()
  - UPDATE trail SET instant = NOW()
