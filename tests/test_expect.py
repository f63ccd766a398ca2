"""build --expect: the changes and the final rows beside a log."""

import pytest
from harness import RECORDINGS, build, contents, json_lines, mkbinlog

CREATE = """
steps:
  - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, price DECIMAL(9,2), doc JSON, note TEXT)
  - CREATE TABLE u LIKE t
"""
FILL = "  - generate: {transactions: 4, each: [{insert: t, rows: 700}]}\n"
GENERATED = """
setup:
  - CREATE TABLE t (id BIGINT PRIMARY KEY, price DECIMAL(9,2), at DATETIME(3), doc JSON, note TEXT)
steps:
  - generate: {transactions: 2000, each: [{insert: t, rows: 3}]}
  - generate:
      transactions: 2000
      sessions: 4
      each: [{insert: t, rows: 1}, {update: t, rows: 2}, {delete: t, rows: 1}]
"""


def expect(folder, sql, *args):
    return build(folder, sql, "--expect", *args, name="script.sql").out


@pytest.mark.parametrize(
    ("column", "literal", "native", "maxwell"),
    [
        ("INT UNSIGNED", "4294967295", 4294967295, 4294967295),
        ("BIGINT", "-9223372036854775807", "-9223372036854775807", -9223372036854775807),
        ("BIT(64)", "x'ffffffffffffffff'", "18446744073709551615", 2**64 - 1),
        ("DECIMAL(4,2)", "1.5", "1.50", 1.5),
        ("FLOAT", "0.1", 0.1, 0.1),
        ("VARCHAR(9) CHARACTER SET latin1", "'é\"\\n'", 'é"\n', 'é"\n'),
        ("VARCHAR(9)", "'é\"\\n'", 'é"\n', 'é"\n'),
        ("BINARY(3)", "x'ff'", "ff0000", "/wAA"),
        ("SET('a', 'b', 'c')", "'c,a'", "a,c", ["a", "c"]),
        ("TIMESTAMP(2)", "'2024-01-01 05:00:00.5+05:00'", "2024-01-01 00:00:00.50", "2024-01-01 00:00:00.50"),
        ("JSON", "'null'", "null", None),
        ("JSON", "NULL", None, None),
        ("JSON", "'{\"a\":[1]}'", '{"a": [1]}', {"a": [1]}),
    ],
)
def test_values(tmp_path, column, literal, native, maxwell):
    sql = f"CREATE TABLE t (c {column}); INSERT INTO t VALUES ({literal});"
    for form, key, value in (("changes", "after", native), ("maxwell", "data", maxwell)):
        out = expect(tmp_path / form, sql, "--expect-format", form)
        assert [change[key] for change in json_lines(out / "changes.jsonl")] == [{"c": value}]
        assert json_lines(out / "tables/test.t.jsonl") == [{"c": value}]


def test_positions_name_events_of_the_log(tmp_path):
    out = expect(tmp_path, "CREATE TABLE t (a INT); FLUSH LOGS; INSERT INTO t VALUES (1); DELETE FROM t;")
    changes = json_lines(out / "changes.jsonl")
    assert [(c["op"], c["gtid"][-2:], c["before"], c["after"]) for c in changes] == [
        ("insert", ":2", None, {"a": 1}),
        ("delete", ":3", {"a": 1}, None),
    ]
    log = (out / changes[0]["file"]).read_bytes()
    event_types = [(log[c["resume"] + 4], log[c["pos"] + 4]) for c in changes]
    assert event_types == [(33, 30), (33, 32)]


def test_only_what_is_committed_counts(tmp_path):
    scenario = """
    setup: [CREATE TABLE t (a INT PRIMARY KEY), INSERT INTO t VALUES (1)]
    steps:
      - BEGIN; INSERT INTO t VALUES (2); SAVEPOINT s; INSERT INTO t VALUES (3); ROLLBACK TO s; COMMIT
      - BEGIN; DELETE FROM t; INSERT INTO t VALUES (4)
    end: open
    """
    out = build(tmp_path, scenario, "--expect").out
    assert [change["after"] for change in json_lines(out / "changes.jsonl")] == [{"a": 2}]
    assert json_lines(out / "tables/test.t.jsonl") == [{"a": 1}, {"a": 2}]


def test_partial_json_is_whole_only_where_the_log_has_the_old_document(tmp_path):
    pad = "x" * 50
    out = expect(
        tmp_path,
        f"""CREATE TABLE t (id INT PRIMARY KEY, doc JSON, other INT);
        INSERT INTO t VALUES (1, '[1, "{pad}"]', 0);
        SET binlog_row_value_options = PARTIAL_JSON;
        UPDATE t SET doc = JSON_SET(doc, '$[0]', 2);
        SET binlog_row_image = MINIMAL;
        UPDATE t SET doc = JSON_SET(doc, '$[0]', 3);""",
    )
    _, full, minimal = json_lines(out / "changes.jsonl")
    assert full["after"] == {"id": 1, "doc": f'[2, "{pad}"]', "other": 0}
    assert minimal["before"] == {"id": 1}
    assert minimal["after"] == {"doc": {"diffs": [{"op": "replace", "path": "$[0]", "value": "3"}]}}


def test_maxwell_marks_the_last_row_and_lists_what_changed(tmp_path):
    sql = "CREATE TABLE t (a INT PRIMARY KEY, b INT); INSERT INTO t VALUES (1, 1), (2, 2); UPDATE t SET b = 2;"
    changes = json_lines(expect(tmp_path, sql, "--expect-format", "maxwell") / "changes.jsonl")
    assert [(c["type"], c.get("commit"), c.get("old")) for c in changes] == [
        ("insert", None, None),
        ("insert", True, None),
        ("update", True, {"b": 1}),
    ]


@pytest.mark.parametrize("ending", ["", "SAVEPOINT s;", "SAVEPOINT s; INSERT INTO t VALUES ('b'); ROLLBACK TO s;"])
def test_maxwell_marks_a_last_row_that_is_far_from_the_commit(tmp_path, ending):
    large = "INSERT INTO t VALUES (REPEAT('a', 700000));"
    sql = f"CREATE TABLE t (a LONGTEXT); BEGIN; {large} {large} {ending} COMMIT;"
    changes = json_lines(expect(tmp_path, sql, "--expect-format", "maxwell") / "changes.jsonl")
    assert [change.get("commit") for change in changes] == [None, True]


def test_maxwell_marks_the_last_row_of_each_generated_transaction(tmp_path):
    scenario = CREATE + "  - generate: {transactions: 3, each: [{insert: t, rows: 1000}]}\n"
    changes = json_lines(build(tmp_path, scenario, "--expect", "--expect-format", "maxwell").out / "changes.jsonl")
    assert [number for number, change in enumerate(changes, 1) if "commit" in change] == [1000, 2000, 3000]


def test_odd_names_stay_in_the_folder_and_apart(tmp_path):
    long = "木" * 50
    out = expect(
        tmp_path,
        f"""CREATE TABLE `../../x` (a INT); CREATE TABLE `a.b` (a INT); CREATE DATABASE `test.a`;
        CREATE TABLE `test.a`.b (a INT); CREATE DATABASE `{long}`;
        CREATE TABLE `{long}`.`{long}1` (a INT); CREATE TABLE `{long}`.`{long}2` (a INT);""",
    )
    names = {path.name for path in (out / "tables").iterdir()}
    assert len(names) == 5
    assert {"test.%2E%2E%2F%2E%2E%2Fx.jsonl", "test.a%2Eb.jsonl", "test%2Ea.b.jsonl"} < names


def test_generated_changes_lead_to_the_final_rows_on_any_number_of_threads(tmp_path):
    out = build(tmp_path / "one", GENERATED, "--expect", "--threads", 1).out
    assert contents(build(tmp_path / "five", GENERATED, "--expect", "--threads", 5).out) == contents(out)
    rows = {}
    for change in json_lines(out / "changes.jsonl"):
        if change["before"]:
            assert rows.pop(change["before"]["id"]) == change["before"]
        if change["after"]:
            rows[change["after"]["id"]] = change["after"]
    assert len(rows) == 6000
    assert json_lines(out / "tables/test.t.jsonl") == sorted(rows.values(), key=lambda row: int(row["id"]))


@pytest.mark.parametrize("form", ["changes", "maxwell"])
@pytest.mark.parametrize(
    "steps",
    [
        FILL,
        FILL + "  - UPDATE t SET price = 1 WHERE id = 1500\n  - DELETE FROM t WHERE id = 2000\n",
        FILL + "  - generate: {transactions: 50, each: [{update: t}, {delete: t}]}\n",
        FILL + "  - ALTER TABLE t RENAME COLUMN note TO remark, ADD extra INT DEFAULT 7\n" + FILL,
        FILL + "  - TRUNCATE t\n  - SET sql_log_bin = 0\n" + FILL,
        FILL + "  - RENAME TABLE t TO v, u TO t, v TO u\n" + FILL,
        "  - generate: {transactions: 900, sessions: 5, each: [{insert: t, rows: 1..4}, {insert: u, rows: 2}]}\n",
    ],
    ids=["untouched", "sql", "workload", "altered", "truncated", "swapped", "interleaved"],
)
def test_final_rows_copied_on_threads_are_those_that_would_be_printed(tmp_path, steps, form):
    """With nothing logged, there is nothing to copy from."""
    options = ("--expect", "--expect-format", form, "--threads", 3)
    logged = build(tmp_path / "logged", CREATE + "  - SET sql_log_bin = 1\n" + steps, *options).out
    unlogged = build(tmp_path / "unlogged", CREATE + "  - SET sql_log_bin = 0\n" + steps, *options).out
    assert (logged / "changes.jsonl").stat().st_size > 500_000
    assert not (unlogged / "changes.jsonl").stat().st_size
    assert contents(logged / "tables") == contents(unlogged / "tables")


def test_stored_rows_stand_in_their_places_among_generated_ones(tmp_path):
    touched = [1, 400, 401, 1999, 2800]
    steps = "".join(f"  - UPDATE t SET price = -1 WHERE id = {key}\n" for key in touched)
    rows = json_lines(build(tmp_path, CREATE + FILL + steps, "--expect").out / "tables/test.t.jsonl")
    assert [row["id"] for row in rows] == list(range(1, 2801))
    assert [row["id"] for row in rows if row["price"] == "-1.00"] == touched


def test_a_small_row_may_be_followed_by_very_large_ones(tmp_path):
    scenario = """
    setup:
      - CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, note LONGTEXT NOT NULL)
      - generate: {transactions: 1, values: {t.note: {length: 1}}, each: [{insert: t}]}
      - generate: {transactions: 1, values: {t.note: {length: 500000}}, each: [{insert: t, rows: 12}]}
    steps: []
    """
    rows = json_lines(build(tmp_path, scenario, "--expect").out / "tables/test.t.jsonl")
    assert [(row["id"], len(row["note"])) for row in rows] == [(1, 1)] + [(key, 500000) for key in range(2, 14)]


@pytest.mark.parametrize(
    "case", ["type-temporal", "type-json-partial", "type-strings", "opt-row-image-minimal", "opt-compression"]
)
def test_decoding_the_log_gives_the_same_lines(tmp_path, case):
    out = build(tmp_path, RECORDINGS / case / "scenario.yaml", "--expect", "--set", "binlog_row_metadata=FULL").out
    expected = (out / "changes.jsonl").read_text()
    assert expected
    assert mkbinlog("dump", out, "--format", "changes").stdout == expected


def test_payloads_larger_than_a_block_hold_the_changes_on_any_number_of_threads(tmp_path):
    scenario = CREATE + "  - generate: {transactions: 3, each: [{insert: t, rows: 5000}]}\n"
    settings = ("--set", "binlog_transaction_compression=ON", "--set", "binlog_row_metadata=FULL")
    out = build(tmp_path / "three", scenario, *settings, "--expect", "--verify", "--threads", 3).out
    assert (out / "mysql-bin.000001").stat().st_size > 3 * 550_000
    assert mkbinlog("dump", out, "--format", "changes").stdout == (out / "changes.jsonl").read_text()
    assert contents(build(tmp_path / "one", scenario, *settings, "--expect", "--threads", 1).out) == contents(out)
