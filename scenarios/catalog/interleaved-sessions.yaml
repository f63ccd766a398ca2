# A transaction of several statements and tables, then three interleaved sessions that commit in
# another order than they began.
# A consumer must order changes by position: timestamps can run backwards.
setup:
  - CREATE TABLE account (id INT PRIMARY KEY, owner VARCHAR(20), balance BIGINT NOT NULL)
  - CREATE TABLE entry (id INT PRIMARY KEY, account INT, note CHAR(8))
  - INSERT INTO account VALUES (1, 'north', 100), (2, 'south', 200), (3, 'east', 300)
steps:
  - BEGIN
  - UPDATE account SET balance = balance - 25 WHERE id = 1
  - UPDATE account SET balance = balance + 25 WHERE id = 2
  - INSERT INTO entry VALUES (1, 1, 'out'), (2, 2, 'in')
  - DELETE FROM entry WHERE id = 1
  - {at: "2024-01-01 00:01:00", sql: COMMIT}
  - {session: a, sql: BEGIN}
  - {session: b, sql: START TRANSACTION}
  - {session: c, sql: BEGIN}
  - {session: a, sql: "INSERT INTO entry VALUES (10, 1, 'a1')"}
  - {session: b, sql: "UPDATE account SET owner = 'west' WHERE id = 3"}
  - {session: c, sql: "DELETE FROM entry WHERE id = 2"}
  - {session: b, at: "2024-01-01 00:05:00", sql: "INSERT INTO entry VALUES (20, 3, 'b2')"}
  - {session: c, sql: COMMIT}
  - INSERT INTO account VALUES (4, 'centre', 0)
  - {session: a, sql: "UPDATE account SET balance = 1 WHERE id = 1"}
  - {session: b, sql: COMMIT}
  - {session: a, at: "2024-01-01 01:00:00", sql: COMMIT}
