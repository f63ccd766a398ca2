# The errors of definitions, and which of two comes first.
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE p (id INT PRIMARY KEY, r INT, FOREIGN KEY (r) REFERENCES p (id) ON DELETE SET NULL)"
  - {fails: 3780, sql: "ALTER TABLE p MODIFY r BIGINT"}
  - {fails: 1215, sql: "ALTER TABLE p ADD s INT AS (r + 1) STORED"}
  - "CREATE TABLE a (c CHAR(8), s VARCHAR(8) AS (LEFT(c, 2)) STORED)"
  - {fails: 1067, sql: "CREATE TABLE b (s VARCHAR(8) CHARSET ascii DEFAULT 'é')"}
  - {fails: 3854, sql: "CREATE TABLE c (s CHAR(8) CHARSET ascii DEFAULT 'é')"}
  - {fails: 1178, sql: "CREATE TABLE d (id INT, s VARCHAR(8) CHARSET ascii DEFAULT 'é', g POINT) PARTITION BY HASH (id)"}
  - {fails: 1178, sql: "CREATE TABLE e (id INT, v INT AS (id) VIRTUAL, KEY (v DESC)) ENGINE=MyISAM"}
  - "CREATE TABLE f (id INT /*!80023 INVISIBLE */ /*M! INVISIBLE */, n INT, PRIMARY KEY (id))"
  - "CREATE TABLE g (id INT, v BIGINT AS (id) VIRTUAL, r INT, FOREIGN KEY (r) REFERENCES p (id), UNIQUE KEY (v))"
  - "CREATE TABLE h (id INT, s INT AS (id) STORED, t TEXT CHARSET utf8mb4, CHECK (s <> 7)) CHARSET latin1"
  - {fails: 1221, sql: "ALTER TABLE h ALTER s SET DEFAULT 1"}
  - {fails: 1101, sql: "ALTER TABLE h ALTER t SET DEFAULT 'Жук'"}
  - "ALTER TABLE h DROP s"
  - {fails: 1118, sql: "CREATE TABLE i (a CHAR(255), b CHAR(255), c TEXT, d TEXT, e TEXT, f TEXT, g TEXT, h TEXT, i TEXT, j TEXT, k TEXT, l TEXT) CHARSET latin1 ROW_FORMAT=COMPACT"}
  - "SET innodb_strict_mode = OFF"
  - "CREATE TABLE j (a CHAR(255), b CHAR(255), c TEXT, d TEXT, e TEXT, f TEXT, g TEXT, h TEXT, i TEXT, j TEXT, k TEXT, l TEXT) CHARSET latin1 ROW_FORMAT=COMPACT"
