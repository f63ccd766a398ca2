"""The steps `rows`, `table` and `raw`."""

import events as e
import pytest
from harness import SCENARIOS, build, contents

SETUP = """
server: {version: %s}
setup:
  - |
    CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(5) NOT NULL DEFAULT 'none', at TIMESTAMP(3) NULL,
      price DECIMAL(6,2), kind ENUM('a', 'b'), bytes BLOB, twice INT AS (price * 2) STORED)
  - CREATE TABLE keyless (a INT, b TEXT) ENGINE=MyISAM
  - INSERT INTO keyless VALUES (1, 'x'), (1, 'x')
steps:
"""
SAME = [
    (
        "INSERT INTO t (id, name, at, price, kind, bytes) VALUES (5, 'é', '2024-02-29 01:02:03.5', -1.5, 'b', X'00ff')",
        "rows: {insert: t, values: [{id: 5, name: é, at: 2024-02-29 01:02:03.5, 4: -1.5, kind: b, bytes: x'00ff'}]}",
    ),
    ("{session: a, sql: BEGIN}",) * 2,
    (
        "{session: a, pin: {xid: 77}, sql: INSERT INTO t (price) VALUES (NULL)}",
        "{session: a, pin: {xid: 77}, rows: {insert: t, values: [{4: null}]}}",
    ),
    (
        "UPDATE t SET name = 'new' WHERE id = 5",
        "rows: {update: test.t, values: [{before: {id: 5}, after: {name: new}}]}",
    ),
    ("{session: a, sql: COMMIT}",) * 2,
    ("DELETE FROM keyless LIMIT 1", "rows: {delete: keyless, values: [[1, x]]}"),
    ("DELETE FROM t WHERE id = 6", "rows: {delete: t, values: [{name: none}]}"),
    ("DELETE FROM t; DELETE FROM keyless",) * 2,
]


@pytest.mark.parametrize("server", ["5.7", "8.4", "9.6", "10.11-MariaDB, binlog_annotate_row_events: OFF"])
def test_rows_give_the_log_and_the_tables_that_sql_does(server, tmp_path):
    by_sql, by_rows = (
        contents(
            build(tmp_path / str(n), SETUP % server + "".join(f"  - {pair[n]}\n" for pair in SAME), "--verify").out
        )
        for n in (0, 1)
    )
    assert by_sql == by_rows


def test_a_described_table_is_logged_as_a_created_one(tmp_path):
    columns = {
        "a": "bigint unsigned not null",
        "b": "char(70)",
        "c": "varbinary(300)",
        "d": "set('x','y''z')",
        "e": "json",
        "f": "point",
        "g": "bit(9)",
        "h": "time(2)",
        "i": "text collate latin1_bin",
    }
    row = """[18446744073709551615, é, x'00', "y'z", '{"k": [1]}', POINT(1 2), 300, "-01:02:03.45", é]"""
    ddl = ", ".join(f"{name} {kind}" for name, kind in columns.items())
    listed = ", ".join(f'{name}: "{kind}"' for name, kind in columns.items())
    tables = [f"CREATE TABLE t ({ddl}, PRIMARY KEY (a))", f"table: {{name: t, columns: [{listed}], primary_key: [a]}}"]
    scenario = (
        "server: {binlog_row_metadata: FULL}\nsetup:\n- %s\nsteps:\n- {pin: {xid: 1}, rows: {insert: t, values: [%s]}}"
    )
    created, described = (build(tmp_path / str(n), scenario % (tables[n], row), "--verify").out for n in (0, 1))
    assert contents(created) == contents(described)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("rows: {insert: u, values: [[1]]}", "test.u"),
        ("rows: {insert: t, values: [[1]]}", "a list of 7 values"),
        ("rows: {insert: t, values: [{nmae: a}]}", "name"),
        ("rows: {insert: t, values: [{name: too long}]}", "(column 'name')"),
        ("rows: {insert: t, values: [{name: null}]}", "NOT NULL"),
        ("rows: {insert: t, values: [{id: 1}, {id: 1}]}", "key 'PRIMARY'"),
        ("rows: {delete: t, values: [{id: 1}]}", "no row of 't'"),
        ("rows: {update: t, values: [{id: 1}]}", "unknown key 'id'"),
        ("rows: {insert: t}", "'values'"),
        ("table: {name: t, columns: [int]}", "exists"),
        ("table: {name: u, columns: [varchr(5)]}", "varchar"),
        ("table: {name: u, columns: [decimal(8,2)]}", "in quotes"),
        ("raw: {type: 256}", "0 to 255"),
        ("raw: {type: 1, body: x'0'}", "pairs of hex digits"),
        ("UPDATE t JOIN keyless SET a = id", "'rows: {insert: t"),
    ],
)
def test_a_wrong_step_is_refused_with_its_place(step, message, tmp_path):
    stderr = build(tmp_path, SETUP % "8.4" + f"  - {step}", status=1).stderr
    assert "scenario.yaml:10:" in stderr
    assert message in stderr


def test_a_row_that_another_session_holds_is_refused(tmp_path):
    steps = "  - {session: a, sql: BEGIN; INSERT INTO t (id) VALUES (1)}\n  - rows: {delete: t, values: [{id: 1}]}"
    assert "session 'a'" in build(tmp_path, SETUP % "8.4" + steps, status=1).stderr


def test_a_raw_event_gets_its_place(tmp_path):
    events = e.events(build(tmp_path, SCENARIOS / "rare" / "raw-event.yaml").out / "mysql-bin.000001")
    before, raw = events[3:5]
    assert (raw.type, raw.flags, raw.body, raw.end) == (28, 0x80, b"\xc0\xff\xee", before.end + 26)
