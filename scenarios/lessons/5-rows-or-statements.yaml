# The same work is logged first as rows, then as statements. Which is smaller, and which can a
# replica trust? How are DDL, INSERT ... SELECT and CREATE TABLE ... SELECT logged?
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL)
  - CREATE TABLE archive (id INT, n INT)
  - generate: {transactions: 1, each: [{insert: t, rows: 500}]}
steps:
  - {session: rows, sql: UPDATE t SET n = id}
  - {session: rows, sql: INSERT INTO archive SELECT * FROM t}
  - {session: rows, sql: CREATE TABLE copy SELECT * FROM t}
  - {session: rows, sql: TRUNCATE archive}
  - {session: text, sql: SET binlog_format = STATEMENT}
  - {session: text, sql: UPDATE t SET n = 0}
  - {session: text, sql: INSERT INTO archive SELECT * FROM t}
  - {session: text, sql: DELETE FROM t LIMIT 1}
