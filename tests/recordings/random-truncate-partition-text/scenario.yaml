# Outside ROW format, 5.7 lists the database of a TRUNCATE PARTITION.
server:
  version: "5.7.20"
  innodb_autoinc_lock_mode: "1"
  explicit_defaults_for_timestamp: "OFF"
  binlog_format: "STATEMENT"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 TINYINT UNSIGNED NULL, c1 SET('paid','a','Sent','b') DEFAULT 'paid,a,b', PRIMARY KEY (id)) DEFAULT CHARACTER SET latin1 PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (3), PARTITION p1 VALUES LESS THAN (7), PARTITION p2 VALUES LESS THAN (100))"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "ALTER TABLE t1 TRUNCATE PARTITION p1"
