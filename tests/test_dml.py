"""What no recording can show of DML and transactions: refusals, their places, and timing."""

import pytest
from harness import build, dumped

SETUP = """\
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL, k INT, KEY (k))
  - INSERT INTO t VALUES (1, 1, 1), (2, 2, 2)
steps:
"""


def steps(*lines):
    return SETUP + "".join(f"  - {line}\n" for line in lines)


def on(session, sql, more=""):
    return f'{{session: {session}, sql: "{sql}"{more}}}'


def changes(built):
    return dumped(built.out, form="changes")


def new_values(built, column):
    return [list(change["after"].values())[column] for change in changes(built)]


@pytest.mark.parametrize(
    ("sql", "culprit", "cause"),
    [
        ("INSERT INTO t VALUES (3, 3, 3), (1, 0, 0)", "1, 0, 0", "Duplicate entry '1'"),
        ("INSERT INTO t VALUES (3, NULL, 3)", "NULL", "cannot be null"),
        ("INSERT INTO t VALUES (3, 3, 3), (4, 4)", "4, 4", "2 values for 3 columns"),
        ("INSERT INTO t (id, n, id) VALUES (3, 3, 3)", "id)", "specified twice"),
        ("UPDATE t SET nn = 1", "nn", "1054"),
        ("DELETE FROM tt", "tt", "1146"),
        ("ROLLBACK TO never", "never", "1305"),
        ("INSERT INTO t SELECT DISTINCT id + 2, n, k FROM t", "INSERT", "DISTINCT"),
        ("COMMIT RELEASE", "COMMIT", "RELEASE"),
    ],
)
def test_an_error_names_its_place(tmp_path, sql, culprit, cause):
    message = build(tmp_path, steps(sql), status=1).stderr
    assert f"scenario.yaml:5:{5 + sql.index(culprit)}:" in message
    assert cause in message


def test_a_statement_holds_its_locks_for_as_long_as_it_takes(tmp_path):
    scenario = steps(
        on("slow", "UPDATE t SET n = n + 1 WHERE id = 1", ", takes: 30s"),
        on("late", "UPDATE t SET n = n * 10 WHERE id = 1", ", waits: true"),
        on("free", "UPDATE t SET n = 7 WHERE id = 2"),
    )
    assert new_values(build(tmp_path, scenario, "--verify"), 1) == [7, 2, 20]


def test_a_plain_read_sees_only_its_own_open_changes(tmp_path):
    scenario = steps(
        on("a", "BEGIN; UPDATE t SET n = 50 WHERE id = 1"),
        on("b", "BEGIN; UPDATE t SET n = 7 WHERE id = 2"),
        on("b", "SELECT MIN(n), MAX(n) INTO @least, @most FROM t"),
        on("b", "INSERT INTO t VALUES (3, @least * 100 + @most, NULL); COMMIT"),
    )
    assert new_values(build(tmp_path, scenario), 1) == [7, 107]


def test_a_prepared_transaction_outlasts_a_crash(tmp_path):
    scenario = steps(
        "XA START 'x'; UPDATE t SET n = 5 WHERE id = 1; XA END 'x'; XA PREPARE 'x'",
        "restart: crash",
        "XA COMMIT 'x'",
        "UPDATE t SET n = n + 1 WHERE id = 1",
    )
    assert new_values(build(tmp_path, scenario, "--verify"), 1) == [5, 6]


@pytest.mark.parametrize(("version", "expected"), [("5.7.20", 1), ("8.4.2", 9)])
def test_only_newer_servers_keep_the_counter_over_a_restart(tmp_path, version, expected):
    scenario = steps(
        "CREATE TABLE ids (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 9",
        "restart: shutdown",
        "INSERT INTO ids VALUES ()",
    )
    assert new_values(build(tmp_path, scenario, "--set", f"version={version}"), 0) == [expected]


def test_a_trigger_that_cannot_run_is_refused_only_when_it_would_fire(tmp_path):
    trigger = "CREATE TRIGGER odd AFTER DELETE ON t FOR EACH ROW CALL audit(OLD.id)"
    build(tmp_path / "idle", steps(trigger, "UPDATE t SET n = 0"))
    message = build(tmp_path / "fired", steps(trigger, "DELETE FROM t"), status=1).stderr
    assert "scenario.yaml:6:5: the statement would run the trigger 'odd'" in message


TEXT = "SET binlog_format = STATEMENT"


@pytest.mark.parametrize(
    ("version", "lines", "cause"),
    [
        ("8.4.2", [TEXT, "SET @n = 1.5", "UPDATE t SET n = @n"], "holds a DECIMAL"),
        ("8.4.2", [TEXT, "DELETE FROM t WHERE n = 1 OR k = @n"], "must be one comparison"),
        ("10.11.19-MariaDB", [TEXT, "CREATE TABLE u AS SELECT * FROM t WHERE n = @n"], "generated ids or variables"),
        (
            "5.7.20",
            [TEXT, "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.k = @n", "UPDATE t SET n = 0"],
            "a trigger that reads a user variable",
        ),
        (
            "10.11.19-MariaDB",
            [TEXT, "CREATE TEMPORARY TABLE u (a INT)", "RENAME TABLE u TO v"],
            "RENAME TABLE of a temporary table",
        ),
        (
            "8.4.2",
            [
                "ALTER TABLE t ADD v INT AS (id * 2), ADD KEY (v)",
                "CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES t (id) ON UPDATE CASCADE)",
                "INSERT INTO u VALUES (1)",
                "UPDATE t SET id = 3 WHERE id = 1",
            ],
            "an indexed virtual column",
        ),
        (
            "9.6.0",
            [
                "ALTER TABLE t ADD UNIQUE (n)",
                "CREATE TABLE u (a INT PRIMARY KEY, FOREIGN KEY (a) REFERENCES t (n) ON DELETE CASCADE)",
                "CREATE TABLE v (a INT, FOREIGN KEY (a) REFERENCES u (a))",
                "INSERT INTO u VALUES (1)",
                "REPLACE INTO t VALUES (1, 0, 0)",
            ],
            "a cascade of REPLACE",
        ),
        (
            "10.11.19-MariaDB",
            [
                "CREATE TABLE u (a INT)",
                "CREATE TRIGGER g AFTER UPDATE ON t FOR EACH ROW INSERT INTO u VALUES (1)",
                "CREATE TRIGGER h AFTER DELETE ON t FOR EACH ROW INSERT INTO u VALUES (2)",
                "INSERT INTO u VALUES (0)",
                "LOCK TABLES t WRITE",
                "DELETE FROM t",
            ],
            "for two triggers",
        ),
    ],
)
def test_what_cannot_be_logged_faithfully_is_refused(tmp_path, version, lines, cause):
    assert cause in build(tmp_path, steps(*lines), "--set", f"version={version}", status=1).stderr


@pytest.mark.parametrize("keys", ["PRIMARY KEY (a, b), KEY (s)", "PRIMARY KEY (a DESC, b), KEY (s(1), b DESC)"])
def test_a_key_finds_the_rows_that_a_scan_finds(tmp_path, keys):
    rows = ", ".join(f"({a}, {b}, '{'aAbB'[b]}{a}', 0)" for a in range(-2, 3) for b in range(4))
    conditions = [
        "a = 1", "a = 1.5", "a = '1'", "a < 0.5", "a >= -1.5 AND a < 2", "1 > a", "a < 99999999999",
        "a IN (2, -1, 2, NULL)", "a = 1 OR a = -2", "a = 1 OR b = 2", "a IN (0, 1) AND b IN (3, 0)",
        "a = 0 AND b BETWEEN 1 AND 2", "a <=> 2 AND b > 1", "a > 1 AND a < 0", "s = 'A1'", "s = 0",
        "s >= 'b'", "s IN ('b0', 'a2') AND b < 3", "s = 'a1' COLLATE utf8mb4_bin", "s = 'far too long'",
    ]  # fmt: skip

    def changed(name, form):
        updates = [f'"UPDATE IGNORE u SET n = n + 1 WHERE {form.format(each)} ORDER BY a, b"' for each in conditions]
        table = f"CREATE TABLE u (a INT, b INT, s VARCHAR(4), n INT, {keys})"
        built = build(tmp_path / name, steps(table, f"INSERT INTO u VALUES {rows}", *updates))
        return [change["after"] for change in changes(built)]

    by_key = changed("key", "{}")
    assert len(by_key) > 100
    assert by_key == changed("scan", "({}) IS TRUE")


@pytest.mark.parametrize(
    ("version", "value", "message"),
    [
        ("8.4", "JSON_ARRAY(YEAR('2024-01-01'))", "add a CAST"),
        ("5.7", "JSON_ARRAY(_binary 'a')", "add a CAST"),
    ],
)
def test_a_value_whose_form_is_not_known_is_refused(tmp_path, version, value, message):
    scenario = steps("CREATE TABLE u (s TEXT)", f'"INSERT INTO u VALUES ({value})"')
    assert message in build(tmp_path, scenario, "--set", f"version={version}", status=1).stderr


@pytest.mark.parametrize("choice", ["", "ORDER BY id DESC", "WHERE k = 7"])
def test_rows_that_return_among_those_deleted_are_found(tmp_path, choice):
    """A scan leaps over what its transaction has deleted, until a row appears there."""
    ids = sorted(range(10, 100, 10), reverse="DESC" in choice)
    delete, between = f"DELETE FROM t {choice} LIMIT 1", (ids[1] + ids[2]) // 2
    script = steps(
        "DELETE FROM t",
        "INSERT INTO t VALUES " + ", ".join(f"({id}, 0, 7)" for id in ids),
        "BEGIN",
        *[delete] * 5,
        f"INSERT INTO t VALUES ({between}, 0, 7)",
        *[delete] * 2,
        f"INSERT INTO t VALUES ({ids[2]}, 0, 7)",
        delete,
        "SAVEPOINT s",
        *[delete] * 3,
        "ROLLBACK TO s",
        delete,
        "COMMIT",
    )
    deleted = [change["before"]["@1"] for change in changes(build(tmp_path, script)) if change["op"] == "delete"]
    assert deleted[2:] == [*ids[:5], between, ids[5], ids[2], ids[6]]
