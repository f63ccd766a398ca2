"""Who waits for whom. tests/real asks the servers, and test_locks.py asks mkbinlog."""

OLD, NEW, MARIADB = ["5.7.20"], ["8.0.33", "8.4.2", "9.6.0"], ["10.11.19-MariaDB"]
ALL, NONE = OLD + NEW + MARIADB, []

SETUP = [
    "CREATE TABLE t (id INT PRIMARY KEY, u INT UNIQUE, v INT)",
    "INSERT INTO t VALUES (10, 10, 1), (20, 20, 2), (30, 30, 3)",
    "CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
    "INSERT INTO child VALUES (1, 30)",
    "CREATE TABLE heap (v INT)",
    "INSERT INTO heap VALUES (1), (2)",
    "CREATE TABLE parts (id INT PRIMARY KEY, v INT) PARTITION BY HASH (id) PARTITIONS 2",
    "INSERT INTO parts VALUES (1, 1), (2, 2), (3, 3), (4, 4)",
]
COMMITTED = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "

# What an open transaction has run, with the error of each statement after a `!`; what another session
# then runs; and the versions on which that waits.
CASES = [
    ("UPDATE t SET v = 0 WHERE id = 20", "INSERT INTO t VALUES (15, 15, 0)", NONE),
    ("UPDATE t SET v = 0 WHERE id = 15", "INSERT INTO t VALUES (12, 12, 0)", ALL),
    ("UPDATE t SET v = 0 WHERE id = 15", "INSERT INTO t VALUES (22, 22, 0)", NONE),
    ("UPDATE t SET v = 0 WHERE id = 15", "DELETE FROM t WHERE id = 15", NONE),
    ("DELETE FROM t WHERE id = 15; INSERT INTO t VALUES (16, 16, 0)", "INSERT INTO t VALUES (18, 18, 0)", ALL),
    ("DELETE FROM t WHERE v = 99", "DELETE FROM t WHERE id = 20", ALL),
    ("DELETE FROM heap WHERE v = 99", "INSERT INTO heap VALUES (0)", ALL),
    ("DELETE FROM heap LIMIT 1", "INSERT INTO heap VALUES (0)", NONE),
    ("UPDATE t SET v = 0 WHERE id >= 20", "INSERT INTO t VALUES (15, 15, 0)", NONE),
    ("UPDATE t SET v = 0 WHERE id < 15", "DELETE FROM t WHERE id = 20", OLD + MARIADB),
    ("UPDATE t SET v = 0 WHERE id <= 20", "INSERT INTO t VALUES (25, 25, 0)", OLD + MARIADB),
    ("UPDATE t SET v = 0 WHERE id <= 30", "INSERT INTO t VALUES (35, 35, 0)", ALL),
    ("UPDATE t SET v = 0 WHERE id > 25 ORDER BY id DESC", "DELETE FROM t WHERE id = 20", ALL),
    ("UPDATE t SET v = 0 WHERE u = 20", "INSERT INTO t VALUES (40, 15, 0)", MARIADB),
    ("SELECT * FROM t WHERE id = 10 LOCK IN SHARE MODE", "INSERT INTO child VALUES (2, 10)", NONE),
    ("SELECT id FROM t WHERE u = 10 LOCK IN SHARE MODE", "UPDATE t SET v = 0 WHERE id = 10", NONE),
    ("SELECT id FROM t WHERE u = 10 LOCK IN SHARE MODE", "UPDATE t SET u = 0 WHERE id = 10", ALL),
    ("UPDATE t SET v = 0 WHERE id = 10", "INSERT IGNORE INTO t VALUES (40, 10, 0)", NONE),
    ("UPDATE t SET u = 0 WHERE id = 10", "INSERT IGNORE INTO t VALUES (40, 10, 0)", ALL),
    ("UPDATE t SET v = 0 WHERE id = 10", "REPLACE INTO t VALUES (40, 10, 0)", ALL),
    ("INSERT IGNORE INTO t VALUES (20, 0, 0)", "INSERT INTO t VALUES (15, 15, 0)", OLD),
    ("INSERT IGNORE INTO t VALUES (40, 20, 0)", "INSERT INTO t VALUES (5, 15, 0)", ALL),
    ("INSERT IGNORE INTO t VALUES (40, 20, 0)", "INSERT INTO t VALUES (50, 50, 0)", NEW),
    ("REPLACE INTO t VALUES (15, 15, 0)", "INSERT INTO t VALUES (40, 17, 0)", OLD),
    ("UPDATE t SET id = 11 WHERE id = 10", "INSERT INTO t VALUES (40, 15, 0)", ALL),
    ("INSERT INTO t VALUES (15, 15, 0), (30, 0, 0) !1062", "INSERT INTO t VALUES (16, 40, 0)", NEW),
    (
        "SELECT * FROM t; SAVEPOINT s; UPDATE t SET u = 40 WHERE id = 10; ROLLBACK TO s",
        "INSERT INTO t VALUES (5, 50, 0)",
        NEW,
    ),
    ("SELECT * FROM t; SAVEPOINT s; DELETE FROM heap; ROLLBACK TO s", "DELETE FROM heap", ALL),
    ("SAVEPOINT s; DELETE FROM heap; ROLLBACK TO s", "DELETE FROM heap", NONE),
    ("SAVEPOINT s; DELETE FROM heap; ROLLBACK TO s", "LOCK TABLES heap WRITE", OLD + MARIADB),
    ("SELECT * FROM t; SAVEPOINT s; SELECT * FROM heap; ROLLBACK TO s", "LOCK TABLES heap WRITE", MARIADB),
    ("DELETE FROM child; SAVEPOINT s; SELECT * FROM heap; ROLLBACK TO s", "LOCK TABLES heap WRITE", ALL),
    ("INSERT INTO child VALUES (2, 10)", "UPDATE t SET v = 0 WHERE id = 10", ALL),
    ("INSERT INTO child VALUES (2, 15) !1452", "INSERT INTO t VALUES (16, 16, 0)", ALL),
    ("DELETE FROM t WHERE id = 30", "INSERT INTO child VALUES (2, NULL)", ["9.6.0"]),
    ("DELETE FROM t WHERE id = 30", "DELETE FROM child WHERE id = 1", ALL),
    (COMMITTED + "UPDATE t SET v = 0 WHERE v = 2", "UPDATE t SET v = 0 WHERE id = 10", NONE),
    (COMMITTED + "UPDATE t SET v = 0 WHERE v = 2", "INSERT INTO t VALUES (15, 15, 0)", NONE),
    ("UPDATE t SET v = 2 WHERE id = 10", COMMITTED + "UPDATE t SET v = 0 WHERE v = 2", NONE),
    ("UPDATE t SET v = 2 WHERE id = 10", COMMITTED + "UPDATE t SET v = 0 WHERE v = 1", ALL),
    ("UPDATE t SET v = 2 WHERE id = 10", COMMITTED + "DELETE FROM t WHERE v = 99", ALL),
    ("UPDATE t SET v = 2 WHERE id = 10", COMMITTED + "INSERT INTO heap SELECT v FROM t", NONE),
    ("INSERT INTO t VALUES (10, NULL, 0) ON DUPLICATE KEY UPDATE v = 0", "INSERT INTO t VALUES (40, 5, 0)", OLD),
    (
        "INSERT INTO parts SELECT id + 10, v FROM parts ORDER BY id DESC LIMIT 1",
        "DELETE FROM parts WHERE id = 1",
        OLD + MARIADB,
    ),
    ("DELETE FROM t WHERE id = 15", "LOCK TABLES child READ", NEW + MARIADB),
    ("DELETE FROM parts WHERE id = 6", "INSERT INTO parts VALUES (5, 5)", NONE),
    ("DELETE FROM parts WHERE id = 2", "DELETE FROM parts WHERE id > 0 ORDER BY id LIMIT 1", ALL),
    ("DELETE FROM parts WHERE id = 3", "DELETE FROM parts WHERE id > 0 ORDER BY id LIMIT 1", NONE),
]


def statements(script):
    """Each statement of a transaction that is left open, and its error or 0."""
    start = [COMMITTED.rstrip("; ")] * script.startswith(COMMITTED) + ["BEGIN"]
    for statement in start + script.removeprefix(COMMITTED).split("; "):
        sql, _, fails = statement.partition(" !")
        yield sql, int(fails or 0)
