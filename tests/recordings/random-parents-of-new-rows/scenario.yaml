# Early 5.7 checks every unique key of an upsert. 9.6 checks while an id that is yet to be generated is 0.
setup:
  - CREATE TABLE p (id INT PRIMARY KEY)
  - CREATE TABLE c (id INT PRIMARY KEY, n INT, ref INT UNIQUE, FOREIGN KEY (ref) REFERENCES p (id))
  - CREATE TABLE d (id INT AUTO_INCREMENT PRIMARY KEY, ref INT, KEY (ref, id), FOREIGN KEY (ref) REFERENCES p (id))
  - CREATE TABLE e (id INT AUTO_INCREMENT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES e (id))
  - INSERT INTO c VALUES (1, 1, NULL)
steps:
  - INSERT IGNORE INTO c VALUES (1, 2, 7) ON DUPLICATE KEY UPDATE n = 3
  - INSERT IGNORE INTO d VALUES (NULL, 7)
  - INSERT IGNORE INTO e (ref) VALUES (0)
