# An upper end that is too long for a prefix key leaves BETWEEN half a range; such a lower end, none.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 0, c VARCHAR(30), KEY (c(2)))
  - INSERT INTO t (id, c) VALUES (1, '1000'), (2, 'b'), (3, '10'), (4, 'abc'), (6, NULL), (8, NULL), (9, NULL), (10, 'e')
steps:
  - UPDATE t SET n = 1 WHERE c BETWEEN 'Ab' AND 'Uni'
  - UPDATE t SET n = 2 WHERE c BETWEEN 'Aaa' AND 'Un'
  - UPDATE t SET n = 3 WHERE c BETWEEN 'Ab' AND 'Un'
