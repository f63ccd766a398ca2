# A foreign key gets its own key beside a descending one, whose NULL then excuses no orphan.
start: 2024-01-01 00:00:00
end: open
setup:
  - CREATE TABLE p (id INT PRIMARY KEY)
  - CREATE TABLE a (id INT PRIMARY KEY, n INT, ref INT, FOREIGN KEY (ref) REFERENCES p (id), KEY (ref DESC, n))
  - CREATE TABLE b (id INT PRIMARY KEY, n INT, ref INT, FOREIGN KEY (ref) REFERENCES p (id))
  - INSERT INTO p VALUES (1)
steps:
  - {fails: 1452, sql: "INSERT INTO a VALUES (1, NULL, 5)"}
  - INSERT INTO a VALUES (1, NULL, 1)
  - ALTER TABLE b ADD KEY (ref DESC, n)
  - {fails: 1452, sql: "INSERT INTO b VALUES (1, NULL, 5)"}
  - INSERT INTO b VALUES (1, NULL, 1)
