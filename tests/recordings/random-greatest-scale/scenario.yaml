# 5.7 stores GREATEST as text with the widest scale of its arguments.
server:
  version: "5.7.20"
start: 2024-01-01 00:00:00
end: open
setup:
  - "CREATE TABLE t (id INT PRIMARY KEY, n INT, d DATETIME DEFAULT '2020-01-01', ts TIMESTAMP NULL DEFAULT '2020-01-01', tn TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP, dt DATE, s VARCHAR(60), j JSON, g POINT, x DECIMAL(8,3), lt LONGTEXT COLLATE utf8mb4_bin, l VARCHAR(9) CHARSET latin1)"
  - sql: |-
      INSERT INTO t (id,n,d,ts,tn,dt,s,j,x,lt,l) VALUES (1,1,'2021-01-01','2021-01-01','2021-01-01','2021-01-01','7up','{"a":"a"}',0,'[1]','a'),(2,2,'2022-01-01','2022-01-01','2022-01-01','2022-01-01','x','{"a":1}',1,'x','b')
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
  - "UPDATE t SET s = GREATEST(n, 1.50)"
