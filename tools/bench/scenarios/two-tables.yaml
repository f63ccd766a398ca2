# Small transactions that insert into two tables of mixed types in turn.
steps:
  - CREATE TABLE users (id INT AUTO_INCREMENT PRIMARY KEY, login VARCHAR(30) NOT NULL, credit DECIMAL(9,2),
      joined DATETIME, profile JSON, bio TEXT, avatar VARBINARY(64), UNIQUE KEY (login))
  - CREATE TABLE readings (id BIGINT AUTO_INCREMENT PRIMARY KEY, sensor INT NOT NULL, value DECIMAL(12,3) NOT NULL,
      taken DATETIME(3) NOT NULL, extra JSON)
  - generate:
      size: 200MB
      each: [{insert: users, rows: 2}, {insert: readings, rows: 10}]
