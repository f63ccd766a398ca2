# Which row events REPLACE, INSERT IGNORE and ON DUPLICATE KEY UPDATE give.
# A consumer must follow one statement through inserts, updates and deletes.
setup:
  - CREATE TABLE one_key (id INT PRIMARY KEY, n INT)
  - CREATE TABLE two_keys (id INT PRIMARY KEY, code CHAR(2), n INT, UNIQUE KEY (code))
  - |
    CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY, word VARCHAR(8) NOT NULL UNIQUE, hits INT NOT NULL DEFAULT 1,
      seen TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP)
  - INSERT INTO one_key VALUES (1, 10), (2, 20)
  - INSERT INTO two_keys VALUES (1, 'a', 10), (2, 'b', 20), (3, 'c', 30), (4, NULL, 40)
steps:
  # A clash on the last unique key is an update; a clash on an earlier one is a delete and another try.
  - REPLACE INTO one_key VALUES (1, 11)
  - REPLACE INTO one_key VALUES (1, 11)
  - REPLACE one_key VALUES (3, 30), (2, 21), (4, 40), (4, 41)
  - REPLACE INTO two_keys VALUES (1, 'a', 11)
  - REPLACE INTO two_keys SET id = 9, code = 'b', n = 21
  - REPLACE INTO two_keys VALUES (1, 'c', 31)
  - REPLACE INTO two_keys VALUES (5, NULL, 50)
  - INSERT IGNORE INTO two_keys VALUES (1, 'x', 0), (6, 'f', 60), (7, 'F', 0), (8, 'h', 80)
  - INSERT IGNORE INTO one_key VALUES (1, 0)
  - INSERT INTO one_key VALUES (1, 5) ON DUPLICATE KEY UPDATE n = n + VALUES(n)
  - INSERT INTO one_key VALUES (1, 5) ON DUPLICATE KEY UPDATE n = n
  - INSERT INTO one_key VALUES (7, 1), (7, 2), (2, 3), (8, 4) ON DUPLICATE KEY UPDATE n = n * 10 + VALUES(n)
  - INSERT INTO two_keys VALUES (6, 'h', 0) ON DUPLICATE KEY UPDATE n = -1, id = id + 100
  - fails: 1062
    sql: INSERT INTO two_keys VALUES (8, 'z', 0) ON DUPLICATE KEY UPDATE code = 'f'
  - INSERT INTO counted (word) VALUES ('fig'), ('yam')
  - INSERT INTO counted (word) VALUES ('fig') ON DUPLICATE KEY UPDATE hits = hits + 1
  - INSERT IGNORE INTO counted (word) VALUES ('yam')
  - INSERT INTO counted (word) VALUES ('yam'), ('nut'), ('oat') ON DUPLICATE KEY UPDATE hits = hits + 1
  - REPLACE INTO counted (word) VALUES ('fig')
