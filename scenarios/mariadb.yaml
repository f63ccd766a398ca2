# MariaDB's own events: GTIDs in two domains, Annotate_rows, and compressed rows.
# A consumer must keep a position for each GTID domain, and inflate compressed rows.
# Versions: MariaDB 10.7+
server:
  version: 10.11.19-MariaDB
  log_bin_compress: ON
steps:
  - CREATE TABLE sites (id UUID PRIMARY KEY, address INET6, about TEXT)
  - INSERT INTO sites VALUES ('123e4567-e89b-12d3-a456-426655440000', '::1', REPEAT('ab', 200))
  - SET gtid_domain_id = 7
  - DELETE FROM sites
