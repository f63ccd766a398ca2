-- A script is a scenario too. This one is also the schema that shop-orders.yaml includes.
CREATE TABLE products (
  id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(40) NOT NULL,
  in_stock INT NOT NULL
);
CREATE TABLE orders (
  id INT AUTO_INCREMENT PRIMARY KEY,
  product INT NOT NULL,
  placed DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
  FOREIGN KEY (product) REFERENCES products (id)
);

DELIMITER $$
CREATE TRIGGER take_from_stock AFTER INSERT ON orders FOR EACH ROW
BEGIN
  UPDATE products SET in_stock = in_stock - 1 WHERE id = NEW.product;
END$$
DELIMITER ;

INSERT INTO products (name, in_stock) VALUES ('kettle', 5), ('teapot', 2);
