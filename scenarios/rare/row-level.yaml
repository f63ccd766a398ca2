# UPDATE stock JOIN orders ... changes two tables in one statement; `rows` states what it did.
setup:
  - CREATE TABLE stock (id INT PRIMARY KEY, count INT)
  - CREATE TABLE orders (id INT PRIMARY KEY, item INT, state ENUM('new', 'sent') DEFAULT 'new')
  - INSERT INTO stock VALUES (1, 10)
steps:
  - rows: {insert: orders, values: [{id: 7, item: 1}]}
  - rows:
      - {update: stock, values: [{before: {id: 1}, after: {count: 9}}]}
      - {update: orders, values: [{before: {id: 7}, after: {state: sent}}]}
  - DELETE FROM orders WHERE state = 'sent'
