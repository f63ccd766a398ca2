# IGNORE does not skip the only row for a CHECK.
server:
  version: "10.11.19-MariaDB"
  binlog_row_event_max_size: "512"
  explicit_defaults_for_timestamp: "OFF"
start: 2024-06-30 23:59:45.654321
end: open
setup:
  - "CREATE TABLE t1 (id INT NOT NULL AUTO_INCREMENT, c0 INET6 NOT NULL DEFAULT '2001:db8::ff00', c1 DECIMAL(30,10) NULL, c2 INT, c3 TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, c4 VARBINARY(16) NOT NULL, PRIMARY KEY (id), UNIQUE KEY (c0, c1), CHECK (c2 <> 7)) ENGINE=MyISAM"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: b, fails: 4025, sql: "INSERT IGNORE INTO t1 SET id = NULL, c0 = '::ffff:192.0.2.1', c1 = NULL, c2 = 7, c3 = '2024-02-29 12:34:56.5', c4 = x'88'"}
