# Rows that a foreign key deletes, updates or sets to NULL are logged only from 9.6; before that they show
# only in later before-images. With foreign_key_checks off nothing cascades and the rows events say so.
# A consumer must cope with cascades that are not logged, and not repeat those that are.
setup:
  - CREATE TABLE author (id INT PRIMARY KEY, name VARCHAR(20))
  - CREATE TABLE shelf (id INT PRIMARY KEY, room CHAR(4))
  - |
    CREATE TABLE book (id INT PRIMARY KEY, author_id INT NOT NULL, shelf_id INT, title VARCHAR(20),
      CONSTRAINT book_author FOREIGN KEY (author_id) REFERENCES author (id) ON DELETE CASCADE ON UPDATE CASCADE,
      CONSTRAINT book_shelf FOREIGN KEY (shelf_id) REFERENCES shelf (id) ON DELETE SET NULL ON UPDATE SET NULL)
  - |
    CREATE TABLE chapter (book_id INT, n INT, pages SMALLINT, PRIMARY KEY (book_id, n),
      CONSTRAINT chapter_book FOREIGN KEY (book_id) REFERENCES book (id) ON DELETE CASCADE ON UPDATE CASCADE)
  - |
    CREATE TABLE prize (id INT PRIMARY KEY, author_id INT,
      CONSTRAINT awarded_to FOREIGN KEY (author_id) REFERENCES author (id) ON DELETE SET NULL ON UPDATE CASCADE)
  - CREATE TABLE reader (id INT PRIMARY KEY, name VARCHAR(20))
steps:
  - |
    CREATE TABLE loan (id INT PRIMARY KEY, reader_id INT,
      CONSTRAINT loan_reader FOREIGN KEY (reader_id) REFERENCES reader (id) ON DELETE RESTRICT)
  - INSERT INTO author VALUES (1, 'Ames'), (2, 'Brook'), (3, 'Cole'), (4, 'Dunn'), (5, 'Egan')
  - INSERT INTO shelf VALUES (1, 'hall'), (2, 'loft'), (3, 'shed')
  - INSERT INTO book VALUES (10, 1, 1, 'Tides'), (11, 1, 2, 'Moss'), (20, 2, 1, 'Flint'), (30, 3, 2, 'Reeds'), (40, 4, 3, 'Kilns')
  - INSERT INTO chapter VALUES (10, 1, 12), (10, 2, 30), (11, 1, 8), (20, 1, 22), (30, 1, 5), (40, 1, 17)
  - INSERT INTO prize VALUES (1, 1), (2, 3)
  - INSERT INTO reader VALUES (1, 'Ivo'), (2, 'Jun')
  - INSERT INTO loan VALUES (1, 1), (2, NULL)
  - fails: 1452
    sql: INSERT INTO book VALUES (50, 5, 1, 'Undone'), (51, 9, 1, 'No author')
  - fails: 1452
    sql: UPDATE loan SET reader_id = 9 WHERE id = 2
  - fails: 1451
    sql: DELETE FROM reader
  - fails: 1451
    sql: UPDATE reader SET id = 7 WHERE id = 1
  - UPDATE reader SET id = 8 WHERE id = 2
  - UPDATE author SET name = 'Amis' WHERE id = 1
  - UPDATE author SET id = 6 WHERE id = 1
  - UPDATE book SET id = 12 WHERE id = 10
  - UPDATE book SET shelf_id = 3 WHERE id = 30
  - DELETE FROM shelf WHERE id = 1
  - UPDATE shelf SET id = 4 WHERE id = 2
  - UPDATE book SET title = CONCAT(title, '!')
  - UPDATE chapter SET pages = pages + 1
  - DELETE FROM author WHERE id = 5
  - BEGIN
  - DELETE FROM author WHERE id IN (2, 6)
  - DELETE FROM loan WHERE id = 1
  - DELETE FROM reader WHERE id = 1
  - COMMIT
  - SET foreign_key_checks = 0
  - DELETE FROM author WHERE id = 3
  - UPDATE shelf SET id = 5 WHERE id = 3
  - INSERT INTO chapter VALUES (99, 1, 1)
  - SET foreign_key_checks = 1
  - DELETE FROM book WHERE id = 40
  - DELETE FROM chapter
  - DELETE FROM book
