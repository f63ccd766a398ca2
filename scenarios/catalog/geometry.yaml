# Every geometry column type, stored as an SRID followed by little-endian WKB.
# A consumer must take the SRID off the front of the WKB.
setup:
  - CREATE TABLE shapes (id INT PRIMARY KEY, g GEOMETRY, label VARCHAR(10))
  - CREATE TABLE typed (id INT PRIMARY KEY, p POINT NOT NULL, l LINESTRING, a POLYGON, mp MULTIPOINT, ml MULTILINESTRING, ma MULTIPOLYGON, c GEOMETRYCOLLECTION)
steps:
  - INSERT INTO shapes VALUES (1, ST_GeomFromText('POINT(1 2)'), 'point'), (2, ST_GeomFromText('point( -0.5   1e3 )', 3857), 'srid'), (3, NULL, 'none')
  - INSERT INTO shapes VALUES (4, ST_GeomFromText('GEOMETRYCOLLECTION()'), 'empty')
  # MySQL 8.0 and later read SRID 4326 as latitude first and store longitude first.
  - INSERT INTO shapes VALUES (5, ST_GeomFromText('POINT(10.5 20.25)', 4326), 'globe')
  - INSERT INTO shapes VALUES (6, x'000000000101000000000000000000f03f0000000000000840', 'raw')
  - |
    INSERT INTO typed VALUES (1, ST_GeomFromText('POINT(0 0)'), ST_GeomFromText('LINESTRING(0 0, 1.5 1, 2 -4)'),
      ST_GeomFromText('POLYGON((0 0, 9 0, 9 9, 0 9, 0 0), (2 2, 2 3, 3 3, 2 2))'), ST_GeomFromText('MULTIPOINT(1 1, 2 2)'),
      ST_GeomFromText('MULTILINESTRING((0 0, 1 1), (5 5, 6 6, 7 5))'),
      ST_GeomFromText('MULTIPOLYGON(((0 0, 1 0, 1 1, 0 0)), ((4 4, 5 4, 5 5, 4 4)))'),
      ST_GeomFromText('GEOMETRYCOLLECTION(POINT(3 4), LINESTRING(0 1, 1 0))'))
  - UPDATE shapes SET g = ST_GeomFromText('LINESTRING(1 2, 3 4)') WHERE id IN (1, 3)
  - DELETE FROM typed
