# A server after failovers: three UUIDs and server ids, and gaps in their numbers.
# A consumer must keep a GTID set with several UUIDs and gaps.
# Versions: MySQL
server:
  gtid_executed: aaaaaaaa-0000-0000-0000-000000000001:1-40:42
steps:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - session: old
    gtid: aaaaaaaa-0000-0000-0000-000000000001:45
    pin: {server_id: 11}
    sql: INSERT INTO t VALUES (1)
  - session: new
    gtid: bbbbbbbb-0000-0000-0000-000000000002:7
    pin: {server_id: 22}
    sql: BEGIN; INSERT INTO t VALUES (2); INSERT INTO t VALUES (3); COMMIT
  - FLUSH LOGS
  - INSERT INTO t VALUES (4)
