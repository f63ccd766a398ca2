# Deletes that cascade and updates of a unique key, which store both tables.
setup:
  - CREATE TABLE users (id CHAR(36) PRIMARY KEY, email VARCHAR(120) NOT NULL UNIQUE, profile JSON, joined DATETIME NOT NULL)
  - CREATE TABLE posts (id BIGINT AUTO_INCREMENT PRIMARY KEY, user_id CHAR(36) NOT NULL, body TEXT, score DECIMAL(6,2), at TIMESTAMP(6) NULL,
      FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE)
  - generate: {transactions: 1, each: [{insert: users, rows: 10000}]}
steps:
  - generate:
      size: 100MB
      sessions: 8
      mix:
        - {weight: 8, each: [{insert: posts, rows: 1..3}, {update: users, set: [profile]}]}
        - {weight: 1, each: [{insert: users}, {update: users, set: [email]}]}
        - {weight: 1, each: [{delete: users}]}
