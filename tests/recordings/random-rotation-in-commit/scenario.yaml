# A rotation that a MyISAM change causes makes the open transaction forget the log, so its SAVEPOINT does not show.
server:
  max_binlog_size: 4096
setup:
  - CREATE TABLE m (id INT, body TEXT) ENGINE=MyISAM
steps:
  - BEGIN
  - INSERT INTO m VALUES (1, REPEAT('x', 5000))
  - SAVEPOINT p
  - INSERT INTO m VALUES (2, '')
  - COMMIT
