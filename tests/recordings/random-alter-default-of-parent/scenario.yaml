# A new default for a parent's column does not wait for a writer of its child.
server:
  innodb_autoinc_lock_mode: "2"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE p (id INT PRIMARY KEY, i INT)"
  - "CREATE TABLE c (id INT PRIMARY KEY, r INT, FOREIGN KEY (r) REFERENCES p (id))"
  - "INSERT INTO p VALUES (1, 1)"
  - {session: b, sql: "BEGIN"}
  - {session: b, sql: "INSERT INTO c VALUES (1, 1)"}
  - "ALTER TABLE p ALTER i SET DEFAULT 5"
  - {session: b, sql: "COMMIT"}
  - "INSERT INTO p (id) VALUES (2)"
