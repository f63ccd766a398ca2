# IGNORE does not pass over a NULL geometry.
server:
  version: "8.4.2"
  binlog_row_event_max_size: "1024"
  innodb_autoinc_lock_mode: "2"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t2 (id BIGINT NOT NULL UNIQUE, c0 TIMESTAMP NOT NULL DEFAULT '1999-12-31 00:00:00', c1 MULTIPOINT NOT NULL, c2 JSON, c3 BIGINT AS (id % 3) STORED, KEY (id), UNIQUE KEY (id)) ENGINE=InnoDB"
  - fails: 3673
    sql: |-
      INSERT IGNORE INTO t2 VALUES (1, '2023-01-10 12:34:56', ST_GeomFromText('MULTIPOINT(1 1,2 2)'), NULL, DEFAULT), (2, '2024-02-29 12:34:56', NULL, '{"tags": {"a": 1.5, "id": null, "b": "a longer piece of text", "é": null}, "é": {"a": "text", "tags": -7, "b": -7}, "id": 9223372036854775808}', DEFAULT), (3, '2037-06-15 00:00:00', ST_GeomFromText('MULTIPOINT(1 1,2 2)'), '{"a": 1.5, "é": "a longer piece of text", "b": 40000, "id": [40000]}', DEFAULT), (5, '2023-07-10 23:59:59.123456', ST_GeomFromText('MULTIPOINT(1 1,2 2)'), JSON_ARRAY(), DEFAULT), (6, 'soon', ST_GeomFromText('MULTIPOINT(1 1,2 2)'), '{"é": false, "id": -7, "a": null, "b": -7}', DEFAULT), (7, '2024-01-01 00:00:00', NULL, NULL, DEFAULT)
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
