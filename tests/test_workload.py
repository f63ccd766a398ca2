"""The `generate` step: that its histories are valid, that it does as it is told, and its errors."""

import re
import zlib
from collections import Counter

import pytest
import yaml
from harness import ROOT, SCENARIOS, build, contents, json_lines, mkbinlog

WORKLOADS = [*sorted((ROOT / "tests" / "workloads").glob("*.yaml")), SCENARIOS / "order-entry.yaml"]
TABLE = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT NOT NULL, c VARCHAR(40) NOT NULL)"


def run(folder, steps, *args, setup=(), status=0):
    """Build steps, in which a mapping with `each` or `mix` is a workload."""

    def spell(items):
        return [{"generate": i} if isinstance(i, dict) and i.keys() & {"each", "mix"} else i for i in items]

    scenario = yaml.safe_dump({"setup": spell(setup), "steps": spell(steps)}, sort_keys=False, width=10**6)
    result = build(folder, scenario, "--expect", "--verify", *args, status=status)
    if status == 0:
        result.changes = json_lines(result.out / "changes.jsonl")
        result.table = lambda name: json_lines(result.out / "tables" / f"test.{name}.jsonl")
    return result


def fill(rows, table="t", **more):
    return {"transactions": 1, "each": [{"insert": table, "rows": rows}], **more}


def column(folder, definition, request=None, rows=400):
    """The values that a column of this definition gets."""
    workload = fill(rows, **({"values": {"t.c": request}} if request else {}))
    result = run(folder, [f"CREATE TABLE t (id INT PRIMARY KEY, c {definition})", workload])
    return [row["c"] for row in result.table("t")]


def replay(changes, table, key):
    """A table's rows after the changes, each of which must start from the row's last state."""
    rows = {}
    for change in (change for change in changes if change["table"] == table):
        if change["op"] != "insert":
            assert rows.pop(change["before"][key]) == change["before"]
        if change["op"] != "delete":
            assert change["after"][key] not in rows
            assert change["after"] != change.get("before")
            rows[change["after"][key]] = change["after"]
    return [rows[key] for key in sorted(rows)]


@pytest.mark.parametrize("scenario", WORKLOADS, ids=lambda path: path.stem)
@pytest.mark.parametrize("version", ["5.7.20", "8.4.2", "9.6.0", "10.11.19-MariaDB"])
def test_every_version_verifies(tmp_path, scenario, version):
    build(tmp_path, scenario, "--verify", "--set", f"version={version}")


@pytest.mark.parametrize(
    "setting",
    ["binlog_checksum=CRC32", "binlog_row_image=MINIMAL", "binlog_transaction_compression=ON"],
)
def test_threads_change_no_byte(tmp_path, setting):
    scenario = yaml.safe_load((SCENARIOS / "bench-mixed.yaml").read_text())
    for step in scenario["setup"][2:]:
        step["generate"]["each"][0]["rows"] = 500
    scenario["steps"][0]["generate"] |= {"transactions": 600, "rollbacks": "5%"}
    scenario["steps"].append({"generate": fill(3000, "customers")})
    options = ["--verify", "--expect", "--set", setting, "--set", "max_binlog_size=512K"]
    outputs = [
        contents(
            build(tmp_path / str(threads), yaml.safe_dump(scenario, width=10**6), *options, "--threads", threads).out
        )
        for threads in (1, 2, 5)
    ]
    assert "mysql-bin.000002" in outputs[0]
    assert outputs[0] == outputs[1] == outputs[2]


def test_the_seed_changes_the_values(tmp_path):
    tables = [run(tmp_path, [TABLE, fill(5)], "--seed", seed).table("t") for seed in (1, 1, 2)]
    assert tables[0] == tables[1] != tables[2]


@pytest.mark.parametrize("pick", ["uniform", "zipf", "latest", "sequential"])
@pytest.mark.parametrize("extra", ["", ", g INT AS (k + 1)"], ids=["generated", "stored"])
def test_before_images_are_last_states(tmp_path, pick, extra):
    workload = {
        "transactions": 150,
        "sessions": 7,
        "rollbacks": "20%",
        "mix": [
            [{"insert": "t", "rows": "0..20"}, {"update": "t", "rows": "1..4", "set": "k", "pick": pick}],
            [{"update": "t", "rows": 3, "pick": pick}, {"delete": "t", "rows": "1..18", "pick": pick}],
        ],
    }
    sql = "INSERT INTO t (k, c) VALUES (1, 'sql'); UPDATE t SET k = 0 WHERE id % 3 = 0; DELETE FROM t WHERE id % 7 = 0"
    result = run(tmp_path, [TABLE[:-1] + extra + ")", workload, sql, workload])
    assert replay(result.changes, "t", "id") == result.table("t")


def test_children_commit_after_their_parents(tmp_path):
    child = "CREATE TABLE u (id INT PRIMARY KEY, t_id INT NOT NULL, FOREIGN KEY (t_id) REFERENCES t (id))"
    mix = [[{"insert": "t"}, {"update": "t"}], [{"insert": "u", "rows": 3}, {"update": "u", "set": "t_id"}]]
    result = run(tmp_path, [TABLE, child, {"transactions": 300, "sessions": 9, "rollbacks": 0.4, "mix": mix}])
    parents = set()
    for change in result.changes:
        if change["table"] == "t":
            parents.add(change["after"]["id"])
        else:
            assert change["after"]["t_id"] in parents
    assert len({row["t_id"] for row in result.table("u")}) > 50


def test_cascades_reach_rows_that_others_are_changing(tmp_path):
    child = "CREATE TABLE {} (id INT KEY, up INT NOT NULL, FOREIGN KEY (up) REFERENCES {} (id) ON DELETE CASCADE)"
    setup = [TABLE, child.format("u", "t"), child.format("v", "u"), fill(60), fill(200, "u"), "DELETE FROM u LIMIT 1"]
    setup += ["INSERT INTO u VALUES (1, 1)"]
    mix = [[{"insert": "v", "rows": 5}], [{"delete": "v"}], [{"update": "u", "set": "up"}], [{"delete": "t"}]]
    workload = {"transactions": 120, "sessions": 8, "rollbacks": 0.3, "mix": mix}
    result = run(tmp_path, [workload], "--set", "version=9.6.0", setup=setup)
    assert replay(result.changes, "v", "id") == result.table("v")
    assert {row["up"] for row in result.table("v")} <= {row["id"] for row in result.table("u")}


def literal(value):
    return "NULL" if value is None else f"'{value}'"


def as_sql(change):
    where = f"WHERE id = {literal(change['before']['id'])}" if change["op"] != "insert" else ""
    if change["op"] == "insert":
        return f"INSERT INTO t VALUES ({', '.join(map(literal, change['after'].values()))})"
    if change["op"] == "update":
        return f"UPDATE t SET k = {change['after']['k']} {where}"
    return f"DELETE FROM t {where}"


@pytest.mark.parametrize(
    "definition",
    [
        "(id INT PRIMARY KEY, k INT NOT NULL, c CHAR(9))",
        "(id VARCHAR(20) PRIMARY KEY, k INT NOT NULL, u INT UNIQUE, d DATETIME NOT NULL, m DECIMAL(9,2), "
        "ts TIMESTAMP(3) NOT NULL DEFAULT NOW(3) ON UPDATE NOW(3))",
        "(id INT PRIMARY KEY, k INT NOT NULL, c TEXT) ENGINE=MyISAM",
        "(id INT PRIMARY KEY, k INT NOT NULL, c TEXT) PARTITION BY HASH(id) PARTITIONS 3",
    ],
    ids=["plain", "mixed", "MyISAM", "partitions"],
)
@pytest.mark.parametrize(
    "setting",
    [
        "version=8.4.2",
        "version=5.7.20",
        "binlog_row_image=MINIMAL",
        "binlog_row_image=NOBLOB",
        "binlog_transaction_compression=ON",
        "auto_increment_increment=3",
    ],
)
def test_logs_what_the_same_sql_would(tmp_path, definition, setting):
    """SQL's path is the one that recordings of real servers vouch for."""
    setup, start = [f"CREATE TABLE t {definition}"], 1_800_000_000
    mix = [
        [{"insert": "t"}, {"insert": "t"}],
        [{"update": "t", "set": "k"}, {"insert": "t"}],
        [{"insert": "t"}, {"delete": "t"}],
    ]
    first = {"generate": {"transactions": 1, "rate": "1/4s", "each": [{"insert": "t"}]}, "at": start}
    second = {"generate": {"transactions": 40, "rate": "1/3s", "mix": mix}, "at": start + 10}
    generated = run(
        tmp_path / "generated", [first, second, {"at": start + 999, "sql": "COMMIT"}], "--set", setting, setup=setup
    )

    steps = [{"at": start, "sql": as_sql(generated.changes[0])}]
    for one, two in zip(generated.changes[1::2], generated.changes[2::2], strict=True):
        script = [(0, "BEGIN"), (0, as_sql(one)), (1, as_sql(two)), (2, "COMMIT")]
        steps += [{"at": one["ts"] + later, "sql": sql} for later, sql in script]
    written = run(tmp_path / "written", [*steps, {"at": start + 999, "sql": "COMMIT"}], "--set", setting, setup=setup)
    ours, theirs = contents(generated.out), contents(written.out)
    if "MyISAM" in definition:
        # Generated rows refill no holes, so the final rows have another order: see docs/fidelity.md.
        for files in ours, theirs:
            files["tables/test.t.jsonl"] = sorted(files["tables/test.t.jsonl"].splitlines())
            del files[".mkbinlog"]  # it holds that file's hash
    assert ours == theirs, mkbinlog("diff", generated.out, written.out, status=1).stdout


@pytest.mark.parametrize("table", [TABLE, TABLE + " ENGINE=MyISAM", TABLE.replace("VARCHAR(40)", "TEXT")])
@pytest.mark.parametrize(
    "settings",
    [
        ["version=8.4.2"],
        ["version=5.7.20"],
        ["version=10.11.19-MariaDB", "binlog_annotate_row_events=OFF", "log_bin_compress=ON"],
        ["binlog_transaction_compression=ON"],
        ["max_binlog_size=4096", "binlog_row_event_max_size=256"],
    ],
    ids=" ".join,
)
def test_repeated_inserts_log_what_the_same_sql_would(tmp_path, table, settings):
    """Those in one second share their opening events."""
    start, options = 1_800_000_000, [word for setting in settings for word in ("--set", setting)]
    last = {"at": start + 999, "sql": "INSERT INTO t VALUES (NULL, 1, '')"}
    workload = {"transactions": 60, "rate": "4/s", "each": [{"insert": "t", "rows": 3}]}
    generated = run(tmp_path / "generated", [{"generate": workload, "at": start}, last], *options, setup=[table])

    rows = [as_sql(change).removeprefix("INSERT INTO t VALUES ") for change in generated.changes]
    steps = [{"at": start + i / 4, "sql": "INSERT INTO t VALUES " + ", ".join(rows[3 * i :][:3])} for i in range(60)]
    written = run(tmp_path / "written", [*steps, last], *options, setup=[table])
    assert contents(generated.out) == contents(written.out)


@pytest.mark.parametrize("version", ["8.4.2", "10.11.19-MariaDB"])
def test_two_engines_log_what_the_same_sql_would(tmp_path, version):
    start, setup = 1_800_000_000, [TABLE, TABLE.replace(" t ", " m ") + " ENGINE=MyISAM"]
    setting = "binlog_annotate_row_events=OFF" if "Maria" in version else "binlog_transaction_compression=ON"
    options = ["--set", f"version={version}", "--set", setting]
    last = {"at": start + 999, "sql": "COMMIT"}
    workload = {"transactions": 1, "rate": "1/3s", "each": [{"insert": "m"}, {"insert": "t"}]}
    generated = run(tmp_path / "generated", [{"generate": workload, "at": start}, last], *options, setup=setup)

    plain, transactional = map(as_sql, generated.changes)
    script = [(0, "BEGIN"), (0, plain.replace(" t ", " m ")), (1, transactional), (2, "COMMIT")]
    steps = [{"at": start + later, "sql": sql} for later, sql in script]
    written = run(tmp_path / "written", [*steps, last], *options, setup=setup)
    assert contents(generated.out) == contents(written.out)


def test_a_repeated_insert_whose_xid_wraps_ends_in_a_whole_query(tmp_path):
    pinned = {"sql": "INSERT INTO t VALUES (1, 1, '')", "pin": {"xid": 2**64 - 2}}
    result = run(tmp_path, [pinned, {"transactions": 3, "each": [{"insert": "t"}]}], setup=[TABLE])
    text = mkbinlog("dump", "-f", "mysqlbinlog", result.out).stdout
    assert text.count("Xid = ") == 3
    assert len(set(re.findall(r"thread_id=(\d+)", text))) == 1


def test_sessions_overlap_at_the_rate(tmp_path):
    workload = {"transactions": 600, "sessions": 8, "rate": "10/s", "rollbacks": "25%", "each": [{"insert": "t"}]}
    changes = run(tmp_path, [workload], setup=[TABLE]).changes
    ids, times = [change["after"]["id"] for change in changes], [change["ts"] for change in changes]
    assert len({change["gtid"] for change in changes}) == 600
    assert ids != sorted(ids)
    assert 750 < max(ids) < 850
    assert max(times) - min(times) == pytest.approx(max(ids) / 10, abs=2)


def test_size_ends_the_workload(tmp_path):
    out = run(tmp_path, [{"size": "300KiB", "sessions": 3, "each": [{"insert": "t"}]}], setup=[TABLE]).out
    assert 300 * 1024 <= (out / "mysql-bin.000001").stat().st_size < 302 * 1024


def test_mix_follows_its_weights(tmp_path):
    mix = [
        {"weight": 9, "each": [{"insert": "t"}]},
        {"weight": 1, "each": [{"update": "t"}]},
        {"weight": 0, "each": [{"delete": "t"}]},
    ]
    operations = Counter(change["op"] for change in run(tmp_path, [TABLE, {"transactions": 1000, "mix": mix}]).changes)
    assert operations.keys() == {"insert", "update"}
    assert 70 < operations["update"] < 130


def picked(folder, pick, operation="update", transactions=2000):
    workload = {"transactions": transactions, "each": [{operation: "t", "pick": pick}]}
    return [change["before"]["id"] for change in run(folder, [workload], setup=[TABLE, fill(100)]).changes]


def test_picks(tmp_path):
    assert max(Counter(picked(tmp_path, "uniform")).values()) < 40
    for pick, first, second in ("zipf", 1, 2), ("latest", 100, 99):
        counts = Counter(picked(tmp_path, pick))
        assert counts[first] == pytest.approx(2000 / 5.187, rel=0.15)
        assert counts[second] == pytest.approx(1000 / 5.187, rel=0.2)
    assert picked(tmp_path, "sequential", transactions=200) == [*range(1, 101)] * 2
    assert picked(tmp_path, "sequential", "delete", transactions=100) == [*range(1, 101)]


def test_sessions_take_turns_on_few_rows(tmp_path):
    other = "CREATE TABLE u (id INT PRIMARY KEY, flag BOOLEAN NOT NULL); INSERT INTO u VALUES (1, 0)"
    mix = [[{"update": "t"}, {"update": "u"}], [{"update": "u"}, {"update": "t"}]]
    result = run(tmp_path, [TABLE, other, fill(1), {"transactions": 200, "sessions": 5, "mix": mix}])
    assert Counter(change["table"] for change in result.changes) == {"t": 201, "u": 201}
    assert replay(result.changes, "u", "id") == [{"id": 1, "flag": 0}]


def test_rows_of_an_open_transaction_are_left_alone(tmp_path):
    held = {"session": "a", "sql": "BEGIN; DELETE FROM t WHERE id <= 5"}
    workload = {"transactions": 50, "each": [{"update": "t", "pick": "zipf"}, {"insert": "t"}]}
    result = run(tmp_path, [TABLE, fill(10), held, workload, {"session": "a", "sql": "ROLLBACK"}])
    assert min(change["before"]["id"] for change in result.changes if change["op"] == "update") == 6
    assert replay(result.changes, "t", "id") == result.table("t")


def test_sql_meets_generated_keys(tmp_path):
    table = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE)"
    steps = [table, fill(1000, values={"t.u": {"sequence": 5001, "nulls": 0}})]
    steps += [{"sql": f"INSERT INTO t VALUES {row}", "fails": 1062} for row in ("(500, 1)", "(2000, 5500)")]
    steps += ["DELETE FROM t WHERE u = 5500; INSERT INTO t VALUES (500, 5500)", fill(1)]
    assert [row["id"] for row in run(tmp_path, steps).table("t")] == [*range(1, 1002)]


@pytest.mark.parametrize(
    ("columns", "count"),
    [
        ("a TINYINT PRIMARY KEY", 127),
        ("a CHAR(1) PRIMARY KEY", 36),
        ("a ENUM('x', 'y', 'z'), b BIT(2), PRIMARY KEY (a, b)", 12),
        ("a TINYINT AUTO_INCREMENT PRIMARY KEY", 127),
        ("a INT PRIMARY KEY, FOREIGN KEY (a) REFERENCES t (id)", 50),
        (
            "a INT, b INT, PRIMARY KEY (a, b), FOREIGN KEY (a) REFERENCES t (id), FOREIGN KEY (b) REFERENCES t (id)",
            2500,
        ),
    ],
)
def test_a_key_is_used_up_before_it_runs_out(tmp_path, columns, count):
    steps = [TABLE, fill(50), f"CREATE TABLE u ({columns})", fill(count - 5, "u"), fill(5, "u")]
    assert len(run(tmp_path, steps).table("u")) == count
    assert "has run out of" in run(tmp_path, [*steps, fill(1, "u")], status=1).stderr


def test_a_small_key_takes_freed_values_again(tmp_path):
    queue = {"transactions": 500, "each": [{"insert": "u"}, {"delete": "u"}]}
    assert len(run(tmp_path, ["CREATE TABLE u (a TINYINT PRIMARY KEY)", fill(100, "u"), queue]).table("u")) == 100


def test_sql_goes_on_from_ids_that_were_asked_for(tmp_path):
    steps = [TABLE, fill(2, values={"t.id": {"sequence": 70}}), "INSERT INTO t (k, c) VALUES (1, '')", fill(1)]
    assert [row["id"] for row in run(tmp_path, steps).table("t")] == [70, 71, 72, 73]


def test_inserts_pass_ids_that_updates_have_taken(tmp_path):
    workload = {"transactions": 20, "each": [{"update": "t", "set": "id"}, {"insert": "t"}]}
    result = run(tmp_path, [TABLE, fill(3), workload], "--set", "version=5.7.20")
    assert len(replay(result.changes, "t", "id")) == 23


def test_usual_values(tmp_path):
    values = column(tmp_path, "VARCHAR(30)", rows=4000)
    assert values.count(None) == pytest.approx(200, rel=0.25)
    assert {len(value) for value in values if value is not None} == set(range(15, 31))
    lengths = [len(value) for value in column(tmp_path, "TEXT NOT NULL", rows=4000)]
    assert (min(lengths), max(lengths)) == (64, 256)


@pytest.mark.parametrize(
    ("definition", "request_", "expected"),
    [
        ("INT NOT NULL", {"range": "-2..1"}, {-2, -1, 0, 1}),
        ("INT NOT NULL", {"range": "-3..-2"}, {-3, -2}),
        ("BIGINT UNSIGNED NOT NULL", {"range": [2**64 - 2, 2**64 - 1]}, {str(2**64 - 2), str(2**64 - 1)}),
        ("DECIMAL(4,1) NOT NULL", {"range": "-0.1..0.1"}, {"-0.1", "0.0", "0.1"}),
        ("DATE NOT NULL", {"range": "2024-02-28..2024-03-01"}, {"2024-02-28", "2024-02-29", "2024-03-01"}),
        ("TIME NOT NULL", {"range": "-00:00:01..00:00:00"}, {"-00:00:01", "00:00:00"}),
        ("VARCHAR(5) CHARSET latin1", ["é", "null", None], {"é", "null", None}),
        ("BOOLEAN NOT NULL", [True], {1}),
        ("CHAR(3) CHARSET utf16 NOT NULL", {"pattern": "\\##é"}, {f"#{digit}é" for digit in range(10)}),
        ("INT", {"nulls": "100%"}, {None}),
        ("TINYINT NOT NULL", "edge", {-128, -1, 0, 1, 127}),
        ("TINYINT UNSIGNED NOT NULL", "edge", {0, 1, 128, 255}),
        ("DECIMAL(3,1) NOT NULL", "edge", {"-99.9", "-0.1", "0.0", "0.1", "99.9"}),
        ("INT NOT NULL CHECK (c > -2 AND c < 0)", None, {-1}),
        ("CHAR(3) NOT NULL CHECK (c IN ('on', 'off'))", None, {"on", "off"}),
        ("TINYINT NOT NULL CHECK (c % 50 = 0)", None, {50, 100}),
    ],
)
def test_values(tmp_path, definition, request_, expected):
    assert set(column(tmp_path, definition, request_)) == expected


def test_sequences_weights_and_text(tmp_path):
    assert column(tmp_path, "INT NOT NULL", {"sequence": "5..7"}, rows=7) == [5, 6, 7, 5, 6, 7, 5]
    assert column(tmp_path, "CHAR(1) NOT NULL", {"choice": {"a": 9, "b": 1}}).count("b") == pytest.approx(40, rel=0.4)
    mails = column(tmp_path, "VARCHAR(20) NOT NULL UNIQUE", {"pattern": "?##@example.com"})
    assert len(set(mails)) == 400 and all(re.fullmatch(r"[a-z]\d\d@example\.com", mail) for mail in mails)
    text = "".join(column(tmp_path, "TEXT NOT NULL", {"text": True, "length": 500})).encode()
    assert len(text) == 400 * 500
    assert 2.3 < len(text) / len(zlib.compress(text)) < 3.6


@pytest.mark.parametrize(
    ("workload", "place", "message"),
    [
        ("each: [{insert: t}]", "{each", "either 'transactions' or 'size'"),
        ("transactions: 1, each: [{insert: tt}]", "tt", "did you mean 't'"),
        ("transactions: 1, each: [{insert: t, row: 2}]", "row", "did you mean 'rows'"),
        ("transactions: 1, each: [{insert: t, rows: 5..1}]", "5..1", "ends before it starts"),
        ("transactions: 1, each: [{insert: t, pick: zipf}]", "zipf", "only for an update or a delete"),
        ("transactions: 1, each: [{update: t, set: [kk]}]", "kk", "did you mean 'k'"),
        ("transactions: 1, each: [{update: t}]", "t}", "has no row to update"),
        ("transactions: 1, each: [{insert: u}]", "u}", "has no row for 'u' to refer to"),
        ("transactions: 1, each: [{insert: odd}]", "odd", "none of 1000 rows"),
        ("transactions: 1, rollbacks: 100%, each: [{insert: t}]", "100%", "at most 99%"),
        ("transactions: 1, rate: fast, each: [{insert: t}]", "fast", "transactions a second"),
        ("transactions: 1, each: [{insert: t}], values: {k: edge}", "k:", "as 'table.k'"),
        ("transactions: 1, each: [{insert: t}], values: {t.k: [1, x]}", "x]", "x"),
        ("transactions: 1, each: [{insert: t}], values: {t.k: text}", "t.k", "is for strings"),
        ("transactions: 1, each: [{insert: t}], values: {t.c: {length: 41}}", "t.c", "at most 40"),
        ("transactions: 1, each: [{insert: t}], values: {t.k: {nulls: 5%}}", "t.k", "NOT NULL"),
        ("transactions: 1, each: [{insert: u}], values: {u.id: edge}", "u.id", "from the parent"),
    ],
)
def test_errors_have_their_place(tmp_path, workload, place, message):
    line = f"  - generate: {{{workload}}}"
    tables = f"{TABLE}; CREATE TABLE u (id INT NOT NULL, FOREIGN KEY (id) REFERENCES t (id))"
    odd = "CREATE TABLE odd (a INT NOT NULL CHECK (a + 1 = 0))"
    error = build(tmp_path, f"steps:\n  - {tables}; {odd}\n{line}\n", status=1).stderr
    assert f"scenario.yaml:3:{line.index(place, 12) + 1}: " in error
    assert message in error


@pytest.mark.parametrize(
    ("before", "message"),
    [
        ("BEGIN", "is in a transaction"),
        ("SET binlog_format = STATEMENT", "only as rows"),
        ("SET GTID_NEXT = '3e11fa47-71ca-11e1-9e33-c80aa9429562:9'", "GTID_NEXT"),
    ],
)
def test_refuses_a_session_that_is_not_ready(tmp_path, before, message):
    assert message in run(tmp_path, [TABLE, before, fill(1)], status=1).stderr


@pytest.mark.parametrize("pick", ["uniform", "zipf", "latest", "sequential"])
@pytest.mark.parametrize("sessions", [1, 4])
def test_long_statements_commit_among_a_workloads_transactions(tmp_path, pick, sessions):
    each = [{"insert": "t", "rows": 2}, {"update": "t", "rows": 3, "pick": pick}, {"delete": "t", "pick": pick}]
    steps = [
        fill(60),
        {"session": "a", "takes": "4s", "sql": "DELETE FROM t WHERE id BETWEEN 10 AND 19"},
        {"session": "b", "takes": "4s", "sql": "UPDATE t SET c = 'slow' WHERE id BETWEEN 30 AND 39"},
        {"session": "c", "takes": "4s", "sql": "INSERT INTO t (k, c) VALUES (1, 'late'), (2, 'late')"},
        {"transactions": 200, "rate": "50/s", "sessions": sessions, "each": each},
    ]
    result = run(tmp_path, steps, setup=[TABLE])
    assert replay(result.changes, "t", "id") == result.table("t")
    written = [(change.get("after") or {}).get("c") for change in result.changes]
    assert 60 + 6 * 50 < written.index("slow") < written.index("late") < len(written) - 6 * 25


def test_no_other_statement_runs_during_a_workload(tmp_path):
    steps = [{"session": "a", "takes": "2s", "sql": "CREATE TABLE u (n INT)"}, fill(1, transactions=9, rate="1/s")]
    assert "before or after" in run(tmp_path, steps, setup=[TABLE], status=1).stderr
