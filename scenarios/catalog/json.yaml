# JSON scalars, key order, duplicate keys, nesting and the JSON functions. MariaDB keeps JSON as text.
# A consumer must decode each kind of binary JSON value; MariaDB logs text instead.
setup:
  - CREATE TABLE docs (id INT PRIMARY KEY, doc JSON)
steps:
  - INSERT INTO docs VALUES (1, 'null'), (2, 'true'), (3, 'false'), (4, NULL), (5, '""'), (6, '"text"'), (7, '{}'), (8, '[]')
  - INSERT INTO docs VALUES (10, '0'), (11, '-32768'), (12, '32768'), (13, '-2147483649'), (14, '4294967295'), (15, '18446744073709551615'), (16, '1.5'), (17, '1e2')
  - INSERT INTO docs VALUES (20, '[32767, 32768, -32769, 65535, 65536, 2147483647, 2147483648, 4294967296, 9223372036854775807, 9223372036854775808, 18446744073709551616]')
  - INSERT INTO docs VALUES (21, '[null, true, false, 0.1, -0.0, 1.0, -2.5E-3, "s", [], {}]')
  - |
    INSERT INTO docs VALUES (22, '{"bb": 1, "a": 2, "ccc": 3, "B": 4, "": 5, "é": 6, "ab": 7}')
  # The first duplicate wins in 5.7 and the last in later versions.
  - |
    INSERT INTO docs VALUES (23, '{"k": "first", "other": 0, "k": "last"}')
  - |
    INSERT INTO docs VALUES (24, ' { "a" : [ 1, { "b" : [ [ ], [ 2, { "c" : null } ] ] } ] , "z":{"y":{"x":"deep"}} } ')
  - INSERT INTO docs VALUES (25, '["q\\" b\\\\ s\\/ \\b\\f\\n\\r\\t", "\\u00e9\\u6728\\ud83c\\udf32\\u0000", "é木🌲"]')
  - INSERT INTO docs VALUES (26, CONCAT('["', REPEAT('a', 127), '", "', REPEAT('b', 128), '", "', REPEAT('c', 16384), '"]'))
  - INSERT INTO docs VALUES (30, JSON_OBJECT('name', 'kettle', 'id', 7, 'tags', JSON_ARRAY('a', 1, NULL, TRUE), 'empty', JSON_OBJECT()))
  - UPDATE docs SET doc = JSON_SET(doc, '$.id', 8, '$.colour', 'teal', '$.tags[9]', 'end') WHERE id = 30
  - UPDATE docs SET doc = JSON_REPLACE(doc, '$.name', 'pot', '$.absent', 1) WHERE id = 30
  - UPDATE docs SET doc = JSON_REMOVE(doc, '$.tags[0]', '$.empty') WHERE id = 30
  - DELETE FROM docs WHERE id BETWEEN 1 AND 8
