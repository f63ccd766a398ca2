# Rows events are at most 8 KB. How many events do five rows of 3,000 bytes take, and what happens
# to a row of 20,000 bytes?
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, body TEXT)
  - CREATE TABLE five (id INT PRIMARY KEY)
  - INSERT INTO five VALUES (1), (2), (3), (4), (5)
steps:
  - INSERT INTO t SELECT id, REPEAT('a', 3000) FROM five
  - INSERT INTO t VALUES (6, REPEAT('b', 20000))
