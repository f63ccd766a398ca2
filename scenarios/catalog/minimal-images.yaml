# binlog_row_image MINIMAL with a primary key, a NOT NULL unique key, a nullable unique key and no key.
# A consumer must tell an absent column from NULL, and size the null bitmap by the columns present.
server:
  binlog_row_image: MINIMAL
setup:
  - CREATE TABLE pk (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20), n INT DEFAULT 7, body TEXT)
  - CREATE TABLE uk (n INT, code INT NOT NULL, name VARCHAR(20), UNIQUE KEY (code))
  - CREATE TABLE nullkey (code INT, name VARCHAR(20), UNIQUE KEY (code))
  - CREATE TABLE nokey (n INT, name VARCHAR(20), body BLOB)
steps:
  - INSERT INTO pk VALUES (1, 'aa', 1, 'one')
  - INSERT INTO pk (name) VALUES ('bb'), (NULL)
  - UPDATE pk SET name = 'cc' WHERE id = 1
  - UPDATE pk SET n = n + 1, body = 'two' WHERE id >= 2
  - UPDATE pk SET id = 10 WHERE id = 3
  - DELETE FROM pk WHERE name = 'bb'
  - INSERT INTO uk (code, name) VALUES (1, 'aa')
  - UPDATE uk SET n = 5 WHERE code = 1
  - DELETE FROM uk WHERE code = 1
  - INSERT INTO nullkey VALUES (1, 'aa')
  - UPDATE nullkey SET name = 'bb' WHERE code = 1
  - INSERT INTO nokey (n, body) VALUES (1, 'xyz')
  - UPDATE nokey SET name = 'aa' WHERE n = 1
  - DELETE FROM nokey WHERE n = 1
