# Keys of many kinds, generated columns, CHECKs and partitions, with SQL and DDL between the batches.
steps:
  - CREATE TABLE names (name VARCHAR(24) PRIMARY KEY, code CHAR(3) UNIQUE, n INT NOT NULL, KEY (n))
  - CREATE TABLE tokens (token BINARY(16) PRIMARY KEY, url VARCHAR(60) NOT NULL, hits INT, UNIQUE (url(6)))
  - CREATE TABLE readings (
      sensor TINYINT NOT NULL, taken DATETIME(3) NOT NULL, value DOUBLE, PRIMARY KEY (sensor, taken))
  - CREATE TABLE days (day DATE PRIMARY KEY, price DECIMAL(6,2) NOT NULL UNIQUE, note VARCHAR(9))
  - CREATE TABLE slots (a TINYINT UNSIGNED, b ENUM('x', 'y'), c INT, PRIMARY KEY (a, b))
  - CREATE TABLE items (
      id INT AUTO_INCREMENT PRIMARY KEY, price DECIMAL(8,2) NOT NULL CHECK (price > 0),
      quantity INT NOT NULL CHECK (quantity BETWEEN 1 AND 9), state VARCHAR(6) CHECK (state IN ('new', 'sold')),
      low INT NOT NULL, high INT NOT NULL, total DECIMAL(10,2) AS (price * quantity) STORED,
      spread INT AS (high - low), CHECK (low < high))
  - CREATE TABLE parts (id INT PRIMARY KEY, v VARCHAR(5)) PARTITION BY RANGE (id)
      (PARTITION p0 VALUES LESS THAN (50), PARTITION p1 VALUES LESS THAN (5000))
  - CREATE TABLE hashed (id INT NOT NULL, bucket INT NOT NULL, v INT, PRIMARY KEY (id, bucket))
      PARTITION BY HASH (bucket) PARTITIONS 3
  - INSERT INTO names VALUES ('zebra', 'zzz', 1), ('apple', '000', 2)
  - INSERT INTO days VALUES ('2000-01-05', 0.03, 'sql'), ('9999-12-31', 9999.99, 'last')
  - generate: &batch
      transactions: 40
      sessions: 3
      rollbacks: 10%
      values: {readings.sensor: {range: 1..4}}
      each:
        - {insert: names, rows: 3}
        - {insert: tokens, rows: 2}
        - {insert: readings, rows: 17}
        - {insert: days}
        - {insert: slots, rows: 5}
        - {insert: items, rows: 2}
        - {insert: parts, rows: 2}
        - {insert: hashed}
        - {update: names, rows: 2}
        - {update: tokens, pick: latest}
        - {update: readings, rows: 3}
        - {update: days}
        - {update: items, set: [quantity, high]}
        - {update: parts}
        - {update: hashed, set: [bucket]}
        - {delete: names}
        - {delete: readings, rows: 10, pick: sequential}
        - {delete: slots, rows: 3}
        - {delete: parts}
  - UPDATE names SET n = 7 WHERE name < '000000000020'
  - DELETE FROM readings WHERE sensor = 2
  - INSERT INTO tokens VALUES (x'00', 'sql', 1)
  - ALTER TABLE names ADD extra INT NOT NULL DEFAULT 5 FIRST, ADD more TEXT
  - ALTER TABLE tokens DROP hits, ADD seen DATE
  - ALTER TABLE days MODIFY note VARCHAR(200)
  - generate: *batch
  - ALTER TABLE names MODIFY n BIGINT NOT NULL
  - TRUNCATE TABLE tokens
  - generate: *batch
