# UPDATE stock JOIN orders ... changes two tables in one statement; `rows` states what it did.
# The table that the last step changes has no DDL, and a temporal format from before MySQL 5.6.4.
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
  - table: {name: legacy.visits, columns: [int unsigned not null, varchar(20), old_datetime]}
  - rows: {insert: legacy.visits, values: [[4000000000, home, 2009-02-13 23:31:30]]}
