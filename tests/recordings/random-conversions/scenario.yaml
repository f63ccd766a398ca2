# Values that do not fit: overflowing casts, long products, wide character sets, copies of columns.
setup:
  - CREATE TABLE n (id INT PRIMARY KEY, a BIGINT, u BIGINT UNSIGNED, x DECIMAL(65,30), r DOUBLE, f FLOAT, g FLOAT(7,3), b BIT(9))
  - INSERT INTO n VALUES (1, 0, 0, -2.25, -2.25, 1.23456, 0, 300), (2, 0, 0, 123456789012345678901.123456789012345678901234567891, 1e19, 3, 0, NULL)
  - CREATE TABLE s (id INT PRIMARY KEY, w VARCHAR(4) CHARSET utf16, c VARCHAR(9) CHARSET cp1251, l VARCHAR(9) CHARSET latin1,
      g VARCHAR(9) COLLATE utf8mb4_general_ci, k VARCHAR(9) COLLATE utf8mb4_unicode_ci, j JSON NOT NULL, j2 JSON)
steps:
  - {fails: 1690, sql: "UPDATE IGNORE n SET a = x DIV 1"}
  - SET sql_mode = ''
  - UPDATE n SET a = CAST(x AS SIGNED), u = CAST(x AS UNSIGNED)
  - UPDATE n SET a = CAST(r AS SIGNED), u = CAST(r AS UNSIGNED)
  - UPDATE n SET x = x * 0.123456789012345678901234567891
  - UPDATE n SET g = f, b = IF(id = 2, b'101', b)
  - INSERT INTO s VALUES (1, x'ff', 'Жукё', x'96e9', 'a', 'b', JSON_OBJECT('a', 1e2), NULL), (2, x'0041d8000042', '', '', '', '', '5', NULL)
  - UPDATE s SET c = UPPER(c), l = UPPER(l), g = CONCAT(g, '-', k), j2 = COALESCE(j, '0')
  - UPDATE s SET j = JSON_REMOVE(j, '$[0]')
  - {fails: 1270, sql: "UPDATE s SET l = CONCAT(l, '-', c)"}
  - {fails: 1267, sql: "DELETE FROM s WHERE g = k"}
  - CREATE TABLE text (id INT PRIMARY KEY, t LONGTEXT COLLATE utf8mb4_bin, j JSON)
  - INSERT INTO text VALUES (1, '[1]', '[2]')
  - UPDATE text SET j = JSON_ARRAY(t, j)
  - CREATE TABLE shapes (id INT PRIMARY KEY, p POINT NOT NULL)
  - {fails: 1416, sql: "INSERT INTO shapes VALUES (1, DEFAULT)"}
  - CREATE TABLE bits (d DATE, t TIME(3), b BIT(64), c BIT(64), n BIT(9), e ENUM('a', 'b'), s SET('a', 'b'))
  - INSERT INTO bits (d, t, n) VALUES ('2024-01-02', '01:02:03.5', 2), ('2024-01-02', '-01:02:03', 97)
  - UPDATE bits SET b = d, c = t, e = n, s = n
