# Orders and their lines, whose key is a foreign key and a small number, so that the lines are stored.
setup:
  - CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, number VARCHAR(24) NOT NULL UNIQUE,
      total DECIMAL(12,2) NOT NULL, placed DATETIME(3), details JSON, note TEXT)
  - CREATE TABLE order_lines (order_id BIGINT NOT NULL, line SMALLINT NOT NULL, quantity INT, price DECIMAL(10,2),
      shipped DATETIME, PRIMARY KEY (order_id, line), FOREIGN KEY (order_id) REFERENCES orders (id))
steps:
  - generate:
      size: 100MB
      sessions: 8
      rollbacks: 2%
      each: [{insert: orders}, {insert: order_lines, rows: 1..8}, {update: orders, set: [total], pick: latest}]
