# What each column type becomes inside JSON, and what is left of a decimal's digits when a document is rewritten.
setup:
  - CREATE TABLE s (id INT PRIMARY KEY, doc JSON, small DECIMAL(22,2), y YEAR, bits BIT(9), f FLOAT, e ENUM('on','off'), b BINARY(2), tiny TINYBLOB, big LONGBLOB, t TIME(1), u TINYINT UNSIGNED, flag BOOL, l CHAR(2) CHARACTER SET latin1)
  - INSERT INTO s VALUES (1, NULL, 0.5, 2024, b'100000001', 0.1, 'off', 'a', 'b', 'c', '-01:02:03.4', 200, TRUE, 'é')
steps:
  - UPDATE s SET doc = JSON_ARRAY(small)
  - UPDATE s SET doc = JSON_ARRAY(y)
  - UPDATE s SET doc = JSON_ARRAY(bits)
  - UPDATE s SET doc = JSON_ARRAY(f)
  - UPDATE s SET doc = JSON_ARRAY(e)
  - UPDATE s SET doc = JSON_ARRAY(b)
  - UPDATE s SET doc = JSON_ARRAY(tiny)
  - UPDATE s SET doc = JSON_ARRAY(big)
  - UPDATE s SET doc = JSON_ARRAY(t)
  - UPDATE s SET doc = JSON_ARRAY(u)
  - UPDATE s SET doc = JSON_ARRAY(flag)
  - UPDATE s SET doc = JSON_ARRAY(l)
  - UPDATE s SET doc = JSON_OBJECT('a', JSON_ARRAY(0.5, small))
  - UPDATE s SET doc = JSON_SET(doc, '$.b', 1/3)
  - UPDATE s SET doc = JSON_INSERT(doc, '$.c', 1)
  - UPDATE s SET doc = '[0.0009265066237858661, 920086.4349327219, 123456789012345678901234567890, 1e-320]'
  - UPDATE s SET u = doc->'$[1]' > 5, l = doc->>'$[9]'
