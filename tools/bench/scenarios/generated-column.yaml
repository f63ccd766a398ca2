# A generated column, so that the engine makes and stores each row.
setup:
  - CREATE TABLE items (id BIGINT AUTO_INCREMENT PRIMARY KEY, sku VARCHAR(20) NOT NULL UNIQUE, price DECIMAL(10,2) NOT NULL,
      quantity INT NOT NULL, total DECIMAL(16,2) AS (price * quantity) STORED, attributes JSON, description TEXT, added DATETIME NOT NULL)
  - generate: {transactions: 1, each: [{insert: items, rows: 20000}]}
steps:
  - generate:
      size: 100MB
      sessions: 8
      each: [{insert: items, rows: 1..3}, {update: items}, {delete: items}]
