# CREATE TABLE ... SELECT: of MyISAM, one that fails and so logs nothing, and one whose condition asks for the zone.
setup:
  - CREATE TABLE s (id INT PRIMARY KEY, c INT, ts TIMESTAMP NULL)
  - INSERT INTO s VALUES (1, 1, NULL), (2, 1, '2024-01-01')
steps:
  - CREATE TABLE a ENGINE=MyISAM SELECT id, c FROM s
  - {fails: 1062, sql: "CREATE TABLE b (UNIQUE KEY (c)) SELECT id, c FROM s"}
  - {fails: 1062, sql: "CREATE TABLE b (UNIQUE KEY (c)) ENGINE=MyISAM SELECT id, c FROM s"}
  - CREATE TABLE b SELECT id FROM s WHERE ts >= '1999-12-31 12:34:56'
