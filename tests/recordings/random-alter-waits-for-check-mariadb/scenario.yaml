# An ALTER waits for a reader, and then inside InnoDB for the check of a foreign key.
server:
  innodb_autoinc_lock_mode: "2"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE p (id INT PRIMARY KEY, a INT)"
  - "CREATE TABLE c (id INT PRIMARY KEY, r INT, FOREIGN KEY (r) REFERENCES p (id))"
  - "INSERT INTO p VALUES (1, 1)"
  - {session: a, sql: "BEGIN"}
  - {session: a, sql: "SELECT * FROM p"}
  - {session: b, sql: "BEGIN"}
  - {session: b, sql: "INSERT INTO c VALUES (2, 1)"}
  - {waits: true, sql: "ALTER TABLE p ADD n INT"}
  - {session: a, sql: "COMMIT"}
  - {session: b, sql: "COMMIT"}
