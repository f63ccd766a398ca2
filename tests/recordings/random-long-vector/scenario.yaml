# A vector that is too long leaves its column as it was, or empty.
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, v VECTOR(2), n INT)
steps:
  - INSERT IGNORE INTO t VALUES (1, STRING_TO_VECTOR('[1,2,3]'), 0), (2, STRING_TO_VECTOR('[1,2]'), 0)
  - UPDATE IGNORE t SET v = STRING_TO_VECTOR('[4,5,6]'), n = 1
