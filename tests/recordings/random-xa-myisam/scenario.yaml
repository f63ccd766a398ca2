# MariaDB logs XA PREPARE even if only MyISAM has changed.
server:
  version: "10.11.19-MariaDB"
  binlog_row_event_max_size: "512"
  explicit_defaults_for_timestamp: "ON"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t1 (id SMALLINT UNSIGNED, c0 TINYTEXT, PRIMARY KEY (id), UNIQUE KEY (id, c0(2))) DEFAULT CHARACTER SET ascii ENGINE=MyISAM"
  - "INSERT IGNORE INTO t1 (id, c0) VALUES (2, '10'), (3, 'Ünï'), (4, DEFAULT), (4, 'b '), (8, 'b'), (10, 'zz'), (12, DEFAULT), (13, '7'), (14, '10'), (15, NULL)"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "XA START 'x3'"}
  - {session: a, sql: "UPDATE t1 SET c0 = 'Ab' WHERE id % 2 = 0"}
  - {session: a, sql: "XA END 'x3'"}
  - {session: a, sql: "XA PREPARE 'x3'"}
