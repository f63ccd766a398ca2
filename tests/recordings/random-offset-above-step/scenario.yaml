# MariaDB ignores an AUTO_INCREMENT offset above the step.
server:
  version: "10.11.19-MariaDB"
  binlog_row_event_max_size: "512"
  explicit_defaults_for_timestamp: "OFF"
  auto_increment_offset: "2"
start: 2024-01-01 00:00:00
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 VARCHAR(255) CHARACTER SET utf8, PRIMARY KEY (id)) ENGINE=InnoDB"
  - "INSERT IGNORE INTO t1 (c0) VALUES (NULL), (''), (''), ('A'), (DEFAULT), ('10')"
  - "INSERT IGNORE INTO t1 (c0) VALUES (REPEAT('é', 3000)) ON DUPLICATE KEY UPDATE c0 = '10'"
