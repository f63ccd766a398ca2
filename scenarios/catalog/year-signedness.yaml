# YEAR takes a bit in the table map's signedness bitmap, here pushing it into a second byte.
# A consumer must count YEAR as numeric in the signedness bitmap.
# Versions: MySQL 8.0.1+, MariaDB 10.5+
server:
  binlog_row_metadata: MINIMAL
setup:
  - |
    CREATE TABLE harvest (id INT PRIMARY KEY, season YEAR, delta INT, crates INT UNSIGNED, plot VARCHAR(12),
      slope TINYINT, trees SMALLINT UNSIGNED, depth MEDIUMINT, price DECIMAL(6,2), grams BIGINT UNSIGNED)
steps:
  - INSERT INTO harvest VALUES (1, 2019, -40, 4000000123, 'upper', -7, 60001, -8000000, -12.50, 18000000000000000321)
