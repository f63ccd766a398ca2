# With PARTIAL_JSON, an update made by JSON_SET, JSON_REPLACE or JSON_REMOVE on the same column is logged as a list
# of changes, unless the whole document is shorter or the statement cannot be expressed that way.
# A consumer must apply a list of differences to the document that it has.
# Versions: MySQL 8.0.3+
server:
  binlog_row_value_options: PARTIAL_JSON
setup:
  - CREATE TABLE docs (id INT PRIMARY KEY, a JSON, note VARCHAR(20), b JSON)
  - |
    INSERT INTO docs VALUES
      (1, '{"name": "a long enough name", "n": 1, "list": [10, 20, 30], "two words": {"x": "inner value"}, "pad": "............................................................"}', 'one', '["first element", "second element", "third element"]'),
      (2, '{"n": 2}', 'two', NULL)
steps:
  - UPDATE docs SET a = JSON_SET(a, '$.n', 5) WHERE id = 1
  - UPDATE docs SET a = JSON_REPLACE(a, '$.name', 'another of 18 char', '$.list[1]', true) WHERE id = 1
  - UPDATE docs SET a = JSON_SET(a, '$."two words".x', 'short') WHERE id = 1
  - UPDATE docs SET note = 'after shrinking' WHERE id = 1
  # A value may grow again into the space that it gave up.
  - UPDATE docs SET a = JSON_SET(a, '$."two words".x', 'regrown') WHERE id = 1
  - UPDATE docs SET a = JSON_REMOVE(a, '$.list[0]'), b = JSON_REPLACE(b, '$[2]', 'third') WHERE id = 1
  - UPDATE docs SET a = JSON_SET(a, '$.added', JSON_ARRAY(1, 'x')) WHERE id = 1
  - UPDATE docs SET a = JSON_SET(a, '$.list[7]', 99) WHERE id = 1
  - UPDATE docs SET a = JSON_SET(JSON_REMOVE(a, '$.added'), '$.name', 'a name much longer than the old one') WHERE id = 1
  - UPDATE docs SET a = JSON_REPLACE(a, '$.absent', 0), note = 'no json change' WHERE id = 1
  - UPDATE docs SET a = JSON_SET(a, '$.n', 6, '$.n', 7) WHERE id = 2
  - UPDATE docs SET a = JSON_SET(a, '$.n', 8)
  - UPDATE docs SET b = JSON_SET(a, '$.n', 9) WHERE id = 2
  - |
    UPDATE docs SET b = '{"whole": "document"}' WHERE id = 1
  - SET binlog_row_image = MINIMAL
  - UPDATE docs SET a = JSON_SET(a, '$.n', 10) WHERE id = 1
  - UPDATE docs SET b = JSON_SET(b, '$.whole', 'doc') WHERE id = 1
  - UPDATE docs SET note = 'minimal' WHERE id = 1
  - SET binlog_row_image = FULL
  - SET binlog_row_value_options = ''
  - UPDATE docs SET a = JSON_SET(a, '$.name', 'in place') WHERE id = 1
  - DELETE FROM docs
