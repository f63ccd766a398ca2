# Optional table map metadata under FULL: signs, character sets, names, ENUM and SET members, geometry types and keys.
# A consumer must match each optional field of a table map to the columns that it counts.
# Versions: MySQL 8.0.1+, MariaDB 10.5+
server:
  binlog_row_metadata: FULL
setup:
  - |
    CREATE TABLE mixed (id INT UNSIGNED PRIMARY KEY, y YEAR, t TINYINT, flags BIT(5), price DECIMAL(6,2) UNSIGNED, f FLOAT, d DOUBLE UNSIGNED,
      s SMALLINT, m MEDIUMINT UNSIGNED, b BIGINT UNSIGNED NOT NULL, day DATE, name VARCHAR(20), code CHAR(3) CHARACTER SET latin1, raw VARBINARY(4),
      body TEXT, note TINYTEXT, doc JSON, spot POINT, shape GEOMETRY, state ENUM('on', 'off'), tags SET('x', 'y', 'é')) CHARSET=utf8mb4
  - CREATE TABLE one_charset (a CHAR(2), b VARCHAR(2), c TEXT) CHARSET=latin1
  - CREATE TABLE all_differ (a CHAR(2) CHARSET latin1, b VARCHAR(2) CHARSET gbk, c BLOB, d TEXT COLLATE utf8mb4_bin)
  - CREATE TABLE tie (a CHAR(2) CHARSET utf8mb4, b CHAR(2) CHARSET latin1, c CHAR(2) CHARSET utf8mb4, d CHAR(2) CHARSET latin1)
  - CREATE TABLE tie_six (a CHAR(2), b CHAR(2), c CHAR(2), d CHAR(2) CHARSET ascii, e CHAR(2) CHARSET ascii, f CHAR(2) CHARSET ascii) CHARSET=utf8mb4
  - CREATE TABLE two_to_one (a CHAR(2), b CHAR(2), c BINARY(2)) CHARSET=latin1
  - CREATE TABLE enums (a ENUM('é', 'b') CHARSET latin1, b SET('山', 'd') CHARSET gbk, c ENUM('e') CHARSET utf16)
  - CREATE TABLE prefixed (n INT, name VARCHAR(40), body BLOB, code CHAR(4), PRIMARY KEY (name(10), n, body(300), code(4))) CHARSET=utf8mb4
  - CREATE TABLE composite (a INT, b INT, `größe` INT, PRIMARY KEY (`größe`, a))
  - CREATE TABLE promoted (a INT, b INT NOT NULL, UNIQUE KEY (a), UNIQUE KEY (b))
  - CREATE TABLE dates_only (d DATE, t TIME)
steps:
  - |
    INSERT INTO mixed VALUES (1, 2024, -1, b'10101', 12.34, 1.5, 2.5, -2, 3, 4, '2024-01-02', 'name', 'abc', x'01', 'body', 'note', '[1]',
      ST_GeomFromText('POINT(1 2)'), NULL, 'off', 'x,é')
  - INSERT INTO one_charset VALUES ('a', 'b', 'c')
  - INSERT INTO all_differ VALUES ('a', 'b', 'c', 'd')
  - INSERT INTO tie VALUES ('a', 'b', 'c', 'd')
  - INSERT INTO tie_six (a) VALUES ('a')
  - INSERT INTO two_to_one VALUES ('a', 'b', 'c')
  - INSERT INTO enums VALUES ('é', '山,d', 'e')
  - INSERT INTO prefixed VALUES (1, 'longer than the prefix', 'blob', 'code')
  - INSERT INTO composite VALUES (1, 2, 3)
  - INSERT INTO promoted VALUES (1, 2)
  - INSERT INTO dates_only VALUES ('2024-01-01', '01:02:03')
  - UPDATE mixed SET state = 'on'
  - DELETE FROM prefixed
