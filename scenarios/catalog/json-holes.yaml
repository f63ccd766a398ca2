# MySQL 8 changes a JSON value in place when the new part fits, and logs the whole value with the dead
# bytes still in it.
# A consumer must find the parts of a JSON value by their offsets, not one after another.
# Versions: MySQL 8.0.2+
setup:
  - CREATE TABLE parcel (id INT PRIMARY KEY, doc JSON)
steps:
  - |
    INSERT INTO parcel VALUES (1, '{"bay": "north-entrance", "tags": ["fragile", "cold", 70000], "route": "coastal"}')
  - UPDATE parcel SET doc = JSON_SET(doc, '$.bay', 'east') WHERE id = 1
  - UPDATE parcel SET doc = JSON_REMOVE(doc, '$.tags[0]') WHERE id = 1
  - UPDATE parcel SET doc = JSON_REPLACE(doc, '$.bay', 'east-gate') WHERE id = 1
  - DELETE FROM parcel WHERE id = 1
