SET TIMESTAMP = 1704067200;
SET NAMES utf8mb4;
-- A comment on a line of its own; with a delimiter and a ' quote.
# Another.

   CREATE TABLE a (id INT PRIMARY KEY, -- the key; it's first
  /* inside; */ note VARCHAR(40) COMMENT '-- no comment; # nor /* this */',
  # a whole line

  n/*tight*/INT /* over
  two lines */ DEFAULT 5
);
/* before */ CREATE TABLE b (id INT); -- after the delimiter
  -- indented
CREATE TABLE c (id INT) /* at the end */ ;CREATE TABLE d (`semi;colon` INT, `back\` INT); # hash
/* alone */
-- and then a line
CREATE TABLE e (id INT) /*!50100 ENGINE=InnoDB */ /*!99999 SKIPPED */ -- last
;
INSERT INTO a VALUES (1, 'it''s; \'quoted\' \\', 5--1), (2, "two
lines", 2);
CREATE TABLE crlf (
  id INT, -- a comment
  note VARCHAR(20) COMMENT 'a
b'
);
INSERT INTO crlf VALUES (1, 'c
d');
CREATE DATABASE other;
use other;
CREATE TABLE f (id INT);
USE test;
delimiter //
CREATE TRIGGER fill BEFORE INSERT ON a FOR EACH ROW
BEGIN
  -- in a body;
  SET NEW.n = 7; /* too */
END//
INSERT INTO a (id) VALUES (3); INSERT INTO a (id) VALUES (4)//
DELIMITER ;
DROP DATABASE other;
CREATE TABLE g (id INT)
