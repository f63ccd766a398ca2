# Virtual and stored generated columns in row images.
# A consumer must expect generated columns in row images, and not write them downstream.
steps:
  - |
    CREATE TABLE boxes (id INT PRIMARY KEY, w INT, h INT,
      area INT AS (w * h) VIRTUAL,
      rim BIGINT GENERATED ALWAYS AS (2 * (w + h)) STORED,
      label VARCHAR(30) AS (CONCAT(w, 'x', h)),
      half DECIMAL(8,2) AS (area / 2) STORED)
  - INSERT INTO boxes (id, w, h) VALUES (1, 3, 5), (2, NULL, 4)
  - INSERT INTO boxes VALUES (3, 7, 7, DEFAULT, DEFAULT, DEFAULT, DEFAULT)
  - UPDATE boxes SET w = 10 WHERE id = 2
  - UPDATE boxes SET h = h + 1 WHERE area > 40
  - ALTER TABLE boxes ADD COLUMN square TINYINT AS (w = h) STORED AFTER h
  - REPLACE INTO boxes (id, w, h) VALUES (1, 6, 6)
  - INSERT INTO boxes (id, w, h) VALUES (2, 0, 0) ON DUPLICATE KEY UPDATE h = 9
  - DELETE FROM boxes WHERE id = 3
  - ALTER TABLE boxes DROP COLUMN label
  - DELETE FROM boxes
