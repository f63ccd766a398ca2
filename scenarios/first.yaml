# A table, two short transactions, and a long one that they overtake.
steps:
  - CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(32) NOT NULL, credit DECIMAL(8,2))
  - INSERT INTO customers VALUES (1, 'Ada', 100.00), (2, 'Grace', 250.50)
  - {session: slow, sql: BEGIN}
  - {session: slow, sql: UPDATE customers SET credit = credit - 30 WHERE id = 1}
  - DELETE FROM customers WHERE id = 2  # starts later, but is logged first
  - {session: slow, at: +1m, sql: COMMIT}
