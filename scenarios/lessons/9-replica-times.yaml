# A replica applies this transaction an hour late. Do its relay log and its own binlog keep the
# source's times? The timeline shows the source. For the answer, build with -o late
# --replica-delay 1h, then dump late/relay and late/replica.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY)
steps:
  - {session: a, at: +1m, sql: BEGIN}
  - {session: a, at: +1m, sql: INSERT INTO t VALUES (1)}
  - {session: a, at: +1m, sql: INSERT INTO t VALUES (2)}
  - {session: a, at: +1m, sql: COMMIT}
