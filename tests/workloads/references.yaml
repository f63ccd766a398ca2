# Foreign keys of each kind, that restrict and that cascade, and a trigger.
steps:
  - CREATE TABLE countries (code CHAR(2) PRIMARY KEY, name VARCHAR(20) NOT NULL)
  - CREATE TABLE users (
      id INT AUTO_INCREMENT PRIMARY KEY, country CHAR(2), invited_by INT, email VARCHAR(40) NOT NULL UNIQUE,
      karma INT NOT NULL,
      FOREIGN KEY (country) REFERENCES countries (code),
      FOREIGN KEY (invited_by) REFERENCES users (id) ON DELETE SET NULL)
  - CREATE TABLE profiles (
      user_id INT PRIMARY KEY, about VARCHAR(30), FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE)
  - CREATE TABLE orders (
      shop TINYINT NOT NULL, number INT NOT NULL, user_id INT NOT NULL, total DECIMAL(7,2) NOT NULL,
      PRIMARY KEY (shop, number), FOREIGN KEY (user_id) REFERENCES users (id))
  - CREATE TABLE order_lines (
      shop TINYINT NOT NULL, number INT NOT NULL, line TINYINT NOT NULL, quantity SMALLINT NOT NULL,
      PRIMARY KEY (shop, number, line),
      FOREIGN KEY (shop, number) REFERENCES orders (shop, number) ON DELETE CASCADE ON UPDATE CASCADE)
  - CREATE TABLE follows (
      a INT NOT NULL, b INT NOT NULL, PRIMARY KEY (a, b),
      FOREIGN KEY (a) REFERENCES users (id) ON DELETE CASCADE, FOREIGN KEY (b) REFERENCES users (id) ON DELETE CASCADE)
  - CREATE TABLE visits (id INT AUTO_INCREMENT PRIMARY KEY, user_id INT NOT NULL, page VARCHAR(10) NOT NULL,
      FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE)
  - INSERT INTO countries VALUES ('de', 'Germany'), ('fr', 'France'), ('jp', 'Japan')
  - INSERT INTO users VALUES (1, 'de', NULL, 'zoe@example.com', 0), (2, NULL, 1, 'al@example.com', 5)
  - generate:
      transactions: 80
      sessions: 6
      rollbacks: 25%
      mix:
        - [{insert: users, rows: 1..3}, {insert: visits, rows: 0..3}, {update: users, set: [karma], pick: latest}]
        - [{insert: visits, rows: 2}, {update: visits, set: [user_id]}, {delete: visits}]
  - generate:
      transactions: 120
      sessions: 5
      rollbacks: 10%
      values: {orders.shop: {range: 1..3}, order_lines.line: {range: 1..20}}
      mix:
        - {weight: 4, each: [{insert: orders}, {insert: order_lines, rows: 1..5}]}
        - {weight: 2, each: [{insert: users}, {insert: profiles}, {insert: follows, rows: 2}]}
        - {weight: 1, each: [{update: orders, set: [number]}, {update: users, set: [email, country]}]}
        - {weight: 1, each: [{delete: orders, pick: sequential}, {delete: users, rows: 2}]}
  - CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, user_id INT, karma INT)
  - CREATE TABLE totals (id INT PRIMARY KEY, changes INT NOT NULL)
  - INSERT INTO totals VALUES (1, 0)
  - CREATE TRIGGER noted AFTER UPDATE ON users FOR EACH ROW BEGIN
      INSERT INTO audit (user_id, karma) VALUES (NEW.id, NEW.karma); UPDATE totals SET changes = changes + 1; END
  - generate: {transactions: 20, sessions: 3, each: [{insert: visits}, {update: users, rows: 2}]}
  - DROP TRIGGER noted
