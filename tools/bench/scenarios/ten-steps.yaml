# A fixture as a test suite has them.
steps:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL)
  - INSERT INTO t VALUES (1, 1, 'a', 'b'), (2, 2, 'c', 'd')
  - {session: a, sql: BEGIN}
  - {session: a, sql: UPDATE t SET k = k + 1 WHERE id = 1}
  - INSERT INTO t VALUES (3, 3, 'e', 'f')
  - {session: a, sql: DELETE FROM t WHERE id = 2}
  - {session: a, sql: COMMIT}
  - ALTER TABLE t ADD note TEXT
  - FLUSH LOGS
  - UPDATE t SET note = 'done'
