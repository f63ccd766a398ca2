# A statement that fires triggers maps all its tables first, then interleaves their rows events; only the last
# one ends the statement. CREATE TRIGGER is logged with a DEFINER clause that nobody typed.
# A consumer must keep several table maps for one statement, and not run triggers again.
setup:
  - CREATE TABLE sale (id INT PRIMARY KEY, item INT NOT NULL, qty INT NOT NULL, price DECIMAL(6,2), total DECIMAL(8,2))
  - CREATE TABLE stock (item INT PRIMARY KEY, on_hand INT UNSIGNED NOT NULL)
  - CREATE TABLE audit (n INT AUTO_INCREMENT PRIMARY KEY, what VARCHAR(24), ref INT)
  - INSERT INTO stock VALUES (1, 50), (2, 20), (3, 4)
steps:
  - CREATE TRIGGER sale_total BEFORE INSERT ON sale FOR EACH ROW SET NEW.total = NEW.qty * NEW.price
  - INSERT INTO sale (id, item, qty, price) VALUES (1, 1, 2, 1.25), (2, 2, 1, NULL)
  - |
    create trigger `sale_added` after insert on `sale`
      for each row insert into audit (what, ref) values ('added', new.id)
  - INSERT INTO sale (id, item, qty, price) VALUES (3, 1, 1, 4.00)
  - INSERT INTO sale (id, item, qty, price) VALUES (4, 2, 3, 0.50), (5, 3, 1, 9.99), (6, 9, 1, 2.00)
  - CREATE DEFINER = 'root'@'localhost' TRIGGER test.sale_retotal BEFORE UPDATE ON test.sale FOR EACH ROW SET NEW.total = NEW.qty * NEW.price, NEW.item = OLD.item
  - |
    CREATE TRIGGER sale_changed AFTER UPDATE ON sale FOR EACH ROW
    BEGIN
      UPDATE stock SET on_hand = on_hand + OLD.qty - NEW.qty WHERE item = NEW.item;
      INSERT INTO audit (what, ref) VALUES (CONCAT('qty ', OLD.qty, ' to ', NEW.qty), NEW.id);
    END
  - CREATE DEFINER=CURRENT_USER TRIGGER sale_removed AFTER DELETE ON sale FOR EACH ROW UPDATE stock SET on_hand = on_hand + OLD.qty WHERE item = OLD.item
  - UPDATE sale SET qty = qty + 1 WHERE id <= 2
  - UPDATE sale SET price = 3.00, item = 2 WHERE id = 3
  - UPDATE sale SET qty = 1 WHERE id = 5
  - UPDATE sale SET qty = 0 WHERE id = 99
  - fails: 1690
    sql: UPDATE sale SET qty = 9 WHERE id = 5
  - BEGIN
  - INSERT INTO sale (id, item, qty, price) VALUES (7, 3, 2, 1.10)
  - DELETE FROM sale WHERE id IN (4, 5)
  - DELETE FROM sale WHERE id = 6
  - COMMIT
  - INSERT INTO sale (id, item, qty, price) VALUES (7, 3, 1, 1.10), (8, 1, 1, 6.00) ON DUPLICATE KEY UPDATE qty = qty + VALUES(qty)
  - REPLACE INTO sale (id, item, qty, price) VALUES (8, 2, 2, 6.50)
  - CREATE TRIGGER stock_moved AFTER UPDATE ON stock FOR EACH ROW INSERT INTO audit (what, ref) VALUES (CONCAT('stock ', NEW.on_hand), OLD.item)
  - DELETE FROM sale WHERE id < 3
  - UPDATE sale SET qty = 5 WHERE id = 3
  - UPDATE stock SET on_hand = on_hand + 10 WHERE item < 3
  - DROP TRIGGER sale_changed
  - DROP TRIGGER IF EXISTS test.sale_added
  - DROP TRIGGER IF EXISTS never_made
  - UPDATE sale SET qty = 4 WHERE id = 7
  - DROP TRIGGER stock_moved
  - |
    CREATE TRIGGER sale_booked AFTER INSERT ON sale FOR EACH ROW BEGIN
      INSERT INTO audit (what, ref) VALUES ('booked', NEW.id);
      UPDATE stock SET on_hand = on_hand - NEW.qty WHERE item = NEW.item;
    END
  - INSERT INTO sale (id, item, qty, price) VALUES (9, 1, 1, 0.05)
  - TRUNCATE TABLE sale
  - DROP TABLE sale
