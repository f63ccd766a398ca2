# Views, routines and events as DDL text only: the server rebuilds the head of each CREATE, adding a DEFINER,
# and bodies hold semicolons and statements that were never run.
# A consumer must not take the statements in a routine's body for changes.
setup:
  - CREATE TABLE parcel (id INT PRIMARY KEY, town VARCHAR(20), grams INT)
  - CREATE DATABASE reports
steps:
  - CREATE VIEW heavy AS SELECT id, town FROM parcel WHERE grams > 2000
  - create or replace view heavy (parcel_id, place) as select id,  town from parcel where grams > 5000 with check option
  - CREATE ALGORITHM = MERGE DEFINER = 'root'@'localhost' SQL SECURITY INVOKER VIEW reports.towns AS SELECT town AS name FROM test.parcel
  - ALTER VIEW heavy AS SELECT id, grams FROM parcel
  - CREATE OR REPLACE VIEW `light` AS SELECT * FROM parcel WHERE grams < 100
  - INSERT INTO parcel VALUES (1, 'Elmby', 2500)
  - |
    CREATE PROCEDURE reweigh(IN which INT, IN g INT)
    BEGIN
      UPDATE parcel SET grams = g WHERE id = which;
      DELETE FROM parcel WHERE grams = 0; -- nothing to carry
    END
  - create procedure reports.count_parcels (out n int) comment 'for the desk' reads sql data sql security invoker select count(*) into n from test.parcel
  - ALTER PROCEDURE reweigh COMMENT 'after the scales were checked'
  - CREATE FUNCTION postage(g INT) RETURNS DECIMAL(6,2) DETERMINISTIC RETURN 1.50 + g / 1000
  - |
    CREATE DEFINER = CURRENT_USER FUNCTION `band` (g INT) RETURNS INT NO SQL DETERMINISTIC
    BEGIN
      IF g > 2000 THEN RETURN 2; END IF;
      RETURN 1;
    END
  - CREATE FUNCTION label(t VARCHAR(20)) RETURNS VARCHAR(24) DETERMINISTIC RETURN CONCAT('to ', t)
  - ALTER FUNCTION postage SQL SECURITY INVOKER
  - CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01 03:00:00' DISABLE DO DELETE FROM parcel WHERE grams IS NULL
  - |
    create event if not exists reports.close_year on schedule at '2037-12-31 23:00:00' on completion preserve disable
    do begin delete from test.parcel; insert into test.parcel values (0, 'none', 0); end
  - ALTER EVENT sweep COMMENT 'nightly'
  - ALTER EVENT sweep RENAME TO tidy
  - UPDATE parcel SET grams = 90 WHERE id = 1
  - DROP VIEW heavy, reports.towns
  - drop view if exists light
  - DROP VIEW IF EXISTS never_made
  - DROP PROCEDURE reweigh
  - DROP PROCEDURE IF EXISTS reports.count_parcels
  - DROP PROCEDURE IF EXISTS never_made
  - DROP FUNCTION postage
  - DROP FUNCTION IF EXISTS `band`
  - DROP FUNCTION IF EXISTS never_made
  - DROP EVENT tidy
  - DROP EVENT IF EXISTS reports.close_year
  - DROP EVENT IF EXISTS never_made
  - DELETE FROM parcel
