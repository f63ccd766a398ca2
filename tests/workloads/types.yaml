# Every type with its usual and its boundary values; tables with no key, and without transactions.
steps:
  - CREATE TABLE numbers (
      id INT PRIMARY KEY, tiny TINYINT, flag BOOLEAN, small SMALLINT UNSIGNED, medium MEDIUMINT,
      big BIGINT, ubig BIGINT UNSIGNED, money DECIMAL(8,2), wide DECIMAL(65,30), whole DECIMAL(20,0) UNSIGNED,
      part DECIMAL(3,3), f FLOAT, d DOUBLE, fixed FLOAT(7,3), one BIT(1), bits BIT(13), word BIT(64),
      y YEAR, e ENUM('a', 'b', 'c'), s SET('x', 'y', 'z'))
  - CREATE TABLE strings (
      id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, nothing CHAR(0), letter CHAR(1), c CHAR(70),
      v VARCHAR(300), l VARCHAR(20) CHARACTER SET latin1, u16 CHAR(9) CHARACTER SET utf16,
      u32 VARCHAR(9) CHARACTER SET utf32, b BINARY(5), vb VARBINARY(40), tt TINYTEXT, t TEXT,
      lb LONGBLOB, j JSON)
  - CREATE TABLE times (
      id SMALLINT PRIMARY KEY, d DATE, t TIME, t3 TIME(3), dt DATETIME, dt6 DATETIME(6), ts TIMESTAMP NULL,
      ts2 TIMESTAMP(2) NOT NULL DEFAULT CURRENT_TIMESTAMP(2) ON UPDATE CURRENT_TIMESTAMP(2))
  - CREATE TABLE shapes (
      id INT PRIMARY KEY, g GEOMETRY, p POINT, l LINESTRING, a POLYGON, mp MULTIPOINT,
      ml MULTILINESTRING, ma MULTIPOLYGON, gc GEOMETRYCOLLECTION)
  - CREATE TABLE keyless (n TINYINT NOT NULL, word VARCHAR(8))
  - CREATE TABLE plain (id INT PRIMARY KEY, note VARCHAR(12)) ENGINE=MyISAM
  - INSERT INTO keyless VALUES (1, 'one'), (1, 'one'), (2, NULL)
  - generate:
      transactions: 40
      sessions: 4
      rollbacks: 20%
      each: &all
        - {insert: numbers, rows: 1..4}
        - {insert: strings, rows: 2}
        - {insert: times, rows: 2}
        - {insert: shapes}
        - {insert: keyless, rows: 0..20}
        - {update: numbers, rows: 2, pick: latest}
        - {update: strings, set: [v, j]}
        - {update: times, rows: 1..2, pick: zipf}
        - {update: shapes, pick: sequential}
        - {update: keyless, rows: 2}
        - {delete: numbers}
        - {delete: keyless, rows: 3, pick: sequential}
  - generate:
      transactions: 20
      each: [{insert: plain, rows: 3}, {update: plain}, {delete: plain}]
  - generate:
      transactions: 30
      sessions: 2
      each: *all
      values: {numbers.tiny: edge, numbers.small: edge, numbers.medium: edge, numbers.big: edge,
        numbers.ubig: edge, numbers.money: edge, numbers.wide: edge, numbers.whole: edge, numbers.part: edge,
        numbers.f: edge, numbers.d: edge, numbers.fixed: edge, numbers.bits: edge, numbers.word: edge,
        numbers.y: edge, numbers.e: edge, numbers.s: edge, strings.nothing: edge, strings.c: edge,
        strings.v: edge, strings.l: edge, strings.u16: edge, strings.u32: text, strings.b: edge,
        strings.vb: edge, strings.tt: edge, strings.t: text, strings.j: edge, times.d: edge, times.t: edge,
        times.t3: edge, times.dt: edge, times.dt6: edge, times.ts: edge, shapes.g: edge, shapes.p: edge}
