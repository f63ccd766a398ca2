# VECTOR columns: little-endian floats, and the dimension in the table map's optional metadata.
# A consumer must know the VECTOR type, and its field in the table map.
# Versions: MySQL 9.0+
server:
  version: 9.6.0
  binlog_row_metadata: FULL
setup:
  - CREATE TABLE embeddings (id INT PRIMARY KEY, v3 VECTOR(3), label VARCHAR(10), v VECTOR, v300 VECTOR(300), one VECTOR(1) NOT NULL)
steps:
  - CREATE TABLE wide (id INT PRIMARY KEY, v VECTOR(16383), origin POINT)
  - INSERT INTO embeddings VALUES (1, STRING_TO_VECTOR('[1, -2.5, 0.1]'), 'full', STRING_TO_VECTOR('[1e10,0]'), NULL, STRING_TO_VECTOR('[0]'))
  - INSERT INTO embeddings (id, v3, v300, one) VALUES (2, STRING_TO_VECTOR('[7]'), STRING_TO_VECTOR(CONCAT('[', REPEAT('0.25,', 299), '4]')), x'0000803f')
  - UPDATE embeddings SET v = v3, v3 = STRING_TO_VECTOR('[3, 2, 1]') WHERE id = 1
  - INSERT INTO wide VALUES (1, STRING_TO_VECTOR('[-1.5e-3, 8]'), NULL)
  - DELETE FROM embeddings WHERE id = 2
