# MariaDB's own: a REPLACE that mistakes an id for a generated one, addresses, early type checks.
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, c INT UNIQUE, u UUID, a INET6 NOT NULL DEFAULT '::1', s TIMESTAMP(3) NULL)
  - INSERT INTO t (c) VALUES (1), (2)
steps:
  - {fails: 1062, sql: "REPLACE INTO t (id, c) VALUES (NULL, 1), (2, 5)"}
  - {fails: 4078, sql: "UPDATE t SET u = id WHERE id = 99"}
  - {fails: 1916, sql: "UPDATE t SET c = 1e30 DIV 1"}
  - UPDATE t SET u = COALESCE(u, '123e4567-e89b-42d3-a456-426614174008'), s = NOW()
  - UPDATE IGNORE t SET u = 'none', a = 'none' WHERE id = 1
  - UPDATE IGNORE t SET u = id WHERE id = 2
