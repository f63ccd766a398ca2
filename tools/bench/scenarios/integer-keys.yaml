# Bulk inserts of mixed types that are as quick to log as can be: no NULL, and no string in a key.
steps:
  - CREATE TABLE payments (id INT AUTO_INCREMENT PRIMARY KEY, receipt BIGINT NOT NULL UNIQUE,
      amount DECIMAL(10,2) NOT NULL, paid DATETIME NOT NULL, details JSON NOT NULL, note TEXT NOT NULL)
  - generate:
      size: 300MB
      each: [{insert: payments, rows: 1000}]
