# An Ignorable event (type 28), which no statement causes. Its flag 0x80 says that a reader may skip it.
# A consumer must pass over an event that it does not know, if that is flagged as ignorable.
# Versions: MySQL
steps:
  - CREATE TABLE t (id INT PRIMARY KEY)
  - raw: {type: 28, flags: 0x80, body: x'c0ffee'}
  - INSERT INTO t VALUES (1)
