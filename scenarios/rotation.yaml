# Each way to a new file: FLUSH LOGS, max_binlog_size, a shutdown and a crash.
# A consumer must go on to the next file after a Rotate, a Stop or neither.
server:
  max_binlog_size: 4K
steps:
  - CREATE TABLE t (id INT PRIMARY KEY, body TEXT)
  - FLUSH LOGS
  - INSERT INTO t VALUES (1, REPEAT('x', 5000))
  - INSERT INTO t VALUES (2, 'before the shutdown')
  - restart: shutdown
  - INSERT INTO t VALUES (3, 'before the crash')
  - restart: crash
  - INSERT INTO t VALUES (4, 'the server is still running')
end: open
