# A partitioned table with a key of two columns.
steps:
  - CREATE TABLE readings (sensor INT NOT NULL, taken DATETIME(3) NOT NULL, value DECIMAL(9,3), state ENUM('ok','bad'), raw JSON,
      PRIMARY KEY (sensor, taken)) PARTITION BY HASH (sensor) PARTITIONS 8
  - generate:
      size: 100MB
      each: [{insert: readings, rows: 20}, {update: readings}]
