# Bulk inserts into a table of mixed types with a unique string.
steps:
  - CREATE TABLE events (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(12) NOT NULL UNIQUE, amount DECIMAL(10,2),
      happened DATETIME, details JSON, note TEXT)
  - generate:
      size: 200MB
      each: [{insert: events, rows: 1000}]
