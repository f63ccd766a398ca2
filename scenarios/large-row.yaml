# A row is never cut. This one is over the 8 KB limit, so it gets an event of 20,037 bytes to itself.
server:
  version: 5.7.20
steps:
  - CREATE TABLE notes (body VARCHAR(20000))
  - INSERT INTO notes VALUES ('short'), (REPEAT('a', 19999)), ('short again')
