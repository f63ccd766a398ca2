# Invisible columns are left out of an INSERT with no column list but are in every row image; RENAME COLUMN.
# A consumer must count the columns that SELECT * does not show.
# Versions: MySQL 8.0.23+, MariaDB 10.5.2+
server:
  binlog_row_metadata: FULL
steps:
  - CREATE TABLE notes (row_id INT AUTO_INCREMENT PRIMARY KEY INVISIBLE, title VARCHAR(10), rev INT NOT NULL DEFAULT 1 INVISIBLE, body TEXT)
  - INSERT INTO notes VALUES ('first', 'aaa'), ('second', NULL)
  - INSERT INTO notes (title, rev) VALUES ('third', 5)
  - ALTER TABLE notes RENAME COLUMN title TO heading
  - UPDATE notes SET rev = rev + 1 WHERE heading = 'first'
  - CREATE TABLE shown (heading VARCHAR(10), body TEXT)
  - INSERT INTO shown SELECT * FROM notes
  - ALTER TABLE notes MODIFY rev INT NOT NULL DEFAULT 1, ADD hidden_flag TINYINT DEFAULT 0 INVISIBLE FIRST
  - INSERT INTO notes VALUES ('fourth', 9, 'ddd')
  # MariaDB skips this version comment, so the column is visible there.
  - CREATE TABLE dumped (`id` int NOT NULL, `extra` int DEFAULT '7' /*!80023 INVISIBLE */, PRIMARY KEY (`id`))
  - INSERT INTO dumped (id) VALUES (1)
  - DELETE FROM notes WHERE row_id < 3
