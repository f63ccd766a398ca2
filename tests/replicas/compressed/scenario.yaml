# Compressed transactions, a partial JSON update, a table made from a query and an empty transaction.
server: {binlog_transaction_compression: ON, binlog_row_value_options: PARTIAL_JSON}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, j JSON)
steps:
  - |
    INSERT INTO t VALUES (1, '{"a": 1, "b": "a long enough text"}')
  - UPDATE t SET j = JSON_SET(j, '$.a', 2)
  - CREATE TABLE copy SELECT id FROM t
  - SET gtid_next = 'aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa:5'
  - BEGIN
  - COMMIT
  - SET gtid_next = AUTOMATIC
  - DELETE FROM t
