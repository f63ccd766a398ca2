# After a restart one table id names another table, so a cache of table maps must be emptied.
# A consumer must never use a table map from an earlier file.
setup:
  - CREATE TABLE invoices (id INT PRIMARY KEY, total DECIMAL(8,2))
  - CREATE TABLE visits (page VARCHAR(40), seen DATETIME)
steps:
  - INSERT INTO invoices VALUES (1, 19.99)
  - restart: shutdown
  - INSERT INTO visits VALUES ('/home', NOW())
