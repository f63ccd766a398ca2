# CREATE TABLE ... SELECT from the parent of a foreign key lists no databases.
server:
  version: "8.0.33"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t1 (id BIGINT NOT NULL AUTO_INCREMENT, c0 TINYTEXT NOT NULL, PRIMARY KEY (id), KEY (c0(2)), KEY (c0(2)))"
  - "CREATE TABLE t2 (id BIGINT NOT NULL AUTO_INCREMENT, c0 SMALLINT NULL, c1 VARCHAR(300) NOT NULL, ref BIGINT, PRIMARY KEY (id), FOREIGN KEY (ref) REFERENCES t1 (id) ON DELETE CASCADE ON UPDATE SET NULL)"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "CREATE TABLE t7 AS SELECT id FROM t1 WHERE id % 2 = 0"}
