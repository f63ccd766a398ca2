# One statement copies 40,000 rows: a single table map, then many rows events of about 8 KB.
setup:
  - CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(40) NOT NULL)
  - CREATE TABLE archive LIKE orders
  - generate: {transactions: 1, each: [{insert: orders, rows: 40000}]}
steps:
  - INSERT INTO archive SELECT * FROM orders
