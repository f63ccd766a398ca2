# One session turns on transaction compression, so its rows and XID lie inside a payload event between
# plain transactions.
# A consumer must unpack a payload event; one that skips it loses rows in silence.
# Versions: MySQL 8.0.20+
setup:
  - CREATE TABLE memo (id INT PRIMARY KEY, body VARCHAR(600))
steps:
  - INSERT INTO memo VALUES (1, 'plain')
  - {session: packed, sql: SET SESSION binlog_transaction_compression = ON}
  - {session: packed, sql: BEGIN}
  - {session: packed, sql: "INSERT INTO memo VALUES (2, REPEAT('tide ', 100)), (3, REPEAT('reef ', 100))"}
  - {session: packed, sql: "UPDATE memo SET body = 'changed' WHERE id = 1"}
  - {session: packed, sql: COMMIT}
  - {session: packed, sql: "ALTER TABLE memo ADD COLUMN seen TINYINT"}
  - DELETE FROM memo WHERE id = 2
