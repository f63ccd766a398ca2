# Seeded chains of edits: values that shrink, grow back into gaps, move, wrap and are removed.
server:
  binlog_row_value_options: PARTIAL_JSON
setup:
  - CREATE TABLE docs (id INT PRIMARY KEY, doc JSON, copy JSON)
  - |
    INSERT INTO docs (id, doc) VALUES (0, '{"a": "north-entrance", "b": [1, "two words", 70000, {"c": "inner text", "d": 2.5}], "e": {"f": [true, "abcdef"], "g h": 5000000000}, "i": 7}')
  - INSERT INTO docs SELECT 1, doc, NULL FROM docs WHERE id = 0
  - INSERT INTO docs SELECT 2, doc, NULL FROM docs WHERE id = 0
  - INSERT INTO docs SELECT 3, doc, NULL FROM docs WHERE id = 0
  - INSERT INTO docs SELECT 4, doc, NULL FROM docs WHERE id = 0
  - INSERT INTO docs SELECT 5, doc, NULL FROM docs WHERE id = 0
steps:
  - BEGIN
  - UPDATE docs SET doc = JSON_SET(doc, '$.e.f[1]', NULL) WHERE id = 1
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[3].c', 1) WHERE id = 1
  - UPDATE docs SET doc = JSON_SET(doc, '$.b[1]', 'x', '$.b[0]', 2.5e0) WHERE id = 1
  - UPDATE docs SET doc = JSON_SET(doc, '$.e.f[0]', 1, '$.a[0]', 0.5) WHERE id = 1
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[3].c', TRUE) WHERE id = 1
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.b[0]') WHERE id = 1
  - UPDATE docs SET doc = JSON_SET(doc, '$.b[9]', JSON_ARRAY()) WHERE id = 1
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.e.f[last-4]', '$.e.f') WHERE id = 1
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.b[1]', '$.b[last]') WHERE id = 2
  - |
    UPDATE docs SET doc = JSON_SET(doc, '$.e."g h"', JSON_ARRAY()) WHERE id = 2
  - UPDATE docs SET doc = JSON_INSERT(doc, '$.i', TRUE) WHERE id = 2
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.b[3].d') WHERE id = 2
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.i', '$.i') WHERE id = 2
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[3].d', 'abcdef') WHERE id = 2
  - |
    UPDATE docs SET doc = JSON_REPLACE(doc, '$.e."g h"', 2.5e0, '$.a', 'eleven char') WHERE id = 2
  - |
    UPDATE docs SET doc = JSON_SET(doc, '$.e."g h"', 5000000000, '$.b[0]', 1) WHERE id = 2
  - |
    UPDATE docs SET doc = JSON_REMOVE(doc, '$.e."g h"'), copy = JSON_ARRAY(doc->'$.e') WHERE id = 3
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.e.f', 1) WHERE id = 3
  - |
    UPDATE docs SET doc = JSON_SET(doc, '$.e."g h"', JSON_ARRAY(1)) WHERE id = 3
  - UPDATE docs SET doc = JSON_REPLACE(JSON_SET(doc, '$.b[0]', NULL), '$.e.f[1]', JSON_ARRAY(1)) WHERE id = 3
  - UPDATE docs SET doc = JSON_SET(doc, '$.i', 'x') WHERE id = 3
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b.x', 'abcdef') WHERE id = 3
  - UPDATE docs SET doc = JSON_REPLACE(JSON_REPLACE(doc, '$.e.f', 'x'), '$.b[0]', '', '$.b[0]', 5000000000), copy = doc WHERE id = 3
  - UPDATE docs SET doc = JSON_SET(doc, '$.e', TRUE) WHERE id = 3
  - UPDATE docs SET doc = JSON_INSERT(doc, '$.b[0]', TRUE) WHERE id = 4
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[9]', 'eleven char', '$.b[2]', JSON_ARRAY()) WHERE id = 4
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[last]', 'x') WHERE id = 4
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.a', TRUE), copy = doc WHERE id = 4
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.e'), copy = doc WHERE id = 4
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.q.r', 'eleven char', '$.a[0]', 5000000000) WHERE id = 4
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.e.f[1]') WHERE id = 4
  - UPDATE docs SET doc = JSON_SET(doc, '$.e.f[1]', JSON_ARRAY(1)) WHERE id = 4
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.q.r', 7) WHERE id = 5
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.b[1]', '$.b[last]') WHERE id = 5
  - UPDATE docs SET doc = JSON_INSERT(doc, '$.b[last]', JSON_ARRAY(1)) WHERE id = 5
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.e.f[1]', 'x') WHERE id = 5
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.a[0]') WHERE id = 5
  - |
    UPDATE docs SET doc = JSON_REMOVE(JSON_SET(doc, '$.e."g h"', ''), '$.i') WHERE id = 5
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.b[3].c', 2.5e0) WHERE id = 5
  - UPDATE docs SET doc = JSON_SET(doc, '$.b[3].c', 1), copy = doc->'$.b' WHERE id = 5
  - COMMIT
