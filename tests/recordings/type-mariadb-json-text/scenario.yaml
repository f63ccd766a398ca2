# MariaDB's functions keep numbers, escapes and the order of keys, and know a JSON column from other text.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, doc JSON, other JSON, s TEXT, u UUID, a INET6)
  - |
    INSERT INTO t VALUES (1, '{"b":[1.50,{"c":1e2}],"a":"x"}', '[1,2]', '[3]', 'A1B2C3D4E5F64A7B9C8D0E1F2A3B4C00', '1:0:2:3:4:5:6:7')
steps:
  - UPDATE t SET doc = JSON_SET(doc, '$.z', other, '$.b[5]', s)
  - UPDATE t SET doc = JSON_REMOVE(doc, '$.b[0]')
  - UPDATE t SET other = JSON_OBJECT('o', other, 's', s, 'u', u, 'a', a)
  - UPDATE t SET s = JSON_UNQUOTE(JSON_EXTRACT(doc, '$.a'))
  - UPDATE t SET other = JSON_ARRAY_APPEND(JSON_EXTRACT(doc, '$.b'), '$', TRUE)
