# String and binary keys, and a foreign key on a string.
setup:
  - CREATE TABLE accounts (iban CHAR(22) NOT NULL PRIMARY KEY, owner VARCHAR(100) NOT NULL, currency CHAR(3) NOT NULL,
      balance DECIMAL(18,4) NOT NULL, opened DATE NOT NULL, limits JSON, changed DATETIME(6) NOT NULL)
  - CREATE TABLE entries (id BINARY(16) NOT NULL PRIMARY KEY, iban CHAR(22) NOT NULL, reference VARCHAR(35) NOT NULL UNIQUE,
      amount DECIMAL(18,4) NOT NULL, booked DATETIME(3) NOT NULL, memo TEXT, details JSON,
      FOREIGN KEY (iban) REFERENCES accounts (iban))
  - generate: {transactions: 1, each: [{insert: accounts, rows: 50000}]}
steps:
  - generate:
      size: 100MB
      sessions: 8
      each: [{insert: entries, rows: 2}, {update: accounts, rows: 2, set: [balance, changed]}]
