# A BINARY(n) value is logged without its trailing zero bytes, a VARBINARY value with them.
# A consumer must pad a BINARY(n) value with zero bytes again, or its key matches no row.
setup:
  - CREATE TABLE token (id BINARY(8) PRIMARY KEY, same VARBINARY(8), uses INT NOT NULL)
steps:
  - |
    INSERT INTO token VALUES (x'0000000000000000', x'0000000000000000', 0), (x'a1b2c3d4e5f60700', x'a1b2c3d4e5f60700', 0),
      (x'b100c20000000000', x'b100c20000000000', 0), (x'c1c2c3c4c5c62020', x'c1c2c3c4c5c62020', 0)
  - UPDATE token SET uses = uses + 1 WHERE id = x'a1b2c3d4e5f60700'
  - DELETE FROM token WHERE id = x'b100c20000000000'
  - ALTER TABLE token MODIFY id VARBINARY(12) NOT NULL
  - UPDATE token SET uses = uses + 1 WHERE id = x'a1b2c3d4e5f60700'
