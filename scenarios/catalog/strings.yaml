# CHAR, VARCHAR, BINARY and VARBINARY on both sides of the 255-byte boundaries, trailing spaces and zero padding,
# and the four TEXT and BLOB sizes.
# A consumer must work out the size of a length prefix, also for a CHAR of over 255 bytes.
setup:
  - |
    CREATE TABLE chars (id INT PRIMARY KEY, c0 CHAR(0), c1 CHAR, l255 CHAR(255) CHARACTER SET latin1,
      m85 CHAR(85) CHARACTER SET utf8, m86 CHAR(86) CHARACTER SET utf8, c63 CHAR(63), c64 CHAR(64), c128 CHAR(128), c255 CHAR(255)) CHARSET=utf8mb4
  - |
    CREATE TABLE varchars (id INT PRIMARY KEY, v0 VARCHAR(0), l255 VARCHAR(255) CHARACTER SET latin1, l256 VARCHAR(256) CHARACTER SET latin1,
      v63 VARCHAR(63), v64 VARCHAR(64), big VARCHAR(16000)) CHARSET=utf8mb4
  - CREATE TABLE bins (id INT PRIMARY KEY, b1 BINARY, b8 BINARY(8), b255 BINARY(255), v255 VARBINARY(255), v256 VARBINARY(256))
  - CREATE TABLE lobs (id INT PRIMARY KEY, tt TINYTEXT, t TEXT, mt MEDIUMTEXT, lt LONGTEXT, tb TINYBLOB, b BLOB, mb MEDIUMBLOB, lb LONGBLOB)
  - CREATE TABLE sized (a TEXT(63), b TEXT(64), c BLOB(255), d BLOB(256), e BLOB(65536), f TEXT(20000)) CHARSET=utf8mb4
steps:
  - INSERT INTO chars VALUES (1, '', '', '', '', '', '', '', '', ''), (2, NULL, 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h')
  - INSERT INTO chars VALUES (3, '', '🌲', REPEAT('é', 255), REPEAT('木', 85), REPEAT('木', 86), REPEAT('🌲', 63), REPEAT('🌲', 64), REPEAT('x', 128), REPEAT('🌲', 255))
  - INSERT INTO chars (id, c1, l255, m85, c63, c64) VALUES (4, 'z     ', '  both  ', '   ', 'tab\t ', 'nul\0 ')
  - UPDATE chars SET c128 = CONCAT(l255, '|') WHERE id = 4
  - INSERT INTO varchars VALUES (1, '', '', '', '', '', ''), (2, '', 'kept  ', 'kept  ', ' ', ' ', 'it''s \'quoted\' "twice" \\ \n \r \Z \b \% \q')
  - INSERT INTO varchars VALUES (3, NULL, REPEAT('a', 255), REPEAT('b', 256), REPEAT('🌲', 63), REPEAT('🌲', 64), REPEAT('0123456789', 300))
  - INSERT INTO varchars (id, v63, v64, big) VALUES (4, CONCAT('cut', REPEAT(' ', 70)), "double ""quoted""", 'two ' 'pieces')
  - INSERT INTO bins VALUES (1, '', '', '', '', ''), (2, x'00', x'0100020000', 'ab  ', x'ff0000', 'ab  ')
  - INSERT INTO bins VALUES (3, ' ', '        ', REPEAT(x'fe', 255), REPEAT(x'00', 255), REPEAT(UNHEX('80'), 256))
  - UPDATE bins SET v255 = b8 WHERE id = 2
  - INSERT INTO lobs VALUES (1, '', '', '', '', '', '', '', ''), (2, 'a ', 'b ', 'c ', 'd ', x'00', x'0001', x'000102', x'00010203')
  - INSERT INTO lobs (id, tt, t, tb, mb) VALUES (3, REPEAT('t', 255), REPEAT('u', 256), REPEAT(x'01', 255), REPEAT('abcdefgh', 8193))
  - INSERT INTO sized VALUES ('a', 'b', 'c', 'd', 'e', 'f')
  - DELETE FROM lobs WHERE id < 3
  - DELETE FROM chars WHERE id = 2
