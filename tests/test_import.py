"""import: the same bytes again, edits, filters and masking."""

import itertools
import json
import re

import events as e
import pytest
from harness import RECORDINGS, UUID, build, dumped, mkbinlog, recorded_logs
from serving import gtid_numbers, serve

SHOP = """
server: {version: %s}
steps:
  - CREATE TABLE a (id INT PRIMARY KEY, name VARCHAR(20))
  - CREATE TABLE b (id INT PRIMARY KEY)
  - INSERT INTO a VALUES (1, 'first')
  - BEGIN; INSERT INTO a VALUES (2, 'second'); INSERT INTO b VALUES (2); COMMIT
  - FLUSH LOGS
  - rows: [{insert: a, values: [[3, third]]}, {insert: b, values: [[3]]}]
  - INSERT INTO b VALUES (4)
"""
SERVERS = [
    "5.7",
    "8.4",
    "8.4, binlog_transaction_compression: ON, binlog_transaction_compression_level_zstd: 19",
    "10.11-MariaDB, log_bin_compress: ON, log_bin_compress_min_len: 10",
]


def imported(log, *options):
    return mkbinlog("import", log, "-o", "-", *options).stdout


def log_files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


def rebuilt(folder, scenario):
    out = build(folder / "again", scenario).out
    mkbinlog("verify", out)
    return out


def changes(log):
    lines = dumped(log, form="changes")
    return [(line["table"], *values(line["after"] or line["before"])) for line in lines]


def values(image):
    return image.values() if isinstance(image, dict) else image


def one_server_for_each_case():
    """Every log is in tests/real. These take turns at the servers."""
    cases = [list(found) for _, found in itertools.groupby(recorded_logs(), lambda log: log.parent)]
    return [found[index % len(found)] for index, found in enumerate(cases)]


@pytest.mark.parametrize("log", one_server_for_each_case(), ids=lambda log: str(log.relative_to(RECORDINGS)))
def test_a_recording_builds_again(log, tmp_path):
    scenario = imported(log)
    assert log_files(build(tmp_path, scenario).out).items() >= log_files(log).items()
    assert "{raw:" not in scenario or log.parent.name == "app-old-temporal"


def test_a_large_log_that_is_in_use_streams_as_it_is(tmp_path):
    steps = "end: open\nsteps:\n- CREATE TABLE t (a LONGTEXT)\n- INSERT INTO t VALUES (REPEAT('a', 1100000))"
    log = build(tmp_path, steps).out / "mysql-bin.000001"
    assert mkbinlog("build", "-", "-o", "-", input=imported(log).encode(), text=False).stdout == log.read_bytes()


@pytest.mark.parametrize("server", SERVERS)
def test_an_edited_value_and_a_deleted_transaction_leave_a_valid_log(server, tmp_path):
    log = build(tmp_path, SHOP % server).out
    scenario = imported(log)
    assert log_files(rebuilt(tmp_path, scenario)) == log_files(log)
    paragraphs = scenario.replace('"second"', '"a longer one"').split("\n\n")
    edited = "\n\n".join(each for each in paragraphs if '[1, "first"]' not in each)
    assert changes(rebuilt(tmp_path, edited)) == [
        ("a", 2, "a longer one"),
        ("b", 2),
        ("a", 3, "third"),
        ("b", 3),
        ("b", 4),
    ]


@pytest.mark.parametrize("server", SERVERS)
@pytest.mark.parametrize(
    ("table", "ids", "transactions"), [("a", [1, 2, 3], 3), ("test.b", [2, 3, 4], 3), ("c", [], 0)]
)
def test_a_table_filter_keeps_only_its_rows(server, table, ids, transactions, tmp_path):
    scenario = imported(build(tmp_path, SHOP % server).out, "--table", table)
    assert [row[:2] for row in changes(rebuilt(tmp_path, scenario))] == [(table[-1], id) for id in ids]
    assert scenario.count("{gtid:") == transactions
    assert table == "a" or "third" not in scenario


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--include-gtids", f"{UUID}:4:6"], [2, 2, 4]),
        (["--exclude-gtids", f"{UUID}:1-4"], [3, 3, 4]),
        (["--start-datetime", "2024-01-01 00:00:04", "--stop-datetime", "2024-01-01 00:00:07"], [2, 2, 3, 3]),
        (["--stop-position", "300"], [1, 2, 2, 3, 3]),
    ],
)
def test_other_filters_keep_whole_transactions(options, ids, tmp_path):
    scenario = imported(build(tmp_path, SHOP % "8.4").out, *options)
    assert [row[1] for row in changes(rebuilt(tmp_path, scenario))] == ids


def test_a_list_of_several_domains_follows_a_filter(tmp_path):
    inserts = "".join(f"- {{gtid: {domain}-1-9, sql: INSERT INTO t VALUES ({domain})}}\n" for domain in (2, 1, 5))
    scenario = f"server: {{version: 10.11-MariaDB}}\nsteps:\n- CREATE TABLE t (a INT)\n{inserts}- FLUSH LOGS"
    scenario = imported(build(tmp_path, scenario).out, "--exclude-gtids", "1-1-9")
    assert changes(rebuilt(tmp_path, scenario)) == [("t", 2), ("t", 5)]


def test_raw_events_are_counted(tmp_path):
    log = build(tmp_path, "steps: [raw: {type: 200, flags: 0x80, body: x'01'}]").out
    result = mkbinlog("import", log, "-o", "-")
    assert "with 1 raw event\n" in result.stderr
    assert not mkbinlog("import", log, "-q", "-o", "-").stderr
    assert log_files(rebuilt(tmp_path, result.stdout)) == log_files(log)


def test_names_and_the_text_of_the_index_are_kept(tmp_path):
    log = build(tmp_path, "server: {log_bin: db}\nsteps: [FLUSH LOGS]\nend: open").out
    (log / "db.index").unlink()
    (log / "all.index").write_bytes(b"/data/db.000001\r\n/data/db.000002\r\n")
    assert log_files(rebuilt(tmp_path, imported(log))) == log_files(log)


def test_a_failure_destroys_nothing(tmp_path):
    log = build(tmp_path, SHOP % "8.4").out
    before = log_files(log)
    for name in before:
        assert "is part of a log" in mkbinlog("import", log, "-o", log / name, status=2).stderr
    assert log_files(log) == before

    cut, scenario = tmp_path / "cut.000001", tmp_path / "kept.yaml"
    cut.write_bytes(before["mysql-bin.000001"][:-100])
    scenario.write_text("mine")
    good = re.search(r"last good position\D*(?:\S*\.000001\D*)?(\d+)", mkbinlog("verify", cut, status=1).stderr)[1]
    assert "--stop-position" in mkbinlog("import", cut, "-o", scenario, status=1).stderr
    assert scenario.read_text() == "mine"
    assert changes(rebuilt(tmp_path, imported(cut, "--stop-position", good))) == [("a", 1, "first")]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("file: ../escape", "with no folder"),
        ("file: a.000001", "two files called"),
        ("CREATE TABLE t (a INT)", "each step is an event"),
        ("{query: BEGIN, with: 9}", "no 'context' step"),
        ("{xid: 1, thread_id: 2}", "unknown key 'thread_id'"),
        ("rows: {insert: test.u, values: [[1]]}", "no 'table' step"),
        ("rows: {insert: test.t, values: [[128, a]]}", "128 is out of range"),
        ("rows: {insert: test.t, values: [[1, abc]]}", "takes at most 2"),
        ("rows: {insert: test.t, values: [[1, a], {1: 2}]}", "the same columns"),
    ],
)
def test_a_wrong_step_is_refused_with_its_place(step, message, tmp_path):
    start = "steps:\n- file: a.000001\n- format: 8.4.2\n- table: {name: test.t, id: 1, columns: [tinyint, char(2)]}\n- "
    stderr = build(tmp_path, start + step, status=1).stderr
    assert "scenario.yaml:5:" in stderr
    assert message in stderr


# Each marker stands in one place where data can hide.
HIDING = r"""
server: {version: %s}
steps:
  - |
    CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(200) DEFAULT 'MARKERdefault' COMMENT 'MARKERcolumn',
      b BLOB, e ENUM('MARKERenum', 'b'), s SET('MARKERset'), j JSON, d DECIMAL(14,2) DEFAULT 987654321012,
      u TEXT CHARACTER SET utf16, KEY (v(12))) COMMENT "MARKERtable" /* MARKERblock */ /*!99999 MARKERskipped */
  - |
    INSERT INTO t VALUES (987654321012, 'MARKERvalue', X'4d41524b4552ff', 1, 1, -- MARKERline
      '{"MARKERkey": "MARKERreplacedMARKERreplaced", "n": [987654321012, "MARKERnested"]}',
      987654321012.5, 'MARKERwide')
  - UPDATE t SET j = JSON_SET(j, '$.MARKERkey', 'MARKERdiff')
  - UPDATE t SET v = 'it\'s MARKERescaped'
  - |
    CREATE USER MARKERuser@'MARKERhost'
      IDENTIFIED WITH mysql_native_password AS '*987654321012AAAABBBBCCCCDDDDEEEEFFFF0000'
  - CREATE VIEW w AS SELECT 'MARKERview' AS a
  - XA START 'MARKERxa', 'MARKERbranch'; DELETE FROM t; XA END 'MARKERxa', 'MARKERbranch'
  - XA PREPARE 'MARKERxa', 'MARKERbranch'; XA COMMIT 'MARKERxa', 'MARKERbranch'
  - raw: {type: 200, flags: 0x80, body: MARKERraw}
  - incident: MARKERincident
"""
MYSQL_EXTRAS = "binlog_row_metadata: FULL, binlog_rows_query_log_events: ON, binlog_row_value_options: PARTIAL_JSON"
IN_STATEMENTS = """
steps:
  - file: mysql-bin.000001
  - {format: 5.5.38, at: 2024-01-01}
  - context: {id: 1, invoker_user: MARKERuser, invoker_host: MARKERhost, unknown: "ÿMARKERstatus"}
  - {query: BEGIN, with: 1}
  - {intvar: 987654321012}
  - {rand: 987654321012, seed2: 987654321012}
  - {user_var: MARKERname, value: MARKERvariable, collation: 33}
  - {user_var: n, value_type: 2, value: 987654321012}
  - {query: "INSERT INTO t VALUES (@MARKERname, @n, 'MARKERopen"}
  - {begin_load: 1, data: "MARKERfirst\\t1\\n"}
  - {append_block: 1, data: MARKERsecond}
  - {execute_load: "LOAD DATA INFILE '/MARKERpath' INTO TABLE t", file_id: 1}
  - {xid: 1}
"""


def find_markers(data):
    words = [b"MARKER", "MARKER".encode("utf-16-be"), b"987654321012", (987654321012).to_bytes(5, "little")]
    return [word for word in words for form in (word, word.hex().encode()) if form.lower() in data.lower()]


def all_that_shows(log):
    """With what is compressed."""
    dumps = [mkbinlog("dump", log, "-f", form, text=False).stdout for form in ("jsonl", "changes")]
    return b"".join([*log_files(log).values(), *dumps])


@pytest.mark.parametrize(
    "scenario",
    [
        HIDING % f"8.0, {MYSQL_EXTRAS}",
        HIDING % f"8.0, {MYSQL_EXTRAS}, binlog_transaction_compression: ON",
        HIDING % "8.0, binlog_format: STATEMENT",
        HIDING % "10.11-MariaDB, binlog_row_metadata: FULL, log_bin_compress: ON, log_bin_compress_min_len: 10",
        IN_STATEMENTS,
    ],
    ids=["rows", "compressed", "statements", "mariadb", "variables"],
)
def test_no_marker_survives_masking(scenario, tmp_path):
    log = build(tmp_path, scenario).out
    assert find_markers(all_that_shows(log))
    assert find_markers(imported(log).encode())

    result = mkbinlog("import", log, "--mask", "-o", "-")
    masked = build(tmp_path / "masked", result.stdout, "--verify").out
    assert not find_markers(result.stdout.encode() + result.stderr.encode() + all_that_shows(masked))
    assert len(changes(masked)) == len(changes(log))
    for listing in (result.stdout, result.stderr):
        assert ("unknown status variables" if scenario is IN_STATEMENTS else "1 x Unknown event (type 200)") in listing
    assert scenario is IN_STATEMENTS or re.search(r"VARCHAR\(200\).*DECIMAL\(14,2\).*KEY \(v\(12\)\)", result.stdout)


@pytest.mark.parametrize(
    ("statement", "shape"),
    [
        ("SAVEPOINT `MARKER`", r"SAVEPOINT `\w{6}`"),
        ("ROLLBACK TO SAVEPOINT MARKER", r"ROLLBACK TO SAVEPOINT \w{6}"),
        ("ROLLBACK TO `MARKER`", r"ROLLBACK TO `\w{6}`"),
        ("DROP USER IF EXISTS MARKERa, `MARKERb`, c@db.MARKER.example", r"DROP USER IF EXISTS \w+, `\w+`, \w@[\w.]+"),
        ("RENAME USER MARKERa TO MARKERb", r"RENAME USER \w+ TO \w+"),
        ("CREATE OR REPLACE ROLE MARKER", r"CREATE OR REPLACE ROLE \w+"),
        ("GRANT SELECT, INSERT ON d.t TO MARKER", r"GRANT SELECT, INSERT ON d.t TO \w+"),
        ("REVOKE MARKERa, MARKERb FROM MARKERc", r"REVOKE \w+, \w+ FROM \w+"),
        ("SET DEFAULT ROLE MARKERa TO MARKERb", r"SET DEFAULT ROLE \w+ TO \w+"),
        ("CREATE DEFINER=MARKER VIEW v AS SELECT 1", r"CREATE DEFINER=\w+ VIEW v AS SELECT \d"),
        ("UPDATE user SET a = 'MARKER', definer = NULL", r"UPDATE user SET a = '\w+', definer = NULL"),
        ("CREATE TABLE t ENGINE=CONNECT PASSWORD=MARKER", r"CREATE TABLE t ENGINE=CONNECT PASSWORD=\w+"),
        ("UPDATE t SET a = @my.MARKER, b = @@time_zone", r"UPDATE t SET a = @[\w.]+, b = @@time_zone"),
        ("CREATE TABLE t (a CHAR(77)) SELECT CHAR(98765, 98765)", r"CREATE TABLE t \(a CHAR\(77\)\) SELECT CHAR.*"),
        ("CREATE VIEW v AS SELECT CONCAT(CHAR(98765), TIME(98765))", r"CREATE VIEW v AS SELECT CONCAT.*"),
        ("CREATE EVENT e DO INSERT t SET a = 1 ON DUPLICATE KEY UPDATE a = (f(98765))", r"CREATE EVENT e DO .*"),
        ("CREATE FUNCTION f() LANGUAGE JAVASCRIPT AS $$ return `MARKER` $$", r".*JAVASCRIPT AS[ x]+"),
        ("SET STATEMENT sql_mode='ANSI' FOR INSERT t VALUES ('\\', ' MARKER ', '\\')", r"SET STATEMENT[ x]+"),
    ],
)
def test_data_among_the_words_of_a_statement_is_masked(statement, shape, tmp_path):
    scenario = f"""
    steps:
      - file: mysql-bin.000001
      - {{format: 8.4.2, at: 2024-01-01}}
      - context: {{id: 1, sql_mode: 0, charsets: [255, 255, 255]}}
      - {{query: {json.dumps(statement)}, with: 1}}
    """
    masked = re.search(r'query: "?(.*?)"?, at: ', imported(build(tmp_path, scenario).out, "--mask"))[1]
    assert not re.search("MARKER|98765.*98765|f\\(98765", masked)
    assert re.fullmatch(shape, masked)


def masked_text(folder, step, text, collation):
    """What becomes of a statement's bytes, and whether they are listed as dropped."""
    scenario = f"""
    steps:
      - file: mysql-bin.000001
      - {{format: 8.4.2, at: 2024-01-01}}
      - context: {{id: 1, sql_mode: 0, charsets: [{collation}, {collation}, 255]}}
      - {{query: BEGIN, with: 1}}
      - {{{step}: x'{text.hex()}'}}
      - {{xid: 1}}
    """
    result = mkbinlog("import", build(folder, scenario).out, "--mask", "-q", "-o", "-")
    log = build(folder / "masked", result.stdout).out / "mysql-bin.000001"
    return e.split(log.read_bytes())[-2][-len(text) :], "cannot be told apart" in result.stderr


# The second byte of each character is a backslash or a backtick.
HALF_QUOTES = {"sjis": (13, "表", "チ"), "cp932": (95, "ソ", "チ"), "gbk": (28, "誠", "衊"), "big5": (1, "功", "亡")}


@pytest.mark.parametrize("charset", HALF_QUOTES)
def test_half_a_character_is_no_quote(charset, tmp_path):
    collation, slash, tick = HALF_QUOTES[charset]
    assert (slash + tick).encode(charset)[1::2] == b"\\`"
    text = f"UPDATE `{tick}` SET a = '{slash * 4}', b = 'MARKER', `{tick}` = '{tick * 4}\\'MARKER' /* {slash}MARKER */"
    masked, dropped = masked_text(tmp_path, "query", text.encode(charset), collation)
    shape = rf"UPDATE `{tick}` SET a = '([^'\\]+)', b = '\w{{6}}', `{tick}` = '((?:[^'\\]|\\')+)' /\* x+ \*/"
    first, last = re.fullmatch(shape, masked.decode(charset)).groups()
    assert not dropped
    assert not find_markers(masked)
    assert slash * 2 not in first
    assert tick * 2 not in last

    masked, dropped = masked_text(tmp_path / "unknown", "rows_query", text.encode(charset), collation)
    assert dropped
    assert set(masked) <= set(b"x /*")


@pytest.mark.parametrize(
    ("step", "text"),
    [
        # As a server words it: in UTF-8, though the client's set is GBK.
        ("query", "CREATE TABLE `中` (`a` TEXT COMMENT 'MARKER', `文` INT, `b` INT)".encode()),
        # As a client sent it, in GBK that happens to be UTF-8 too.
        ("rows_query", b"UPDATE t SET \xe4\xb8\xad` = 'MARKER', \xe4\xb8\xad` = 1"),
    ],
)
def test_text_that_reads_two_ways_is_dropped(step, text, tmp_path):
    masked, dropped = masked_text(tmp_path, step, text, 28)
    assert dropped
    assert not find_markers(masked)


@pytest.mark.parametrize("server", SERVERS[:2])
def test_an_imported_scenario_is_served_as_its_log_is(server, tmp_path):
    log = build(tmp_path, SHOP % server).out
    seen = []
    for source, options in [(log, ["--no-password"]), (imported(log), [])]:
        with serve(tmp_path, source, *options) as served:
            seen.append((served.rows("SELECT @@version, @@gtid_executed"), list(served.dump(gtids={UUID: 2}))))
    assert seen[0] == seen[1]
    assert gtid_numbers(seen[1][1]) == [3, 4, 5, 6]


def test_masked_values_keep_their_shape_and_their_equalities(tmp_path):
    rows = ", ".join(
        f"({n}, 'é{n:03}', '2024-01-01' + INTERVAL {n} DAY, {n}.25, {n % 3 + 1}, {'NULL' if n % 2 else n})"
        for n in range(-128, 128)
    )
    scenario = f"""
    setup:
      - CREATE TABLE p (id TINYINT PRIMARY KEY, s VARCHAR(5), d DATE, m DECIMAL(5,2), e ENUM('a','b','c'), n INT)
      - CREATE TABLE c (parent BIGINT, s TEXT)
    steps:
      - INSERT INTO p VALUES {rows}
      - INSERT INTO c SELECT id, s FROM p
    """
    log = build(tmp_path, scenario).out
    plain, masked = changes(log), changes(rebuilt(tmp_path, imported(log, "--mask")))
    parents, children = masked[:256], masked[256:]
    assert {row[1:3] for row in parents} == {(int(row[1]), row[2]) for row in children}
    for column, distinct in enumerate([256, 256, 256, 256, 3], 1):
        assert len({row[column] for row in parents}) == distinct
    for before, after in zip(plain, parents, strict=False):
        assert [len(str(value)) for value in before] == [len(str(value)) for value in after]
        assert after[6] == (None if before[6] is None else after[1])
    for column in range(1, 5):
        assert sum(before[column] == after[column] for before, after in zip(plain, parents, strict=False)) < 64
    assert imported(log, "--mask") != imported(log, "--mask")


def test_a_table_map_that_no_columns_describe_keeps_its_bytes(tmp_path):
    log = build(tmp_path, SHOP % "8.4").out / "mysql-bin.000002"
    events = e.split(log.read_bytes())
    events[e.indexes(events, e.TABLE_MAP)[0]] += b"\x63\x06MARKER"
    log.write_bytes(e.join(events))
    assert (build(tmp_path / "again", imported(log)).out / log.name).read_bytes() == log.read_bytes()
    assert not find_markers(imported(log, "--mask").encode())
