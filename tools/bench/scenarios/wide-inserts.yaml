# Inserts by four sessions into many short columns, whose text is far longer than their bytes.
steps:
  - CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, reference CHAR(16) NOT NULL UNIQUE,
      customer_id INT NOT NULL, status ENUM('new','paid','shipped','returned') NOT NULL, quantity SMALLINT NOT NULL,
      unit_price DECIMAL(8,2) NOT NULL, total DECIMAL(18,4), weight FLOAT, latitude DOUBLE,
      flags SET('gift','rush','fragile'), ship_date DATE, created_at DATETIME(6) NOT NULL, updated_at TIMESTAMP NULL,
      attributes JSON, comment VARCHAR(100))
  - generate:
      size: 200MB
      sessions: 4
      each: [{insert: orders, rows: 200}]
