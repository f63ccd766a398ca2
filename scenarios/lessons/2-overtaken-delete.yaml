# A DELETE of 5,000 rows starts first and takes 30 seconds. Small INSERTs start after it.
# In which order are they logged, and with which times?
setup:
  - CREATE TABLE big (id INT PRIMARY KEY, n BIGINT NOT NULL)
  - CREATE TABLE small (id INT PRIMARY KEY)
  - generate: {transactions: 1, each: [{insert: big, rows: 5000}]}
steps:
  - {session: a, at: +10s, takes: 30s, sql: DELETE FROM big}
  - {session: b, at: +10s, sql: INSERT INTO small VALUES (1)}
  - {session: b, at: +10s, sql: INSERT INTO small VALUES (2)}
  - {session: b, at: +15s, sql: INSERT INTO small VALUES (3)}
