# Two sessions change one row. The second waits, and its events keep the time at which it began to.
setup:
  - CREATE TABLE stock (id INT PRIMARY KEY, quantity INT NOT NULL)
  - INSERT INTO stock VALUES (1, 10)
steps:
  - {session: a, sql: BEGIN; UPDATE stock SET quantity = quantity - 1 WHERE id = 1}
  - {session: b, waits: true, sql: UPDATE stock SET quantity = quantity - 2 WHERE id = 1}
  - {session: a, at: +30s, sql: COMMIT}
