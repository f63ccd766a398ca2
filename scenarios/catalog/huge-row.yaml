# A row of 17 MB is one event, which the replication protocol sends in two packets.
# A consumer must join packets, and have no fixed limit on the size of an event.
# Large: 17 MB
server:
  max_allowed_packet: 64M
setup:
  - CREATE TABLE uploads (id INT PRIMARY KEY, body LONGTEXT)
steps:
  - INSERT INTO uploads VALUES (1, 'before'), (2, REPEAT('0123456789', 1700000)), (3, 'after')
