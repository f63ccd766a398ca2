# Text is converted to each column's character set; CHAR drops trailing spaces of that set, whatever their width.
# A consumer must decode each column in its own character set.
setup:
  - |
    CREATE TABLE fixed (id INT PRIMARY KEY, l CHAR(8) CHARACTER SET latin1, a CHAR(8) CHARACTER SET ascii, m3 CHAR(8) CHARACTER SET utf8mb3,
      m4 CHAR(8) CHARACTER SET utf8mb4, g CHAR(8) CHARACTER SET gbk, b CHAR(8) CHARACTER SET binary, u CHAR(8) CHARACTER SET utf16)
  - |
    CREATE TABLE varying_text (id INT PRIMARY KEY, l VARCHAR(128) CHARSET latin1, a VARCHAR(128) CHARSET ascii, m3 VARCHAR(128) CHARSET utf8mb3,
      m4 VARCHAR(128) CHARSET utf8mb4, g VARCHAR(128) CHARSET gbk, b VARCHAR(128) CHARSET binary, u VARCHAR(128) CHARSET utf16)
  - |
    CREATE TABLE inherited (id INT PRIMARY KEY, a VARCHAR(127), b TEXT, c VARCHAR(10) BINARY, d TINYTEXT COLLATE utf16_bin,
      e NATIONAL CHAR(4), f NVARCHAR(4), g TEXT COLLATE latin1_general_cs) DEFAULT CHARSET=gbk
  - CREATE TABLE server_default (id INT PRIMARY KEY, a CHAR(100), b VARCHAR(100))
steps:
  - INSERT INTO fixed VALUES (1, 'plain', 'plain', 'plain', 'plain', 'plain', 'plain', 'plain'), (2, 'çà€œ™ÿ ', '~ ', 'Ωж木 ', '🐟é ', '山水 a ', 'é ', '🐟木é ')
  - INSERT INTO varying_text VALUES (1, '', '', '', '', '', '', ''), (2, 'çà€œ™ÿ ', '~ ', 'Ωж木 ', '🐟é ', '山水，鱼。Я ', 'é ', '🐟木é ')
  - INSERT INTO varying_text VALUES (3, _utf8mb4 x'c3a9', _latin1'abc', _latin1 x'e980', _gbk x'c9bdcbae', _utf16 x'5c71', _utf16 x'5c71', _latin1 x'fc')
  - INSERT INTO varying_text (id, l, m3, m4, g, u) VALUES (4, x'e9ff', N'national', _binary'raw', x'c9bd', x'00410042')
  - INSERT INTO inherited VALUES (1, '青石桥', '春风', '雨', 'Ünï', '日月', 'ñ', 'Ærø')
  - INSERT INTO server_default VALUES (1, 'crème', 'brûlée')
  - UPDATE varying_text SET m4 = g, u = l, b = m3 WHERE id = 2
  - UPDATE inherited SET a = CONCAT(a, '下'), d = REPEAT(d, 2)
  - fails: 1366
    sql: INSERT INTO fixed (id, l) VALUES (3, '木')
  - fails: 1366
    sql: INSERT INTO fixed (id, m3) VALUES (3, '🐟')
  - SET sql_mode = ''
  - INSERT INTO fixed (id, l, a, m3, g) VALUES (3, 'a木b', 'né', 'x🐟y', '山🐟')
  - INSERT INTO fixed (id, m4, g, u) VALUES (4, 'ééééééééé', '一二三四五六七八九', '123456789')
  - DELETE FROM fixed WHERE id = 2
