# AUTO_INCREMENT in lock mode 0 after failed rows, upserts, a change of step and reopening.
server: {innodb_autoinc_lock_mode: 0}
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, c INT UNIQUE)
  - CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY, c INT) PARTITION BY HASH (id) PARTITIONS 2
steps:
  - INSERT INTO t VALUES (1, 1)
  - INSERT IGNORE INTO t VALUES (2, 1)
  - {session: a, sql: "INSERT INTO t (c) VALUES (2)"}
  - INSERT IGNORE INTO t (c) VALUES (3), (3)
  - INSERT INTO t (c) SELECT c + 10 FROM t ORDER BY id
  - INSERT INTO t (c) VALUES (1), (20), (2) ON DUPLICATE KEY UPDATE c = c + 100
  - INSERT INTO t (c) VALUES (20), (21) ON DUPLICATE KEY UPDATE id = VALUES(id)
  - SET auto_increment_increment = 10
  - INSERT INTO t (c) VALUES (30)
  - INSERT INTO p (c) VALUES (1), (2)
  - SET auto_increment_increment = 2
  - INSERT INTO t (c) VALUES (31)
  - FLUSH TABLES
  - INSERT INTO p (c) VALUES (3)
  - UPDATE p SET id = 50 WHERE c = 1
  - INSERT INTO p (c) VALUES (4)
