# SAVEPOINT is logged as a query event between row events; rolled-back rows are cut out, the savepoint stays.
# A consumer must take SAVEPOINT neither for DDL nor for the end of the transaction.
setup:
  - CREATE TABLE booking (id INT PRIMARY KEY, seat VARCHAR(8))
steps:
  - BEGIN
  - INSERT INTO booking VALUES (1, '14C')
  - SAVEPOINT level_1
  - INSERT INTO booking VALUES (2, '14D')
  - SAVEPOINT level_2
  - DELETE FROM booking WHERE id = 1
  - ROLLBACK TO SAVEPOINT level_2
  - RELEASE SAVEPOINT level_1
  - UPDATE booking SET seat = '15A' WHERE id = 2
  - COMMIT
