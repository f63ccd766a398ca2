# Changes to a MyISAM table end with COMMIT instead of an xid, are logged at once, and survive a
# rollback or a failed statement. With GTIDs they may come before a transaction's InnoDB changes.
# A consumer must end a transaction at a COMMIT query as well as at an Xid.
setup:
  - CREATE TABLE inno (id INT PRIMARY KEY, name VARCHAR(32)) ENGINE=InnoDB
steps:
  - CREATE TABLE isam (id INT PRIMARY KEY, name CHAR(8)) ENGINE=MyISAM
  - INSERT INTO isam VALUES (1, 'aa'), (2, 'bb')
  - UPDATE isam SET name = 'cc' WHERE id = 2
  - {sql: "INSERT INTO isam VALUES (3, 'stays'), (1, 'dup')", fails: 1062}
  - BEGIN
  - INSERT INTO isam VALUES (4, 'at once')
  - INSERT INTO inno VALUES (1, 'at commit')
  - COMMIT
  - BEGIN
  - DELETE FROM isam WHERE id = 3
  - INSERT INTO inno VALUES (2, 'rolled back')
  - ROLLBACK
  - DROP TABLE isam
