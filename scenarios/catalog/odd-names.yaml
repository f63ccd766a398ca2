# Non-ASCII, quoted and reserved names, and what is kept of comments and white space in logged statements.
# A consumer must parse DDL with comments and quoted names.
database: café
steps:
  - CREATE TABLE 仓库 (编号 INT PRIMARY KEY, `prix €` DECIMAL(5,2), `select` VARCHAR(5))
  - INSERT INTO 仓库 (编号, `prix €`, `SELECT`) VALUES (1, 2.5, 'x')
  - CREATE DATABASE `my-db.2`
  - CREATE TABLE `my-db.2`.`odd ``name``` (`a b` INT, 1st INT, `status` INT, date DATE, text TEXT)
  - INSERT INTO `my-db.2` . `odd ``name``` SET `a b` = 1, 1st = 2, status = 3
  - CREATE TABLE Mixed (n INT)
  - CREATE TABLE mixed (n BIGINT)
  - INSERT INTO Mixed VALUES (1)
  - UPDATE café.Mixed SET Mixed.N = 2
  - INSERT INTO mixed VALUES (3)
  - CREATE TABLE long_name_long_name_long_name_long_name_long_name_long_name_abcd (n INT)
  - INSERT INTO long_name_long_name_long_name_long_name_long_name_long_name_abcd VALUES (1)
  - |
    /* leading */ CREATE TABLE commented ( -- to the line's end
      a INT, # also to the line's end
      /*!99999 never INT, */
      /*!40000 b INT, */
      c INT
      ) /* trailing */  ;
  - INSERT /* inside */ INTO commented VALUES (1, 2, 3) -- done
  - SET sql_mode = 'ANSI_QUOTES'
  - CREATE TABLE "double ""quoted""" ("key" INT)
  - INSERT INTO "double ""quoted""" ("key") VALUES (1)
  - DROP TABLE "double ""quoted""", mixed
  - SET sql_mode = DEFAULT
  - DROP TABLE 仓库, `my-db.2`.`odd ``name```
