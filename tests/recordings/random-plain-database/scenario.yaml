# log_bin_compress leaves CREATE DATABASE as it is.
server:
  version: "10.11.19-MariaDB"
  binlog_row_event_max_size: "512"
  explicit_defaults_for_timestamp: "ON"
  log_bin_compress: "ON"
  log_bin_compress_min_len: "10"
start: 2024-06-30 23:59:45.654321
end: open
steps:
  - "CREATE DATABASE IF NOT EXISTS test"
