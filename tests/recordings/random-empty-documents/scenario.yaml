# An edit that changes nothing turns the empty document that IGNORE stored into a null.
setup:
  - CREATE TABLE j (id INT PRIMARY KEY, n INT, j JSON NOT NULL)
  - INSERT IGNORE INTO j (id) VALUES (1), (2), (3)
steps:
  - UPDATE j SET j = JSON_SET(j, '$.a', 1) WHERE id = 1
  - UPDATE j SET j = JSON_SET(j, '$.a', 1), n = 1 WHERE id = 2
  - SET binlog_row_value_options = PARTIAL_JSON
  - UPDATE j SET j = JSON_SET(j, '$.a', 1), n = 1 WHERE id = 3
  - DELETE FROM j
