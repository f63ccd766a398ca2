# binlog_row_image NOBLOB leaves out TEXT and BLOB columns that are neither set nor needed to find the row.
# A consumer must leave a BLOB as it is when the after image lacks it.
server:
  binlog_row_image: NOBLOB
setup:
  - CREATE TABLE pk (id INT PRIMARY KEY, body TEXT, name VARCHAR(20), data BLOB)
  - CREATE TABLE nokey (n INT, body TEXT)
steps:
  - INSERT INTO pk VALUES (1, 'one', 'aa', x'0001')
  - INSERT INTO pk (id, name) VALUES (2, 'bb')
  - UPDATE pk SET name = 'cc' WHERE id = 1
  - UPDATE pk SET body = 'two' WHERE id = 2
  - DELETE FROM pk WHERE id = 1
  - INSERT INTO nokey VALUES (1, 'one')
  - UPDATE nokey SET n = 2 WHERE n = 1
  - DELETE FROM nokey WHERE n = 2
  - SET binlog_row_image = FULL
  - DELETE FROM pk WHERE id = 2
