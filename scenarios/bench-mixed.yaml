# A shop's traffic over columns of many types, with unique and foreign keys.
setup:
  - CREATE TABLE customers (
      id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
      email VARCHAR(80) NOT NULL UNIQUE,
      name VARCHAR(60) NOT NULL,
      born DATE,
      tier ENUM('free', 'plus', 'pro') NOT NULL,
      balance DECIMAL(12,2) NOT NULL,
      settings JSON,
      seen DATETIME(6) NOT NULL)
  - CREATE TABLE tickets (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
      customer_id BIGINT UNSIGNED NOT NULL,
      token BINARY(16) NOT NULL UNIQUE,
      priority TINYINT NOT NULL,
      score DOUBLE,
      body TEXT NOT NULL,
      opened DATETIME NOT NULL,
      changed TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
      FOREIGN KEY (customer_id) REFERENCES customers (id))
  - generate: {transactions: 1, each: [{insert: customers, rows: 100000}]}
  - generate: {transactions: 1, each: [{insert: tickets, rows: 100000}]}
steps:
  - generate:
      transactions: 300000
      sessions: 8
      values: {tickets.body: text}
      each:
        - {insert: tickets, rows: 1..3}
        - {update: customers, set: [balance, seen], pick: zipf}
        - {update: tickets, pick: latest}
        - {delete: tickets}
