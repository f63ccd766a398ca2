# Aria tables take rows as MyISAM tables do.
steps:
  - CREATE TABLE visit (id INT AUTO_INCREMENT PRIMARY KEY, who VARCHAR(20), b TEXT) ENGINE=Aria PAGE_CHECKSUM=1 TRANSACTIONAL=1
  - LOCK TABLES visit WRITE
  - ALTER TABLE visit DISABLE KEYS
  - INSERT INTO visit VALUES (5, 'e', NULL), (2, NULL, 'b')
  - ALTER TABLE visit ENABLE KEYS
  - UNLOCK TABLES
  - INSERT INTO visit (who) VALUES ('j'), ('k')
  - BEGIN
  - INSERT INTO visit (who) VALUES ('m')
  - ROLLBACK
  - DROP TABLE visit
