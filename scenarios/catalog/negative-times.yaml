# Negative TIME values with fractions: the sign covers the whole packed value, so the fraction borrows
# from the seconds.
# A consumer must keep the sign of a TIME above -1 s, and not come out one second off.
setup:
  - CREATE TABLE drift (id INT PRIMARY KEY, t0 TIME, t1 TIME(1), t2 TIME(2), t4 TIME(4), t6 TIME(6))
steps:
  - INSERT INTO drift VALUES (1, '-00:00:02', '-00:00:00.3', '-00:00:00.07', '-00:00:00.0009', '-00:00:00.000004')
  - INSERT INTO drift VALUES (2, '-27:41:09', '-27:41:09.5', '-27:41:09.99', '-27:41:09.0250', '-27:41:09.730011')
  - INSERT INTO drift VALUES (3, '-838:59:59', '-838:59:58.9', '-838:59:59', '-00:01:00', '-838:59:59')
  - UPDATE drift SET t2 = '00:00:00.07', t6 = '-00:00:01' WHERE id = 1
