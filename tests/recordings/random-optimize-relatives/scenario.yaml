# OPTIMIZE gives a child a new table id, and outside ROW names the database of a MyISAM table.
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE p (id INT PRIMARY KEY)"
  - "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES p (id))"
  - "CREATE TABLE m (id INT) ENGINE=MyISAM"
  - "INSERT INTO p VALUES (1)"
  - "INSERT INTO c VALUES (1)"
  - "OPTIMIZE TABLE p"
  - "DELETE FROM c"
  - "SET binlog_format = STATEMENT"
  - "OPTIMIZE TABLE m"
