# The server could not log a change. It says so and starts a new file; a replica stops here.
# A consumer must stop at an Incident event: changes are missing.
steps:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - INSERT INTO t VALUES (1)
  - incident: The content of the statement cache is corrupted
  - INSERT INTO t VALUES (3)
