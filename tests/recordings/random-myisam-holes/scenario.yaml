# MyISAM splits, joins and chains the blocks of its rows, keeps holes through some ALTERs, and loses them at OPTIMIZE.
start: 2024-01-01 00:00:00
end: open
steps:
  - CREATE DATABASE IF NOT EXISTS test
  - CREATE TABLE m (id INT, s VARCHAR(300), c CHAR(20), b BLOB, n INT DEFAULT 0) ENGINE=MyISAM
  - INSERT INTO m (id, s, c, b) VALUES (1, REPEAT('a', 200), 'x', NULL), (2, 'b', NULL, 'bb'), (3, 'c', 'yyy', ''), (4, REPEAT('d', 40), '', NULL), (5, 'e', 'z', NULL), (6, '', '', '')
  - DELETE FROM m WHERE id IN (3, 1)
  - DELETE FROM m WHERE id = 2
  - INSERT INTO m (id, s) VALUES (7, 'f'), (8, REPEAT('g', 90)), (9, 'h'), (10, 'i'), (11, REPEAT('j', 120))
  - UPDATE m SET s = REPEAT('k', 60) WHERE id IN (5, 9)
  - UPDATE m SET s = '' WHERE id IN (8, 4)
  - INSERT INTO m (id) VALUES (12), (13), (14)
  - UPDATE m SET n = 1
  - DELETE FROM m
  - ALTER TABLE m ALTER COLUMN n SET DEFAULT 2
  - INSERT INTO m (id, s) VALUES (15, 'l'), (16, REPEAT('m', 50)), (17, 'n'), (18, 'o')
  - DELETE FROM m WHERE id = 16
  - OPTIMIZE TABLE m
  - INSERT INTO m (id) VALUES (19)
  - DELETE FROM m
