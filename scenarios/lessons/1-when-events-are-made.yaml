# BEGIN, UPDATE and COMMIT are typed five minutes apart. Which time does each event carry, and when
# does it reach the file?
setup:
  - CREATE TABLE account (id INT PRIMARY KEY, balance INT)
  - INSERT INTO account VALUES (1, 100)
steps:
  - {session: a, at: 2024-01-01 00:05:00, sql: BEGIN}
  - {session: a, at: +5m, sql: UPDATE account SET balance = 70}
  - {session: a, at: +5m, sql: COMMIT}
