# Order entry in the shape of TPC-C: its tables and the writes of its three changing transactions.
# It is not that benchmark: keys are surrogates, and amounts are drawn, not added up.
setup:
  - CREATE TABLE warehouse (
      id SMALLINT NOT NULL AUTO_INCREMENT PRIMARY KEY, name VARCHAR(10) NOT NULL,
      city VARCHAR(20) NOT NULL, tax DECIMAL(4,4) NOT NULL, ytd DECIMAL(12,2) NOT NULL)
  - CREATE TABLE district (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, warehouse_id SMALLINT NOT NULL,
      name VARCHAR(10) NOT NULL, tax DECIMAL(4,4) NOT NULL, ytd DECIMAL(12,2) NOT NULL,
      next_order INT NOT NULL,
      FOREIGN KEY (warehouse_id) REFERENCES warehouse (id))
  - CREATE TABLE customer (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, district_id INT NOT NULL,
      first_name VARCHAR(16) NOT NULL, last_name VARCHAR(16) NOT NULL, phone CHAR(16) NOT NULL,
      since DATETIME NOT NULL, credit CHAR(2) NOT NULL, balance DECIMAL(12,2) NOT NULL,
      payments SMALLINT NOT NULL, deliveries SMALLINT NOT NULL, data VARCHAR(500) NOT NULL,
      FOREIGN KEY (district_id) REFERENCES district (id))
  - CREATE TABLE item (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, name VARCHAR(24) NOT NULL,
      price DECIMAL(5,2) NOT NULL, data VARCHAR(50) NOT NULL)
  - CREATE TABLE stock (
      id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, warehouse_id SMALLINT NOT NULL, item_id INT NOT NULL,
      quantity SMALLINT NOT NULL CHECK (quantity BETWEEN 10 AND 100), ytd INT NOT NULL,
      data VARCHAR(50) NOT NULL,
      FOREIGN KEY (warehouse_id) REFERENCES warehouse (id), FOREIGN KEY (item_id) REFERENCES item (id))
  - CREATE TABLE orders (
      id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, customer_id INT NOT NULL,
      entered DATETIME NOT NULL, carrier TINYINT, all_local BOOLEAN NOT NULL,
      FOREIGN KEY (customer_id) REFERENCES customer (id))
  - CREATE TABLE new_order (
      id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, order_id BIGINT NOT NULL,
      FOREIGN KEY (order_id) REFERENCES orders (id))
  - CREATE TABLE order_line (
      id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, order_id BIGINT NOT NULL, item_id INT NOT NULL,
      quantity TINYINT NOT NULL, amount DECIMAL(6,2) NOT NULL, delivered DATETIME, info CHAR(24) NOT NULL,
      FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (item_id) REFERENCES item (id))
  - CREATE TABLE history (
      customer_id INT NOT NULL, paid DATETIME NOT NULL, amount DECIMAL(6,2) NOT NULL,
      data VARCHAR(24) NOT NULL,
      FOREIGN KEY (customer_id) REFERENCES customer (id))
  - generate:
      transactions: 1
      each:
        - {insert: warehouse, rows: 4}
        - {insert: district, rows: 40}
        - {insert: customer, rows: 3000}
        - {insert: item, rows: 1000}
        - {insert: stock, rows: 4000}
      values:
        customer.phone: {pattern: "+## ### ### ####"}
        customer.credit: {choice: {GC: 9, BC: 1}}
        customer.data: text
steps:
  - generate:
      transactions: 500
      sessions: 10
      rollbacks: 1%
      rate: 50/s
      values:
        orders.carrier: {range: 1..10}
        order_line.quantity: {range: 1..10}
        history.amount: {range: 1.00..5000.00}
      mix:
        - weight: 45 # a new order
          each:
            - {update: district, set: [next_order]}
            - {insert: orders}
            - {insert: new_order}
            - {update: stock, rows: 5..15, set: [quantity, ytd], pick: zipf}
            - {insert: order_line, rows: 5..15}
        - weight: 43 # a payment
          each:
            - {update: warehouse, set: [ytd]}
            - {update: district, set: [ytd]}
            - {update: customer, set: [balance, payments], pick: zipf}
            - {insert: history}
        - weight: 4 # a delivery of the ten oldest orders
          each:
            - {delete: new_order, rows: 10, pick: sequential}
            - {update: orders, rows: 10, set: [carrier], pick: sequential}
            - {update: order_line, rows: 100, set: [delivered], pick: sequential}
            - {update: customer, rows: 10, set: [balance, deliveries]}
