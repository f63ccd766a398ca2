# History, then live changes from interleaved sessions over two files.
server:
  character_set_server: utf8mb4
steps:
  - |
    CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40), price DECIMAL(8,2) NOT NULL,
      made DATETIME, stock SMALLINT)
  - INSERT INTO item VALUES (1, 'crème 木', 12.25, '2024-02-29 01:02:03', -7), (2, NULL, -0.01, NULL, NULL)
  - UPDATE item SET stock = 3 WHERE id = 2
  - mark: now
  - DELETE FROM item WHERE id = 1
  - generate: {transactions: 10, each: [{insert: item, rows: 1..4}]}
  - FLUSH BINARY LOGS
  - generate:
      transactions: 30
      sessions: 3
      each: [{insert: item, rows: 2}, {update: item, rows: 1}, {delete: item, rows: 1}]
end: open
