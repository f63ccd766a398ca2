# MariaDB words the default of a BLOB as it was written, in the character set of the table.
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t (a BLOB DEFAULT 0x4F3a, b BLOB DEFAULT x'4F3a', c TEXT DEFAULT 'é''', d TEXT DEFAULT 'Жук') CHARSET utf8mb4"
  - "CREATE TABLE u AS SELECT a, b, c FROM t"
  - {fails: 1918, sql: "CREATE TABLE v AS SELECT d FROM t"}
