# The server dies while it writes a commit: the Xid and the end of the rows event never arrive.
# A consumer must drop the unfinished transaction, and keep all before it.
steps:
  - CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(40))
  - INSERT INTO t VALUES (1, 'whole')
  - {tear: 40, sql: "INSERT INTO t VALUES (2, 'cut short by the crash')"}
