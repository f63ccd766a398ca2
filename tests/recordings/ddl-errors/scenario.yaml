# CREATE and ALTER TABLE that fail with the same number on each server, and their neighbours that succeed.
steps:
  - fails: 1060
    sql: CREATE TABLE e1 (a INT, a INT)
  - fails: 1068
    sql: CREATE TABLE e1 (a INT PRIMARY KEY, b INT PRIMARY KEY)
  - fails: 1067
    sql: CREATE TABLE e2 (a INT DEFAULT NULL PRIMARY KEY)
  - fails: 1067
    sql: CREATE TABLE e4 (a INT NOT NULL DEFAULT NULL)
  - fails: 1075
    sql: CREATE TABLE e4 (a INT AUTO_INCREMENT)
  - fails: 1067
    sql: CREATE TABLE e4 (a INT AUTO_INCREMENT DEFAULT 1, KEY(a))
  - fails: 1063
    sql: CREATE TABLE e4 (a CHAR(3) AUTO_INCREMENT, KEY(a))
  - fails: 1075
    sql: CREATE TABLE e4 (a INT, b INT AUTO_INCREMENT, KEY(a,b))
  - fails: 1067
    sql: CREATE TABLE e4 (a TINYINT DEFAULT 300)
  - fails: 1067
    sql: CREATE TABLE e4 (a INT DEFAULT 'x')
  - fails: 1067
    sql: CREATE TABLE e4 (a CHAR(2) DEFAULT 'xyz')
  - |
    CREATE TABLE e5 (a INT DEFAULT 1.5, b DECIMAL(3,1) DEFAULT 1.55, c INT DEFAULT '3', d BOOL DEFAULT TRUE,
      e INT DEFAULT -1, f INT DEFAULT +2, g CHAR(2) DEFAULT 'a   ', h VARCHAR(4) DEFAULT 12, i BINARY(2) DEFAULT 0x61,
      j CHAR(3) DEFAULT _latin1'a', k DATE DEFAULT '2020-01-01 10:00:00')
  - INSERT INTO e5 () VALUES ()
  - fails: 1067
    sql: CREATE TABLE e10 (a ENUM('a') DEFAULT 'b')
  - fails: 1291
    sql: CREATE TABLE e10 (a ENUM('a','A'))
  - fails: 1367
    sql: CREATE TABLE e10 (a SET('a,b'))
  - fails: 1067
    sql: CREATE TABLE e10 (a ENUM('a','b') DEFAULT 2)
  - fails: 1294
    sql: CREATE TABLE e14 (a INT ON UPDATE NOW())
  - fails: 1170
    sql: CREATE TABLE e17 (a TEXT, PRIMARY KEY(a))
  - fails: 1089
    sql: CREATE TABLE e17 (a INT, KEY(a(2)))
  - fails: 1089
    sql: CREATE TABLE e17 (a CHAR(2), KEY(a(3)))
  - fails: 1391
    sql: CREATE TABLE e17 (a CHAR(2), KEY(a(0)))
  - fails: 1071
    sql: CREATE TABLE e19 (a VARCHAR(700), b VARCHAR(700), KEY(a,b)) CHARSET utf8mb4
  - fails: 1072
    sql: CREATE TABLE e23 (a INT, KEY(b))
  - fails: 1060
    sql: CREATE TABLE e23 (a INT, KEY(a,a))
  - fails: 1061
    sql: CREATE TABLE e23 (a INT, KEY k(a), KEY K(a))
  - fails: 1280
    sql: CREATE TABLE e23 (a INT, KEY `primary`(a))
  - fails: 1061
    sql: CREATE TABLE e23 (a INT, KEY(a), KEY a(a))
  - fails: 1283
    sql: CREATE TABLE e24 (a INT, FULLTEXT(a))
  - fails: 1252
    sql: CREATE TABLE e24 (a POINT, SPATIAL KEY(a))
  - fails: 1118
    sql: CREATE TABLE e24 (a VARCHAR(30000), b VARCHAR(36000)) CHARSET latin1
  - fails: 1074
    sql: CREATE TABLE e25 (a VARCHAR(20000)) CHARSET utf8mb4
  - fails: 1115
    sql: CREATE TABLE e25 (a CHAR(3) CHARSET nope)
  - fails: 1253
    sql: CREATE TABLE e25 (a CHAR(3) CHARSET latin1 COLLATE utf8mb4_bin)
  - fails: 1253
    sql: CREATE TABLE e25 (a CHAR(3)) CHARSET latin1 COLLATE utf8mb4_bin
  - fails: 1166
    sql: CREATE TABLE e25 (`a ` INT)
  - fails: 1103
    sql: CREATE TABLE `` (a INT)
  - fails: 1054
    sql: CREATE TABLE e25 (a INT AS (b))
  - |
    CREATE TABLE e30 (a CHAR(3) BINARY, b CHAR(3) COLLATE latin1_bin, c NCHAR(2), d TEXT(100), e CHAR(2) ASCII,
      f SERIAL) CHARSET utf8mb4
  - INSERT INTO e30 (a) VALUES ('a')
  - CREATE TABLE e31 (a CHAR(3), b TEXT, c ENUM('a')) CHARSET binary
  - INSERT INTO e31 VALUES ('a','b','a')
  - CREATE TABLE IF NOT EXISTS e31 (a TIMESTAMP NULL DEFAULT '2020-01-01')
  - CREATE TABLE IF NOT EXISTS e31 LIKE e30
  - fails: 1146
    sql: CREATE TABLE e32 LIKE nope
  - fails: 1066
    sql: CREATE TABLE e32 LIKE e32
  - |
    CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(10), d DECIMAL(6,2), e ENUM('a','b','c'), f DOUBLE,
      dt DATETIME, tx TEXT) CHARSET latin1
  - |
    INSERT INTO t VALUES (1,300,'hello',12.55,'c',1.5,'2020-01-02 03:04:05','écrou'),(2,NULL,'12',-1,'a',1e10,NULL,'x'),(3,300,NULL,NULL,NULL,NULL,NULL,NULL)
  - fails: 1264
    sql: ALTER TABLE t MODIFY n TINYINT
  - fails: 1265
    sql: ALTER TABLE t MODIFY n BIGINT NOT NULL
  - fails: 1265
    sql: ALTER TABLE t MODIFY s VARCHAR(3)
  - fails: 1406
    sql: ALTER TABLE t MODIFY s CHAR(3)
  - fails: 1406
    sql: ALTER TABLE t MODIFY s VARCHAR(3) CHARSET utf8mb4
  - fails: 1406
    sql: ALTER TABLE t MODIFY tx VARCHAR(3)
  - fails: 1366
    sql: ALTER TABLE t MODIFY tx TEXT CHARSET ascii
  - fails: 1292
    sql: ALTER TABLE t MODIFY s DATE
  - fails: 1264
    sql: ALTER TABLE t MODIFY d DECIMAL(2,1)
  - fails: 1264
    sql: ALTER TABLE t MODIFY d DECIMAL(6,2) UNSIGNED
  - fails: 1265
    sql: ALTER TABLE t MODIFY e ENUM('a','b')
  - fails: 1264
    sql: ALTER TABLE t MODIFY f INT
  - fails: 1062
    sql: ALTER TABLE t ADD UNIQUE (n)
  - fails: 1068
    sql: ALTER TABLE t ADD PRIMARY KEY (n)
  - fails: 1060
    sql: ALTER TABLE t ADD n INT
  - fails: 1054
    sql: ALTER TABLE t ADD x INT AFTER nope
  - fails: 1091
    sql: ALTER TABLE t DROP nope
  - fails: 1091
    sql: ALTER TABLE t DROP INDEX nope
  - fails: 1060
    sql: ALTER TABLE t CHANGE n s INT
  - fails: 1054
    sql: ALTER TABLE t DROP n, MODIFY n INT
  - fails: 1054
    sql: ALTER TABLE t ALTER nope SET DEFAULT 1
  - fails: 1067
    sql: ALTER TABLE t ALTER n SET DEFAULT 'x'
  - fails: 1176
    sql: ALTER TABLE t RENAME INDEX a TO b
  - ALTER TABLE t ADD z TIMESTAMP NOT NULL
  - ALTER TABLE t ADD j JSON NOT NULL
  - DELETE FROM t WHERE id=3
  - fails: 1800
    sql: ALTER TABLE t ADD k INT, ALGORITHM=nope
  - fails: 1846
    sql: ALTER TABLE t MODIFY n BIGINT, ALGORITHM=INPLACE
  - fails: 1846
    sql: ALTER TABLE t MODIFY f FLOAT, LOCK=NONE
  - fails: 1846
    sql: ALTER TABLE t ADD k3 INT, ALGORITHM=COPY, LOCK=NONE
  - ALTER TABLE t RENAME t
  - ALTER TABLE t ALGORITHM=INPLACE
  - fails: 1505
    sql: ALTER TABLE t DROP PARTITION p0
