# PARTIAL_JSON cannot be switched inside a transaction.
server:
  version: "8.0.33"
start: 2024-01-01 00:00:00
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - {session: a, sql: "START TRANSACTION"}
  - {session: a, fails: 1766, sql: "SET binlog_row_value_options = 'PARTIAL_JSON'"}
