# A JSON value that ends as it was is partial, with an empty list, however small it is.
server:
  binlog_row_value_options: PARTIAL_JSON
setup:
  - CREATE TABLE docs (id INT PRIMARY KEY, a JSON, n INT, tiny JSON)
  - CREATE TABLE nokey (a JSON, n INT)
  - CREATE TABLE plain (id INT PRIMARY KEY, n INT)
  - |
    INSERT INTO docs VALUES (1, '{"n": 1, "pad": "........................................"}', 0, '1')
  - INSERT INTO nokey SELECT a, n FROM docs
  - INSERT INTO plain VALUES (1, 0)
steps:
  - UPDATE plain SET n = 1
  - UPDATE docs SET n = 1, a = JSON_SET(a, '$.n', 1)
  - |
    UPDATE docs SET n = 2, a = '{"n": 1, "pad": "........................................"}'
  - |
    UPDATE docs SET n = 3, a = '{"n": 1.0, "pad": "........................................"}'
  - UPDATE docs SET n = 4, a = JSON_SET(a, '$.n', 2, '$.n', 1.0e0)
  - INSERT INTO docs (id) VALUES (1) ON DUPLICATE KEY UPDATE n = 5
  - INSERT INTO docs (id) VALUES (1) ON DUPLICATE KEY UPDATE a = JSON_SET(a, '$.n', 3)
  - SET binlog_row_image = NOBLOB
  - UPDATE docs SET n = 6
  - SET binlog_row_image = MINIMAL
  - UPDATE docs SET n = 7, a = JSON_SET(a, '$.n', 3)
  - UPDATE docs SET n = 8, a = a
  - UPDATE nokey SET n = 1, a = a
  - UPDATE nokey SET n = 2
  - |
    UPDATE docs SET n = 9, tiny = '1'
  - UPDATE docs SET n = 10, a = JSON_SET(a, '$.pad', 'short')
  - SET binlog_row_image = FULL
  - |
    UPDATE docs SET n = 11, a = '{"n": 3, "pad": "short"}'
