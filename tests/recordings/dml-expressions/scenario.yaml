# Operators and functions over columns of each kind, as text. Many results differ between versions.
setup:
  - |
    CREATE TABLE src (i INT, u BIGINT UNSIGNED, z INT(5) ZEROFILL, d DECIMAL(6,2), dz DECIMAL(6,2) ZEROFILL, f FLOAT, g DOUBLE,
      fm FLOAT(7,2), gm DOUBLE(9,3), b BIT(10), y YEAR, s VARCHAR(20) CHARSET utf8mb4, t VARCHAR(20) CHARSET utf8mb4,
      l CHAR(8) CHARSET latin1, vb VARBINARY(8), e ENUM('x','3','y') CHARSET utf8mb4, st SET('p','q','r') CHARSET utf8mb4,
      da DATE, dt DATETIME(2), tm TIME, n INT)
  - |
    INSERT INTO src VALUES (-7, 18446744073709551610, 42, 12.50, 2.5, 1.2345678, 2.5, 1.1, 1234.5, 65, 2024, '12.7', 'Héllo 木',
      'héllo', '2', '3', 'p,r', '2024-02-03', '2024-02-03 04:05:06.78', '01:02:03', NULL)
  - CREATE TABLE results (r BLOB)
steps:
  - SET sql_mode = ''
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, !0+1, '' IN ('1','2','3','HELLO','5','6','7','12.7','p,r'),
      '' IN (1,2,3,4,5,6,7,8,-7), '' LIKE 'a!,%' ESCAPE '!', '' LIKE 'h_l%', 'a'='A ', 'aXbxa' IN (1,2,3,4,5,6,7,8,-7),
      'aXbxa' LIKE 'a!,%' ESCAPE '!', 'aXbxa' LIKE 'h_l%', ('',1)<('i',2), ('1.5x') BETWEEN '1' AND '3',
      ('18446744073709551616') IS TRUE, ('2') BETWEEN '1' AND '3', ('2') IN (3,'2',2.5), ('a,b,,É,c',1)<('i',2),
      ('aXbxa',1)<('i',2), (-1e19) BETWEEN 1 AND '20', (0) LIKE '%2%', (2.50) IS TRUE, (3) IN (3,'2',2.5), (3) IS TRUE,
      (9223372036854775807)+0, (TRUE)+0, (b) BETWEEN 1 AND '20', (b) IS TRUE, (b) LIKE '%2%', (d) BETWEEN '1' AND '3', (da)+0,
      (dz) BETWEEN '1' AND '3', (dz) BETWEEN 1 AND '20', (dz) LIKE '%2%', (e,1)<('i',2), (f) BETWEEN '1' AND '3',
      (g) BETWEEN '1' AND '3', (g) IN (3,'2',2.5), (gm) BETWEEN 1 AND '20', (i) LIKE '%2%', (i,'') IN ((1,2),(-7,'3')),
      (i,'a,b,,É,c')<>(-7,'3'), (i,'a,b,,É,c')>=(-7,'3'), (i,'aXbxa')<>(-7,'3'), (i,1)<('i',2), (i,e)<>(-7,'3'), (i,e)>=(-7,'3'),
      (i,i) IN ((1,2),(-7,'3')), (i,i)<>(-7,'3'), (i,l) IN ((1,2),(-7,'3')), (i,l)<>(-7,'3'), (i,s) IN ((1,2),(-7,'3')),
      (i,st) IN ((1,2),(-7,'3')), (i,vb) IN ((1,2),(-7,'3')), (i,vb)<>(-7,'3'), (i,vb)>=(-7,'3'), (i,x'00ff') IN ((1,2),(-7,'3')),
      (i,x'00ff')>=(-7,'3'), (l) IN (3,'2',2.5), (s,1)<('i',2), (st) BETWEEN 1 AND '20', (st) LIKE '%2%',
      (t) IN (3,'2',2.5)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, NOT dt, (tm)+0, (u) IS TRUE, (vb) IN (3,'2',2.5),
      (vb) LIKE '%2%', (x'41') BETWEEN '1' AND '3', (x'41') IS TRUE, (z) IS TRUE, (z)+0, -('abc'), -(-9223372036854775808),
      -(1e0), -(3), -(t), -(x'41'), -0.4221499794541439e-136, -1*0e0, 0*-1.5, 0x41+1, 1 XOR 1, 1-1.0, 1/3, 10/4, 2/3*3, ABS(''),
      ABS(-0.5), ABS(1e0), ASCII(''), ASCII('a,b,,É,c'), ASCII('aXbxa'), ASCII(e), ASCII(i), ASCII(s), ASCII(st), ASCII(t),
      ASCII(vb), BINARY 'a'='A', CASE e WHEN 'hello' THEN 1 WHEN '3' THEN 2.5 END,
      CASE l WHEN 'hello' THEN 1 WHEN '3' THEN 2.5 END, CAST('-1' AS CHAR(2)), CAST('-1' AS UNSIGNED), CAST('1.5x' AS CHAR),
      CAST('18446744073709551616' AS DECIMAL), CAST('2' AS DECIMAL), CAST(-0.5 AS SIGNED), CAST(-1e19 AS CHAR(2)),
      CAST(-2 AS SIGNED), CAST(1/3 AS DECIMAL), CAST(1e0 AS BINARY(4)), CAST(1e19 AS DECIMAL(5,1)), CAST(1e19 AS DECIMAL),
      CAST(9223372036854775807 AS CHAR(2)), CAST(9223372036854775807 AS DECIMAL(5,1)), CAST(TRUE AS UNSIGNED), CAST(d AS DECIMAL),
      CAST(d AS UNSIGNED), CAST(dt AS CHAR(2)), CAST(dt AS CHAR), CAST(dt AS DECIMAL(5,1)), CAST(dt AS SIGNED)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, CAST(dt AS UNSIGNED), CAST(dz AS DECIMAL(5,1)), CAST(dz AS SIGNED),
      CAST(f AS CHAR), CAST(f AS UNSIGNED), CAST(g AS DECIMAL(5,1)), CAST(gm AS SIGNED), CAST(i AS DECIMAL), CAST(l AS SIGNED),
      CAST(s AS BINARY(4)), CAST(x'41' AS DECIMAL(5,1)), CAST(x'41' AS DECIMAL), CAST(x'41' AS SIGNED), CAST(y AS DECIMAL(5,1)),
      CAST(y AS UNSIGNED), CAST(z AS BINARY(4)), CEIL('18446744073709551616'), CEIL(-1e19), CEIL(e), CEIL(f), CEIL(gm), CEIL(l),
      CEIL(t), CEIL(y), CHAR_LENGTH(2.50), CHAR_LENGTH(d), CHAR_LENGTH(l), CHAR_LENGTH(t), COALESCE(d), COALESCE(l), COALESCE(y),
      CONCAT_WS('abc',1,NULL,2), CONCAT_WS(1e0,1,NULL,2), CONCAT_WS(f,1,NULL,2), CONCAT_WS(y,1,NULL,2), CONVERT('2' USING latin1),
      CONVERT(0 USING latin1), CONVERT(1e19 USING latin1), CONVERT(fm USING latin1), CRC32('a,b,,É,c'), CRC32('aXbxa'), CRC32(e),
      CRC32(i), CRC32(l), CRC32(s), CRC32(vb), DATABASE(), ELT(2,1,'aXbxa'), ELT(2,1,e), ELT(2,1,i), ELT(2,1,t),
      FIND_IN_SET('','a,b,,É,c'), FIND_IN_SET('',e), FIND_IN_SET('',s), FIND_IN_SET('',x'00ff'), FIND_IN_SET('3',''),
      FIND_IN_SET('3','a,b,,É,c'), FIND_IN_SET('3',e), FIND_IN_SET('3',l), FIND_IN_SET('3',s)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, FIND_IN_SET('3',st), FIND_IN_SET('3',vb), FIND_IN_SET('R',e),
      FIND_IN_SET('R',i), FIND_IN_SET('R',t), FIND_IN_SET('e',''), FIND_IN_SET('e',e), FIND_IN_SET('e',st), FIND_IN_SET('e',vb),
      FIND_IN_SET('e',x'00ff'), FLOOR('-1'), FLOOR('18446744073709551616'), FLOOR(-0.5), FLOOR(0), FLOOR(1/3), FLOOR(1e0),
      FLOOR(dz), FLOOR(fm), FROM_BASE64('Y WJj'), FROM_BASE64(TO_BASE64('a,b,,É,c')), FROM_BASE64(TO_BASE64(e)), GREATEST(d,3),
      HEX(l), HEX(s), IF(1,i,d), IFNULL(i,gm), INET_ATON('10.0.255.1'), INET_NTOA(167837441), INSTR('','L'), INSTR(e,'L'),
      INSTR(i,'L'), INSTR(s,'L'), INSTR(vb,'L'), INSTR(x'00ff','L'), ISNULL('a,b,,É,c'), ISNULL('aXbxa'), ISNULL(e), ISNULL(i),
      ISNULL(s), ISNULL(x'00ff'), LEFT('-1',2), LEFT('1.5x',2), LEFT('abcdef',''), LEFT('abcdef',1/3), LEFT(s,2), LENGTH(-0.5),
      LOCATE('','aXbxa'), LOCATE('','aXbxa',3), LOCATE('',e), LOCATE('',e,3), LOCATE('',i), LOCATE('',l,3), LOCATE('',x'00ff'),
      LOCATE('X',e), LOCATE('X',s), LOCATE('X',st), LOCATE('X',vb), LOCATE('a','aXbxa',2), LOCATE('a',s,2),
      LOCATE('a',st,2)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, LOCATE('a',vb,2), LOWER('2'), LOWER(-0.5), LOWER(9223372036854775807),
      LOWER(dt), LOWER(l), LOWER(u), LPAD(0,9,'é.'), LPAD(1e19,9,'é.'), LPAD(da,9,'é.'), N'é', NOT ('-1'), NOT (g), NOT (gm),
      NOT (s), NOT (st), NOT 1=2, NULLIF(i,-7), REPEAT('2',2), REPEAT(9223372036854775807,2), REPEAT(TRUE,2), REPEAT(da,2),
      REPEAT(g,2), REPEAT(u,2), REPEAT(x'41',2), REPLACE('','2','é'), REPLACE(0,'2','é'), REPLACE(1e19,'2','é'),
      REPLACE(2.50,'2','é'), REPLACE(99999999999999999999.5,'2','é'), REPLACE(e,'2','é'), REPLACE(i,'2','é'), REPLACE(u,'2','é'),
      REVERSE('a,b,,É,c'), REVERSE('aXbxa'), REVERSE(i), REVERSE(x'00ff'), RIGHT('-1',2), RIGHT(-1e19,2), RIGHT(3,2),
      RIGHT(TRUE,2), RIGHT(b,2), RIGHT(da,2), RIGHT(t,2), RIGHT(u,2), RIGHT(x'41',2), RIGHT(y,2), RIGHT(z,2), ROUND('',-1),
      ROUND('',1), ROUND('',3), ROUND('-1',-1), ROUND('-1',3), ROUND('1.5x',3), ROUND('18446744073709551616',1),
      ROUND('18446744073709551616',3), ROUND('2',3), ROUND('abc',1), ROUND(-1e19,1), ROUND(-2)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, ROUND(-2,3), ROUND(0,-1), ROUND(1e19), ROUND(1e19,1), ROUND(3,-1),
      ROUND(99999999999999999999.5,3), ROUND(TRUE,-1), ROUND(d,3), ROUND(dz,3), ROUND(f,3), ROUND(fm), ROUND(g*1.1,1)=2.8,
      ROUND(g,3), ROUND(i,1), ROUND(s,3), ROUND(vb,1), ROUND(x'41'), ROUND(y), RPAD(-0.5,2,'x'), RPAD(0,2,'x'),
      RPAD(99999999999999999999.5,2,'x'), RPAD(l,2,'x'), RPAD(tm,2,'x'), SHA2('aXbxa',0), SHA2(e,0), SHA2(st,0), SHA2(t,0),
      SHA2(x'00ff',0), SIGN(b), SIGN(e), SIGN(l), SIGN(x'41'), SPACE(-1), SPACE(3), SQRT(0), SQRT(1/3), SQRT(st), SQRT(vb),
      SQRT(x'41'), STRCMP('a,b,,É,c','HELLO'), STRCMP(e,'HELLO'), STRCMP(i,'HELLO'), STRCMP(l,'HELLO'), STRCMP(s,'HELLO'),
      STRCMP(x'00ff','HELLO'), SUBSTRING('18446744073709551616',-2), SUBSTRING('abc',-2), SUBSTRING(99999999999999999999.5,-2),
      SUBSTRING(dt,-2), SUBSTRING(e,-2), SUBSTRING(f,-2), SUBSTRING(fm,-2), SUBSTRING(gm,-2), SUBSTRING(t,-2), SUBSTRING(y,-2),
      SUBSTRING_INDEX('',',',-2), SUBSTRING_INDEX('',',',2), SUBSTRING_INDEX('','l',-1), SUBSTRING_INDEX('a,b,,É,c',',',-2),
      SUBSTRING_INDEX('aXbxa',',',2)) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, SUBSTRING_INDEX('aXbxa','l',-1), SUBSTRING_INDEX('aXbxa','x',-9),
      SUBSTRING_INDEX(i,',',-2), SUBSTRING_INDEX(i,'l',-1), SUBSTRING_INDEX(i,'x',-9), SUBSTRING_INDEX(l,',',2),
      SUBSTRING_INDEX(l,'x',-9), SUBSTRING_INDEX(s,',',2), SUBSTRING_INDEX(s,'l',-1), SUBSTRING_INDEX(st,',',-2),
      SUBSTRING_INDEX(st,',',2), SUBSTRING_INDEX(st,'l',-1), SUBSTRING_INDEX(t,',',-2), SUBSTRING_INDEX(t,'l',-1),
      SUBSTRING_INDEX(t,'x',-9), SUBSTRING_INDEX(vb,'l',-1), SUBSTRING_INDEX(vb,'x',-9), SUBSTRING_INDEX(x'00ff',',',-2),
      SUBSTRING_INDEX(x'00ff',',',2), TO_BASE64(REPEAT('',30)), TO_BASE64(REPEAT(e,30)), TRIM(-2), TRIM(BOTH 'a' FROM 'a,b,,É,c'),
      TRIM(BOTH 'a' FROM 'aXbxa'), TRIM(BOTH 'a' FROM e), TRIM(BOTH 'a' FROM i), TRIM(BOTH 'a' FROM l), TRIM(BOTH 'a' FROM s),
      TRIM(BOTH 'a' FROM st), TRIM(BOTH 'a' FROM t), TRIM(LEADING 'a' FROM ''), TRIM(LEADING 'a' FROM 'a,b,,É,c'),
      TRIM(LEADING 'a' FROM i), TRIM(LEADING 'a' FROM st), TRIM(LEADING 'a' FROM t), TRIM(LEADING 'a' FROM vb), TRIM(TRUE),
      TRIM(b), TRIM(st), TRIM(x'41'), TRIM(y), TRIM(z), TRUNCATE('',1), TRUNCATE('18446744073709551616',1), TRUNCATE('2',1),
      TRUNCATE('abc',1), TRUNCATE(1e0,1), TRUNCATE(d,1), TRUNCATE(u,1), TRUNCATE(vb,1), TRUNCATE(z,1),
      UPPER('18446744073709551616'), UPPER(-0.5), UPPER(-2), UPPER(3), UPPER(d), UPPER(dt), UPPER(e), _latin1'a'=_utf8'A',
      b'11'+1) FROM src
  - |
    INSERT INTO results SELECT CONCAT_WS(_binary'|' COLLATE `binary`, b<s, d%0.3, d/3*3, d/7, d='12.5',
      e IN ('1','2','3','HELLO','5','6','7','12.7','p,r'), e LIKE 'a!,%' ESCAPE '!', e NOT IN (1,2,3,4,5,6,7,8,NULL), e+d,
      f=1.2345678, fm+1, fm=1.104, fm>1.1, gm/3, i IS NOT TRUE, i LIKE 'a!,%' ESCAPE '!', i LIKE 'h_l%', i*d,
      l LIKE 'a!,%' ESCAPE '!', s LIKE 'a!,%' ESCAPE '!', s LIKE 'h_l%', st IN ('1','2','3','HELLO','5','6','7','12.7','p,r'),
      st IN (1,2,3,4,5,6,7,8,-7), st LIKE 'h_l%', st NOT IN (1,2,3,4,5,6,7,8,NULL), st&4,
      t IN ('1','2','3','HELLO','5','6','7','12.7','p,r'), t IN (1,2,3,4,5,6,7,8,-7), t LIKE 'h_l%', u DIV 7, u-1,
      u='18446744073709551611', vb IN ('1','2','3','HELLO','5','6','7','12.7','p,r'), vb NOT IN (1,2,3,4,5,6,7,8,NULL),
      x'00ff' LIKE 'h_l%', y='2024', y=2024, y>0, ~(0), ~(1/3), ~(dz)) FROM src
