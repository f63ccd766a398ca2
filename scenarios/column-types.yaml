# The types that consumers most often decode wrongly, with the table map's full metadata.
server:
  binlog_row_metadata: FULL
  time_zone: "+05:30"
steps:
  - |
    CREATE TABLE kinds (
      id BIGINT UNSIGNED PRIMARY KEY,
      price DECIMAL(12,4),
      lap TIME(3),
      seen TIMESTAMP(6) NULL,
      size ENUM('small', 'large'),
      flags BIT(10),
      name VARCHAR(20) CHARACTER SET latin1,
      doc JSON,
      place POINT
    )
  - |
    INSERT INTO kinds VALUES (18446744073709551615, -0.0001, '-00:00:00.5', NOW(6), 'large',
      b'1000000001', 'Zoë', '{"tags": ["a", null], "n": 1e3}', ST_GeomFromText('POINT(1 2)'))
  - UPDATE kinds SET doc = JSON_SET(doc, '$.n', 7), price = NULL
