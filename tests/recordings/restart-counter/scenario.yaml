# A restart forgets AUTO_INCREMENT values that were reserved and never written.
steps:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)
  - INSERT INTO t VALUES (2), (10), (14)
  - DELETE FROM t WHERE id = 14
  - {fails: 1062, sql: "INSERT INTO t VALUES (NULL), (2), (NULL), (NULL)"}
  - restart: shutdown
  - INSERT INTO t VALUES ()
