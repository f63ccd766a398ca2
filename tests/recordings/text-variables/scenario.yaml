# User_var events come in the order in which names are resolved, or from 8.0.22 read. MIXED distrusts some variables.
server:
  binlog_format: STATEMENT
setup:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a VARCHAR(30), b VARCHAR(30))
steps:
  - SET @I = 5, @u = 18446744073709551615, @r = 1.5e0, @s = 'é', @n = NULL, @x = x'41', @l = _latin1'a'
  - INSERT INTO t (a, b) VALUES (@i, @u), (@r, @S), (@n, @unset), (@x, @l), (@i, LAST_INSERT_ID())
  - SET @i = 3
  - UPDATE t SET a = @s, b = @r WHERE id > @i
  - UPDATE t SET a = @l WHERE b = @s
  - DELETE FROM t WHERE id = @i
  - UPDATE t SET a = @s WHERE id = 100
  - INSERT INTO t (id, a) VALUES (1, @s), (2, @l) ON DUPLICATE KEY UPDATE b = @r
  - INSERT INTO t (a, b) SELECT @s, @r FROM t WHERE id < @i
  - INSERT INTO t (a, b) VALUES (IF(1, @s, @l), @@sql_mode = '')
  - INSERT INTO t (a, b) VALUES (@@time_zone, @@last_insert_id)
  - SET binlog_format = MIXED
  - INSERT INTO t (a, b) VALUES (@s, @@auto_increment_offset)
  - INSERT INTO t (a) VALUES (@@server_id)
  - INSERT INTO t (a) VALUES (CURRENT_USER())
  - UPDATE t SET a = DATABASE() WHERE id = 1
