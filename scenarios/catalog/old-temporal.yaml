# With mysql56_temporal_format off, MariaDB logs TIME, DATETIME and TIMESTAMP under their old type codes and with no
# metadata, although the size of a value depends on the column's fractional digits.
# A consumer must take the sizes of old-format times from the schema: the log lacks them.
# Versions: MariaDB
server:
  version: 10.11.19-MariaDB
  mysql56_temporal_format: OFF
setup:
  - CREATE TABLE whole (id INT PRIMARY KEY, t TIME, dt DATETIME, ts TIMESTAMP NULL, d DATE, note BLOB)
  - CREATE TABLE times (id INT PRIMARY KEY, t1 TIME(1), t2 TIME(2), t3 TIME(3), t4 TIME(4), t5 TIME(5), t6 TIME(6))
  - CREATE TABLE moments (id INT PRIMARY KEY, d1 DATETIME(1), d2 DATETIME(2), d3 DATETIME(3), d4 DATETIME(4), d5 DATETIME(5), d6 DATETIME(6))
  - |
    CREATE TABLE stamps (id INT PRIMARY KEY, s1 TIMESTAMP(1) NULL, s2 TIMESTAMP(2) NULL, s3 TIMESTAMP(3) NULL,
      s4 TIMESTAMP(4) NULL, s5 TIMESTAMP(5) NULL, s6 TIMESTAMP(6) NULL)
steps:
  - INSERT INTO whole VALUES (1, '13:14:15', '2023-06-07 08:09:10', '2023-06-07 08:09:10', '2023-06-07', 'after the times')
  - INSERT INTO whole VALUES (2, '-838:59:59', '1000-01-01 00:00:00', '1970-01-01 00:00:01', NULL, ''), (3, '838:59:59', '9999-12-31 23:59:59', '2038-01-19 03:14:07', NULL, NULL)
  - INSERT INTO whole VALUES (4, '00:00:00', '0000-00-00 00:00:00', '0000-00-00 00:00:00', '0000-00-00', 'zero'), (5, '-00:00:01', NULL, NULL, NULL, 'null')
  - INSERT INTO times VALUES (1, '13:14:15.1', '13:14:15.12', '13:14:15.123', '13:14:15.1234', '13:14:15.12345', '13:14:15.123456')
  - INSERT INTO times VALUES (2, '-00:00:00.1', '-00:00:00.01', '-01:02:03.456', '-838:59:59.9999', '00:00:00', '838:59:59.999999')
  - |
    INSERT INTO moments VALUES (1, '2023-06-07 08:09:10.1', '2023-06-07 08:09:10.12', '2023-06-07 08:09:10.123',
      '2023-06-07 08:09:10.1234', '2023-06-07 08:09:10.12345', '2023-06-07 08:09:10.123456')
  - INSERT INTO moments VALUES (2, '0000-00-00 00:00:00', '1000-01-01 00:00:00', '2023-12-31 23:59:59.9999', NULL, '2024-02-29', '9999-12-31 23:59:59.999999')
  - |
    INSERT INTO stamps VALUES (1, '2023-06-07 08:09:10.1', '2023-06-07 08:09:10.12', '2023-06-07 08:09:10.123',
      '2023-06-07 08:09:10.1234', '2023-06-07 08:09:10.12345', '2023-06-07 08:09:10.123456')
  - INSERT INTO stamps VALUES (2, '0000-00-00 00:00:00', '1970-01-01 00:00:01', NOW(3), NULL, '2024-02-29', '2038-01-19 03:14:07.999999')
  - UPDATE whole SET t = '-12:00:30', dt = NOW() WHERE id = 1
  - UPDATE moments SET d3 = d1 WHERE id = 1
  - DELETE FROM times WHERE t3 < '00:00:00'
  - CREATE TABLE shift (id INT PRIMARY KEY, began DATETIME(3) NOT NULL, pause TIME, who VARCHAR(10))
  - INSERT INTO shift VALUES (1, '2024-01-01 06:00:00.5', '00:45:00', 'Noor')
  - DELETE FROM stamps
