# A logged savepoint counts as an InnoDB change for GTID consistency.
server:
  version: "8.4.2"
  binlog_row_event_max_size: "256"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t2 (id INT, c0 BIGINT NOT NULL, c1 VARCHAR(300), c2 YEAR, c3 POLYGON NULL, c4 DATE NOT NULL, c5 SMALLINT, c6 DOUBLE, c7 VARCHAR(300) NULL, c8 DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), UNIQUE KEY (c2), CHECK (c0 <> 7))"
  - "CREATE TABLE t3 (id INT NOT NULL AUTO_INCREMENT, c0 SMALLINT UNSIGNED, PRIMARY KEY (id), KEY (c0), KEY (c0)) ENGINE=MyISAM"
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "BEGIN"}
  - {session: a, fails: 1062, sql: "INSERT INTO t2 (id, c0, c1, c2, c4, c5, c7) VALUES (4, -915733295362893311, 'nail', 1901, '2023-12-10', DEFAULT, 'o''k'), (5, 3, 'abc', 1999, '2037-06-15', 0, 'é'), (6, 4, 'Bolt', 1999, '1999-12-31', DEFAULT, '10'), (7, 9, 'x y', 1999, '2023-02-10', 8039, 'nail'), (8, 1, NULL, 2024, '2037-06-15', NULL, 'o''k')"}
  - {session: a, sql: "SAVEPOINT s"}
  - {session: a, fails: 1785, sql: "DELETE FROM t3 WHERE id > 0"}
