# A BIT that equals an integer is not replaced by it where it meets b'0', so the WHERE is not seen to be impossible.
server:
  binlog_format: STATEMENT
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, b BIT(1), w BIT(8), n INT)
  - INSERT INTO t VALUES (1, 0, 1, 0), (2, 1, 2, 0)
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - UPDATE t SET n = 1 WHERE b = 1 AND b = b'0'
  - UPDATE t SET n = 2 WHERE b = b'0' AND b = 1
  - UPDATE t SET n = 3 WHERE b = 1 AND b = 0
  - UPDATE t SET n = 4 WHERE w = 2 AND w < b'1'
  - UPDATE t SET n = 5 WHERE w = 2 AND w <> b'10'
  - UPDATE t SET n = 6 WHERE w = 2 AND w > 0x05
  - UPDATE t SET n = 7 WHERE w = 2 AND w < 1
  - UPDATE t SET n = 8 WHERE w = 2 AND w <=> b'1'
