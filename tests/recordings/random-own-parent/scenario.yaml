# A row whose id is yet to be generated is not its own parent.
server:
  version: "9.6.0"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t1 (id SMALLINT NOT NULL AUTO_INCREMENT, c0 BIGINT, c1 YEAR DEFAULT 1901, c2 DECIMAL(5,0), ref SMALLINT, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t1 (id) ON DELETE RESTRICT ON UPDATE CASCADE, KEY (c2))"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, fails: 1452, sql: "INSERT INTO t1 (c0, c1, c2, ref) VALUES (5, 2155, NULL, 1)"}
