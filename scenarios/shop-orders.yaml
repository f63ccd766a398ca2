# A schema file exists before the log starts. Its trigger makes one INSERT change two tables.
setup:
  - include: shop.sql
steps:
  - INSERT INTO orders (product) VALUES (2)
  - {fails: 1452, sql: INSERT INTO orders (product) VALUES (99)}
