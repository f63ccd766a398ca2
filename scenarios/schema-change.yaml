# The same table in three shapes, with a minimal row image: a consumer must follow the DDL.
# A consumer must decode each row with the columns that its table had at the time.
server:
  binlog_row_image: MINIMAL
steps:
  - CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(20))
  - INSERT INTO users VALUES (1, 'Ada')
  - ALTER TABLE users ADD COLUMN born YEAR AFTER id
  - UPDATE users SET born = 1985 WHERE id = 1
  - ALTER TABLE users DROP COLUMN name, RENAME TO people
  - DELETE FROM people WHERE id = 1
