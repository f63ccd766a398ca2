# Only a DELETE trigger keeps InnoDB from being asked to empty the table.
server:
  version: "9.6.0"
  binlog_row_event_max_size: "512"
  gtid_mode: "OFF"
  enforce_gtid_consistency: "OFF"
  binlog_format: "STATEMENT"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 MULTIPOINT NOT NULL, c1 BIT(3) DEFAULT b'110', c2 TINYINT NULL, c3 JSON, c4 CHAR(64) CHARACTER SET latin1, PRIMARY KEY (id))"
  - "CREATE TRIGGER g2 AFTER UPDATE ON t1 FOR EACH ROW BEGIN SET @seen = NEW.id; SET @seen = NEW.id; END"
  - "DELETE FROM t1"
