# One transaction of 5 GB.
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL)
steps:
  - generate: {transactions: 1, each: [{insert: t, rows: 35000000}]}
