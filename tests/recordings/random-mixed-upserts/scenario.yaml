# MariaDB turns to rows for an upsert that fills two unique keys, and for interleaved AUTO_INCREMENT.
server:
  binlog_format: MIXED
  innodb_autoinc_lock_mode: 2
setup:
  - CREATE TABLE u (id INT PRIMARY KEY, a INT UNIQUE, b INT)
  - CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY)
steps:
  - INSERT INTO u (id) VALUES (1) ON DUPLICATE KEY UPDATE b = 1
  - INSERT INTO u (id, a) VALUES (1, 1) ON DUPLICATE KEY UPDATE b = 2
  - DELETE FROM u ORDER BY id LIMIT 1
  - INSERT INTO n VALUES (1)
