# Building a table anew stores each FLOAT default again from its text, which has six digits.
setup:
  - CREATE TABLE optimized (id INT PRIMARY KEY, f FLOAT DEFAULT 870.60706146, g FLOAT(12,6) DEFAULT 443.54896, d DOUBLE DEFAULT 0.12345678901234567)
  - CREATE TABLE analyzed LIKE optimized
  - CREATE TABLE truncated (id INT PRIMARY KEY, f FLOAT DEFAULT 870.60706146)
  - CREATE TABLE plain (id INT PRIMARY KEY, f FLOAT DEFAULT 870.60706146) ENGINE=MyISAM
  - CREATE TABLE parted (id INT PRIMARY KEY, f FLOAT DEFAULT 870.60706146) PARTITION BY HASH (id) PARTITIONS 2
steps:
  - INSERT INTO optimized (id) VALUES (1)
  - OPTIMIZE TABLE optimized, plain, parted
  - ANALYZE TABLE analyzed
  - TRUNCATE truncated
  - INSERT INTO optimized (id) VALUES (2)
  - INSERT INTO analyzed (id) VALUES (2)
  - INSERT INTO truncated (id) VALUES (2)
  - INSERT INTO plain (id) VALUES (2)
  - INSERT INTO parted (id) VALUES (2)
