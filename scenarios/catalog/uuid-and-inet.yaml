# MariaDB's UUID, INET6 and INET4 are logged as fixed binary strings.
# A consumer must pad UUID and INET values, which are logged as BINARY.
# Versions: MariaDB 10.10+
server:
  version: 10.11.19-MariaDB
  binlog_row_metadata: FULL
setup:
  - CREATE TABLE hosts (id INT PRIMARY KEY, u UUID, a6 INET6, a4 INET4, label VARCHAR(10))
steps:
  - INSERT INTO hosts VALUES (1, '01234567-89ab-1def-8123-456789abcdef', '2001:db8::1', '192.0.2.1', 'v1')
  - INSERT INTO hosts VALUES (2, 'A1B2C3D4E5F64A7B9C8D0E1F2A3B4C00', '2001:db8:aa00::', '198.51.100.0', 'zeros')
  - INSERT INTO hosts VALUES (3, '00000000-0000-0000-0000-000000000000', '::', '0.0.0.0', 'nil'), (4, NULL, '::ffff:203.0.113.9', NULL, 'mapped')
  - INSERT INTO hosts VALUES (5, x'0190aabbccdd7eef8011223344556677', x'20010db8000100020003000400050006', x'cb007101', 'hex')
  - UPDATE hosts SET a6 = '2001:DB8:0:0:1:0:0:ffff' WHERE u = '01234567-89ab-1def-8123-456789abcdef'
  - fails: 1292
    sql: INSERT INTO hosts (id, u) VALUES (6, 'not a uuid')
  - CREATE TABLE tokens (u UUID PRIMARY KEY, origin INET6 NOT NULL DEFAULT '2001:db8::2')
  - INSERT INTO tokens (u) VALUES ('11111111-2222-4333-8444-555555555555')
  - DELETE FROM hosts WHERE id > 1
