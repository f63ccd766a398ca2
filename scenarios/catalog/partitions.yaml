# From 8.0 a rows event names its partition (an update also the one it came from), and a new event starts when that
# changes. DROP and TRUNCATE PARTITION remove rows without any rows event.
# A consumer must skip a rows event's extra data, and act on DROP and TRUNCATE PARTITION.
steps:
  - |
    CREATE TABLE visit (id INT, yr SMALLINT, gate CHAR(4), PRIMARY KEY (id, yr))
    PARTITION BY RANGE (yr) (
      PARTITION p21 VALUES LESS THAN (2022),
      PARTITION p22 VALUES LESS THAN (2023),
      PARTITION p23 VALUES LESS THAN (2024))
  - CREATE TABLE tally (id INT PRIMARY KEY, n INT) PARTITION BY HASH (id) PARTITIONS 3
  - INSERT INTO visit VALUES (1, 2023, 'east')
  - INSERT INTO visit VALUES (2, 2021, 'west'), (3, 2020, 'east'), (4, 2022, 'dock'), (5, 2021, 'dock'), (6, 2023, 'west'), (7, 2022, 'east')
  - fails: 1526
    sql: INSERT INTO visit VALUES (8, 2023, 'east'), (9, 2024, 'east')
  - UPDATE visit SET gate = 'main'
  - UPDATE visit SET yr = 2023 WHERE id = 2
  - UPDATE visit SET yr = 2022 WHERE id IN (3, 5, 6)
  - ALTER TABLE visit ADD PARTITION (PARTITION p24 VALUES LESS THAN (2025), PARTITION later VALUES LESS THAN MAXVALUE)
  - INSERT INTO visit VALUES (8, 2024, 'east'), (9, 2031, 'west'), (10, 2019, 'dock')
  - ALTER TABLE visit DROP PARTITION p21
  - INSERT INTO visit VALUES (11, 2018, 'west'), (12, 2024, 'dock')
  - ALTER TABLE visit TRUNCATE PARTITION p23
  - DELETE FROM visit
  - INSERT INTO tally VALUES (0, 0), (3, 0), (1, 0), (2, 0), (-4, 0), (5, 0), (7, 0)
  - BEGIN
  - UPDATE tally SET n = n + 1
  - UPDATE tally SET id = 8 WHERE id = 3
  - INSERT INTO tally VALUES (1, 5), (4, 5), (2, 5) ON DUPLICATE KEY UPDATE n = n + VALUES(n)
  - REPLACE INTO tally VALUES (5, 9)
  - DELETE FROM tally WHERE id = 7
  - COMMIT
  - ALTER TABLE tally ADD PARTITION PARTITIONS 1
  - UPDATE tally SET n = n * 2
  - ALTER TABLE tally TRUNCATE PARTITION p0, p2
  - DELETE FROM tally
  - DROP TABLE visit, tally
