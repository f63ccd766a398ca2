# SQL values inside JSON (decimals, dates, times, binary strings), and the large format of a document over 64 KB.
# A consumer must decode SQL values inside JSON, the large format, and the empty value.
# Versions: MySQL
setup:
  - CREATE TABLE docs (id INT PRIMARY KEY, doc JSON)
  - CREATE TABLE source (id INT PRIMARY KEY, price DECIMAL(10,3), seen DATETIME(3), ts TIMESTAMP NULL, raw VARBINARY(8), lob BLOB, n INT UNSIGNED, d DOUBLE, doc JSON)
  - CREATE TABLE required (id INT PRIMARY KEY, doc JSON NOT NULL)
steps:
  - INSERT INTO docs VALUES (1, CAST(12.50 AS JSON)), (2, CAST(CAST(-3.14159 AS DECIMAL(12,4)) AS JSON)), (3, CAST(7 AS JSON)), (4, CAST('[1]' AS JSON))
  - |
    INSERT INTO docs VALUES (5, CAST(CAST('2024-02-29' AS DATE) AS JSON)), (6, CAST(CAST('-12:34:56.789' AS TIME(3)) AS JSON)),
      (7, CAST(CAST('2024-02-29 01:02:03.000004' AS DATETIME(6)) AS JSON))
  - INSERT INTO docs VALUES (8, CAST(x'cafe' AS JSON)), (9, CAST(CAST('ab' AS BINARY) AS JSON))
  - INSERT INTO docs VALUES (10, JSON_ARRAY(CAST(5 AS UNSIGNED), CAST(65535 AS UNSIGNED), CAST(65536 AS UNSIGNED), CAST(4294967296 AS UNSIGNED), 65535, 0.5, -100.25, 5e-1))
  - INSERT INTO docs VALUES (11, JSON_OBJECT('when', NOW(), 'day', CAST('2001-01-01' AS DATE), 'bytes', x'00ff'))
  - INSERT INTO source VALUES (1, 19.9, '2024-05-06 07:08:09.123', '2024-05-06 07:08:09', x'0102', x'0304', 9, 2.5, NULL)
  - UPDATE source SET doc = JSON_ARRAY(price, seen, ts, raw, lob, n, d)
  # The outer object and one array are large and inline 32-bit integers; the small array inside them does not.
  - |
    INSERT INTO docs VALUES (20, CONCAT('{"n": 100000, "t": true, "neg": -2, "small": [100000, -2], "large": [-70000, 5000000000, null, "', REPEAT('x', 66000), '"]}'))
  - fails: 3140
    sql: |
      INSERT INTO docs VALUES (21, '{"open": ')
  - SET sql_mode = ''
  - INSERT INTO required (id) VALUES (1)
  - DELETE FROM required
  - DELETE FROM docs WHERE id < 4
