# One transaction carries the file past 4 GiB, where the 32-bit positions in event headers wrap.
# A consumer must count positions itself, in 64 bits.
# Large: 4.3 GB
setup:
  - CREATE TABLE photos (id INT PRIMARY KEY, image MEDIUMBLOB NOT NULL)
steps:
  - generate:
      transactions: 1
      each: [{insert: photos, rows: 4300}]
      values: {photos.image: {length: 1000000}}
