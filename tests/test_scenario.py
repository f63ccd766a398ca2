"""The scenario language: its clock, its spellings, and its messages for bad input."""

import json
import resource
import subprocess

import events as e
import pytest
import yaml
from harness import PROGRAM, SANITIZED, build, contents

START = 1704067200
TABLE = "setup:\n  - CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(20))\n  - INSERT INTO t VALUES (1, 'x')\n"


def steps(*lines):
    """The first step is on line 5, and its text starts in column 5."""
    return TABLE + "steps:\n" + "".join(f"  - {line}\n" for line in lines)


def log_of(folder, scenario, *args, **options):
    return build(folder, scenario, *args, **options).out / "mysql-bin.000001"


def refusal(folder, scenario, *args, **options):
    result = build(folder, scenario, *args, status=1, **options)
    assert not result.out.exists()
    return result.stderr.removeprefix(f"{folder}/")


def row_times(folder, scenario):
    return [event.time - START for event in e.events(log_of(folder, scenario)) if 30 <= event.type <= 32]


def insert(key, **options):
    return yaml.dump({"sql": f"INSERT INTO t (id) VALUES ({key})", **options}, default_flow_style=True, width=999)[:-1]


@pytest.mark.parametrize(
    ("lines", "times"),
    [
        (
            [insert(2), insert(3), insert(4, at="+90s"), insert(5, at="2024-01-01 00:00:10"), insert(6)],
            [1, 2, 92, 10, 11],
        ),
        ([insert(2), "mark: here", insert(3)], [1, 2]),
        (["INSERT INTO t (id) VALUES (2); INSERT INTO t (id) VALUES (3); -- both", insert(4)], [1, 1, 2]),
        # The long statement is overtaken, and its session's next step waits for it.
        ([insert(2, takes="10s"), insert(3, session="b"), insert(4)], [2, 1, 11]),
        ([insert(n, session=f"s{n}", takes=f"{20 - 2 * n}s") for n in range(2, 9)], [7, 6, 5, 4, 3, 2, 1]),
        ([insert(2, takes="1s"), insert(3, session="b")], [1, 2]),
        # A lock is free when its holder's statement ends.
        (["{takes: 5s, sql: DELETE FROM t}", insert(1, session="b", waits=True), insert(3, session="b")], [1, 2, 6]),
        ([insert(2, takes="1h"), "restart: crash"], []),
    ],
)
def test_the_clock(lines, times, tmp_path):
    assert row_times(tmp_path, steps(*lines)) == times


def test_pins_hold_and_counters_go_on(tmp_path):
    pins = "{thread_id: 70, table_id: 500, xid: 9000, exec_time: 4}"
    log = log_of(tmp_path, steps(f"{{pin: {pins}, sql: BEGIN; DELETE FROM t; COMMIT}}", insert(2)))
    assert [(query.number(0, 4), query.number(4, 4)) for query in e.of_type(e.QUERY, log)] == [(70, 4), (70, 0)]
    assert [table.number(0, 6) for table in e.of_type(e.TABLE_MAP, log)] == [500, 500]
    assert [xid.number(0, 8) for xid in e.of_type(e.XID, log)] == [9000, 9002]


def test_a_gtid_is_for_one_transaction(tmp_path):
    log = log_of(tmp_path, steps(insert(2, gtid="3e11fa47-71ca-11e1-9e33-c80aa9429562:9"), insert(3)))
    assert [gtid.number(17, 8) for gtid in e.of_type(e.GTID, log)] == [9, 1]
    log = log_of(tmp_path, steps(insert(2, gtid="4-7-100")), "--set", "version=10.11")
    assert [(gtid.number(8, 4), gtid.server_id, gtid.number(0, 8)) for gtid in e.of_type(162, log)] == [(4, 7, 100)]


CLEAN = """\
server:
  server_id: 1000
  binlog_row_image: MINIMAL
  binlog_rows_query_log_events: ON
  max_binlog_size: 1073741824
  collation_server: utf8mb4_bin
  sql_mode: ANSI_QUOTES,STRICT_ALL_TABLES
start: 2024-03-05 06:07:00
steps:
  - |
    CREATE TABLE t (id INT PRIMARY KEY,
      a VARCHAR(20))
  - {session: a, at: +90s, sql: "INSERT INTO t VALUES (1, 'é😀')"}
  - DELETE FROM t
"""
MY_CNF = """\
server: |
  [client]
  port = no matter
  [mysqld]
  # pasted
  server-id = 1000   # ours
  log-bin = /var/log/mysql/mysql-bin.log
  binlog-row-image = minimal
  binlog-rows-query-log-events
  collation-server = utf8mb4_bin
  character-set-server = utf8mb4
  sql-mode = "ANSI_QUOTES,STRICT_ALL_TABLES"
  innodb_buffer_pool_size = 12G
  skip-name-resolve
  skip-external-locking
  loose-some-plugin = 1
  performance_schema_max_table_handles = 9
"""
START_SPELLINGS = [
    "2024-03-05T06:07:00Z",
    "2024-03-05t06:07:00.000+00:00",
    "2024-03-05 14:07:00 +08:00",
    "2024-03-05 01:07-0500",
    "2024/3/5 6:07",
    "2024-03-05 06:07:00 UTC",
    "20240305060700",
    "1709618820",
]
SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "case": CLEAN.replace("MINIMAL", "Minimal").replace(": ON", ": true").replace("session:", "Session:"),
    "dashes": CLEAN.replace("server_id", "server-id"),
    "numbers": CLEAN.replace("1073741824", "1G").replace("1000", "1_000").replace("+90s", "+1m30s"),
    "list": CLEAN.replace("ANSI_QUOTES,STRICT_ALL_TABLES", "[strict_all_tables, ANSI_QUOTES]"),
    "semicolon": CLEAN.replace("FROM t", "FROM t;").replace("(20))", "(20)) ;"),
    "markers": f"---\n{CLEAN}---\n",
    "order": CLEAN[CLEAN.index("steps:") :] + CLEAN[: CLEAN.index("steps:")],
    "merge": CLEAN.replace("{session: a, at: +90s,", "{<<: {session: a, at: +5s}, at: +90s,"),
    "binary": CLEAN.replace("DELETE FROM t", "!!binary REVMRVRFIEZST00gdA=="),
    "comment": CLEAN.replace("FROM t", "FROM t  # no WHERE: all rows go"),
    "my.cnf": MY_CNF + CLEAN[CLEAN.index("start:") :],
    **{spelling: CLEAN.replace("2024-03-05 06:07:00", spelling) for spelling in START_SPELLINGS},
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return contents(build(tmp_path_factory.mktemp("clean"), CLEAN).out)


@pytest.mark.parametrize("name", SAME)
def test_another_spelling_gives_the_same_bytes(name, clean, tmp_path):
    assert SAME[name] != CLEAN
    assert contents(build(tmp_path, SAME[name]).out) == clean


def test_an_alias_repeats_steps(tmp_path):
    scenario = steps("&twice\n    - DELETE FROM t\n    - INSERT INTO t (id) VALUES (1)", "*twice")
    assert row_times(tmp_path, scenario) == [1, 2, 3, 4]


def test_json_may_use_its_escapes(tmp_path):
    scenario = '{"steps": ["CREATE TABLE t (a TEXT)", "INSERT INTO t VALUES (\'C:\\\\\\\\new\')"]}'
    assert b"C:\\new" in log_of(tmp_path, scenario).read_bytes()


WRITTEN_BY_LIBRARIES = [
    "é",
    "é\\\\n 😀 \\\\ud83d\\\\ude00",
    "one\ntwo\n\nthree",
    "it\\'s",
    " ".join(["word"] * 70),
    "key: " + " ".join(["ünï"] * 70),
]


@pytest.mark.parametrize("text", WRITTEN_BY_LIBRARIES, ids=range(len(WRITTEN_BY_LIBRARIES)))
def test_what_a_library_writes_is_taken_at_its_word(text, tmp_path):
    sql = ["CREATE TABLE t (a TEXT)", f"INSERT INTO t VALUES ('{text}')"]
    literal = log_of(tmp_path, yaml.safe_dump({"steps": sql}, default_style="|", allow_unicode=True)).read_bytes()
    for written in (yaml.safe_dump({"steps": sql}), json.dumps({"steps": sql})):
        assert log_of(tmp_path, written).read_bytes() == literal


@pytest.mark.parametrize(
    ("typed", "version"), [("mysql:8.0", "8.0.33"), ("v8.4.2", "8.4.2"), ("MariaDB 10.11", "10.11.19-MariaDB")]
)
def test_a_version_may_follow_its_product(typed, version, tmp_path):
    assert version.encode() in log_of(tmp_path, "steps: []", "--set", f"version={typed}").read_bytes()


def test_settings_that_cannot_affect_the_log_are_accepted(tmp_path):
    plain = log_of(tmp_path, steps(insert(2))).read_bytes()
    server = "server: {performance_schema: OFF, mysqlx: 0, init_connect: SET NAMES latin1}\n"
    assert log_of(tmp_path, server + steps(insert(2))).read_bytes() == plain


BAD = [
    (b"\x1f\x8b\x08\x00", "1:1", "zcat"),
    (b"\xfebin\x00", "1:1", "mkbinlog import"),
    ("server: {version: mysql-10.11}\nsteps: []\n", "1:19", "unknown server version"),
    ("server: {version: 5.7.5}\nsteps: []\n", "1:19", "before 5.7.6"),
    (steps("CREATE TABLE m (a INT) ENGINE=MEMORY", "restart: crash"), "6:", "empties the MEMORY table"),
    (steps("UPDATE t SET a = '" + "long " * 20 + "line\n    b'"), "5:22", "into a space"),
    ("", "1:1", "is empty"),
    ("- BEGIN\n", "1:1", "put 'steps:' above"),
    ("```yaml\nsteps: []\n```\n", "1:1", "Markdown fence"),
    ("seed:\xa01\nsteps: []\n", "2:6", "no-break space"),
    ("seed: 1\n", "1:1", "no 'steps'"),
    ("step: []\n", "1:1", "did you mean 'steps'"),
    ("steps:\n\t- BEGIN\n", "2:1", "not tabs"),
    ("steps: [caf\xe9 x]\n".encode("latin-1"), "1:13", "save the file as UTF-8"),
    ("steps: []\n".encode("utf-16-le"), "1:1", "UTF-16"),
    ("steps: []\nsteps: []\n", "2:1", "given twice"),
    ("steps: []\n---\nsteps: [BEGIN]\n", "2:1", "second YAML document"),
    ("steps: &a [*a]\n", "1:12", "inside its own anchor"),
    ("steps: []\nend: crashed\n", "2:6", "use shutdown or open"),
    ("steps: []\nstart: 05/03/2024\n", "2:8", "year first"),
    ("steps: []\nstart: 2023-02-29\n", "2:8", "a real date"),
    ("steps: []\nstart: 1709618820000\n", "2:8", "not milliseconds"),
    ("steps: []\nstart: 20240305\n", "2:8", "a date or epoch seconds"),
    ("steps: []\nfirst_file: 0\n", "2:13", "from 1 to"),
    ("server: {binlog_row_imag: FULL}\nsteps: []\n", "1:10", "did you mean 'binlog_row_image'"),
    ("server: {innodb_bufer_pool_size: 1G}\nsteps: []\n", "1:10", "did you mean 'innodb_buffer_pool_size'"),
    ("server: {binlog_row_image: SMALL}\nsteps: []\n", "1:28", "use MINIMAL, NOBLOB or FULL"),
    ("server: {default_storage_engine: memory}\nsteps: []\n", "1:34", "not supported; use InnoDB or MyISAM"),
    ("server: {binlog_do_db: shop}\nsteps: []\n", "1:24", "changes what a server logs"),
    ("server: {server_id: -1}\nsteps: []\n", "1:21", "from 0 to 4294967295"),
    ("server: {server_id: 1, server-id: 2}\nsteps: []\n", "1:24", "given twice"),
    ("server: {version: 5.7, binlog_row_metadata: FULL}\nsteps: []\n", "1:24", "5.7.20 has no setting"),
    ("server: {version: 6.0}\nsteps: []\n", "1:19", "unknown server version"),
    ("server: {gtid_executed: nonsense}\nsteps: []\n", "1:25", "nonsense"),
    ("server: {enforce_gtid_consistency: OFF}\nsteps: []\n", "1:36", "set gtid_mode to OFF"),
    ("server: {sql_mode: STRICT_TABLES}\nsteps: []\n", "1:20", "did you mean 'STRICT_ALL_TABLES'"),
    ("server: {log_bin: ..}\nsteps: []\n", "1:19", "base name"),
    ("server: |\n  [mysqld]\n  sever_id = 2\nsteps: []\n", "3:3", "did you mean 'server_id'"),
    ("setup: [{restart: crash}]\nsteps: []\n", "1:9", "move this step to 'steps'"),
    ("setup: [CREATE TABLE t (a INT), BEGIN, INSERT INTO t VALUES (1)]\nsteps: []\n", "1:40", "end it with COMMIT"),
    (steps(""), "5:4", "is empty"),
    (steps("{session: a}"), "5:5", "does nothing"),
    (steps("{sesion: a, sql: BEGIN}"), "5:6", "did you mean 'session'"),
    (steps("{session:a, sql: BEGIN}"), "5:6", "a space after the colon"),
    (steps("{sql: BEGIN, restart: crash}"), "5:27", "both 'sql' and 'restart'"),
    (steps("{restart: crash, takes: 1s}"), "5:29", "does not go with"),
    (steps("{sql: BEGIN, at: 90s}"), "5:22", "write +90s"),
    (steps("{sql: BEGIN, takes: soon}"), "5:25", "a duration"),
    (steps("{sql: BEGIN, pin: {xd: 1}}"), "5:24", "did you mean 'xid'"),
    (steps("include: missing.sql"), "5:14", "No such file"),
    (steps("{sql: BEGIN, at: 2106-02-07 06:28:15}", "COMMIT"), "6:5", "would pass 2106"),
    # Places inside SQL, through each of YAML's styles.
    (steps("DELETE FROM tt"), "5:17", "did you mean 't'"),
    (steps("\"UPDATE t SET a = '\\u00e9\\n é' WHERE idd = 1\""), "5:42", "did you mean 'id'"),
    (steps("'UPDATE t SET a = ''x'' WHERE idd = 1'"), "5:35", "idd"),
    (steps("|\n    BEGIN;\n\n    DELETE FROM t\n      WHERE idd = 1").replace("\n", "\r\n"), "9:13", "idd"),
    (steps("&name >\n    DELETE FROM t\n    WHERE idd = 1"), "7:11", "idd"),
    (steps("DELETE\n      FROM t WHERE idd = 1"), "6:20", "idd"),
    # What a step expects.
    (steps(insert(1)), "5:", "give it 'fails: 1062'"),
    (steps(insert(1, fails=1064)), "5:", "but the step says 'fails: 1064'"),
    (steps(insert(2, fails=1062)), "5:", "the statement succeeds"),
    (steps("{fails: 1146, sql: DELETE FROM u; DELETE FROM t}"), "5:36", "would never run"),
    (steps(insert(2, waits=True)), "5:", "no other session holds"),
    (steps("BEGIN; DELETE FROM t", "{session: b, sql: DELETE FROM t}"), "6:23", "session 'main' holds"),
    (steps("BEGIN; DELETE FROM t", "{session: b, waits: yes, sql: DELETE FROM t}"), "6:35", "waits to the end"),
    (steps("BEGIN; DELETE FROM t", *["{session: b, waits: yes, sql: DELETE FROM t}"] * 2), "7:35", "still waiting"),
    (steps(insert(2, takes="1m"), "{at: +5s, sql: BEGIN}"), "6:20", "busy until 2024-01-01 00:01:01 UTC"),
    (steps("{tear: 5, sql: BEGIN}"), "5:20", "no transaction commits"),
    (steps(insert(2, tear=5), "BEGIN"), "6:5", "no step can follow"),
    (steps(insert(2), "{gtid: '3e11fa47-71ca-11e1-9e33-c80aa9429562:1', sql: BEGIN}"), "6:12", "not been executed"),
    # What YAML would do to SQL.
    (steps("DELETE FROM t -- old\n    WHERE id = 2"), "5:19", "swallow"),
    (steps('"DELETE FROM t # old\n    WHERE id = 2"'), "5:20", "swallow"),
    (steps(">\n    DELETE FROM t -- old\n    WHERE id = 2"), "6:19", "swallow"),
    (steps("{sql: UPDATE t SET a = 1, id = 2 WHERE id = 3}"), "5:31", "a comma ends a value"),
    (steps("'UPDATE t SET a = '' WHERE a = '''"), "5:23", "turns '' into '"),
    (steps("\"UPDATE t SET a = 'C:\\\\new'\""), "5:26", "takes this backslash"),
    (steps("\"UPDATE t SET a = '\\xe9'\""), "5:24", "takes this backslash"),
    (steps("\"DELETE FROM t WHERE a LIKE '\\_'\""), "5:34", "takes this backslash"),
    (steps("DELETE FROM t\n    COMMIT"), "6:5", "read as an alias"),
    (steps("UPDATE t SET a = 'a\n    b'"), "5:22", "into a space"),
    (steps("DELETE FROM t", "WHERE id = 1"), "6:5", "1064"),
    (steps("UPDATE t SET a = 'item #5'"), "5:22", "start of a comment"),
    (steps("DELETE FROM t # x WHERE id = 2"), "5:19", "lost its WHERE"),
    (steps("""UPDATE t SET a = '{"a": 1}'"""), "5:5", "reads ': '"),
]


@pytest.mark.parametrize(("scenario", "place", "words"), BAD, ids=[f"{i}-{case[2][:24]}" for i, case in enumerate(BAD)])
def test_bad_input_gives_its_place_and_the_way_out(scenario, place, words, tmp_path):
    message = refusal(tmp_path, scenario)
    assert message.startswith(f"scenario.yaml:{place}")
    assert words in message


def test_an_override_names_itself(tmp_path):
    assert "--set server_id: " in refusal(tmp_path, "steps: []", "--set", "server-id=x")
    build(tmp_path, "steps: []", "--set", "server_id", status=2)
    log = log_of(tmp_path, "server: {server_id: x}\nsteps: []", "--set", "server_id=7")
    assert {event.server_id for event in e.events(log)} == {7}


SCRIPT = (
    "-- a script\nCREATE TABLE u (\n  id INT -- the key\n);\n\nINSERT INTO u VALUES (1); INSERT INTO u VALUES (2)\n"
)


def test_each_statement_of_a_script_is_a_step(tmp_path):
    listed = "steps:\n- |\n  CREATE TABLE u (\n    id INT -- the key\n  )\n" + "- INSERT INTO u VALUES (1)\n"
    expected = contents(build(tmp_path, listed + "- INSERT INTO u VALUES (2)\n").out)
    for text in (SCRIPT, "\ufeff" + SCRIPT.replace("\n", "\r\n"), SCRIPT.encode("utf-16")):
        assert contents(build(tmp_path, text, name="script.SQL").out) == expected
    assert contents(build(tmp_path, "steps: [include: script.SQL]").out) == expected


def test_the_second_byte_of_a_character_is_no_backslash(tmp_path):
    script = b"SET NAMES gbk; CREATE TABLE u (a TEXT CHARSET utf8mb4); INSERT INTO u VALUES ('\x81\x5c'); DELETE FROM u"
    assert log_of(tmp_path, script, name="a.sql").read_bytes().count(b"\x81\x5c".decode("gbk").encode()) == 2


def test_a_script_is_cut_the_same_wherever_a_read_ends(tmp_path):
    tail = "-- a; b\nDELIMITER $$\nINSERT INTO u VALUES ('$$\\'') /* $$ */ $$ -- c\nDELIMITER ;\nDROP TABLE u;"
    head = "CREATE TABLE u (a TEXT);"
    expected = contents(build(tmp_path, head + "\n" + tail, name="a.sql").out)
    for shift in range(0, len(tail), 3):
        padding = "\n" * (65536 - len(head) - shift)
        assert contents(build(tmp_path, head + padding + tail, name="a.sql").out) == expected


@pytest.mark.parametrize("version", ["8.0", "8.4"])
def test_an_error_in_a_script_has_its_place(version, tmp_path):
    script = "\r\n".join(["SET @a = 1;"] * 9000 + ["CREATE TABLE u (a INT);", "/* é */ DELETE -- x", " /**/FROM uu;"])
    assert refusal(tmp_path, script, "--set", f"version={version}", name="a.sql").startswith("a.sql:9003:11: ")


def test_a_script_that_would_silently_do_nothing_is_refused(tmp_path):
    assert "CR alone" in refusal(tmp_path, SCRIPT.replace("\n", "\r"), name="a.sql")
    assert "no statements" in refusal(tmp_path, "-- MySQL dump\n", name="a.sql")


def test_empty_statements_are_passed_over(tmp_path):
    empty = "/**/;" * 100_000
    for name, text in (
        ("a.sql", f"{empty}CREATE TABLE u (a INT)"),
        ("a.yaml", f"steps:\n- {empty}CREATE TABLE u (a INT);;"),
    ):
        assert len(e.of_type(e.QUERY, log_of(tmp_path, text, name=name))) == 1


def laughs():
    levels = [f"  - &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 10)]
    return "\n".join(["steps:", "  - &a0 BEGIN", *levels])


def wide_row(value):
    columns = ", ".join(f"c{n} LONGBLOB NOT NULL" for n in range(20))
    return f"CREATE TABLE w ({columns}); SET @a = {value}; INSERT INTO w VALUES ({', '.join(['@a'] * 20)})"


def wide_generated_row():
    values = {f"w.c{n}": {"length": 60_000_000} for n in range(20)}
    return json.dumps(
        {"steps": [wide_row("''"), {"generate": {"transactions": 1, "each": [{"insert": "w"}], "values": values}}]}
    )


LIMITS = {
    "event": (lambda: wide_row("REPEAT(x'78', 60000000)"), "a.sql", "over 1 GiB"),
    "generated event": (wide_generated_row, "scenario.yaml", "over 1 GiB"),
    "depth": (lambda: "steps: " + "[" * 1_000_000, "scenario.yaml", "more than 32 deep"),
    "aliased depth": (lambda: f"a: &a {'[' * 30}{']' * 30}\nb: [[[*a]]]", "scenario.yaml", "more than 32 deep"),
    "aliases": (laughs, "scenario.yaml", "aliases expand"),
    "step": (lambda: f"steps:\n- SELECT '{'x' * (64 << 20)}'", "scenario.yaml", "64 MiB"),
    "script": (lambda: f"SELECT '{'x' * (64 << 20)}';", "a.sql", "64 MiB"),
    "expression": (lambda: f"SET @a = {'(' * 100_000}1{')' * 100_000}", "a.sql", "1000"),
    "chain": (lambda: "SET @a = 1" + "+1" * 100_000, "a.sql", "1000"),
    "json": (lambda: f"CREATE TABLE j (a JSON); INSERT INTO j VALUES ('{'[' * 100_000}')", "a.sql", "100"),
}


def cap_memory_and_time(name):
    """A limit of processor time, unlike a clock, does not depend on what else the machine is doing."""
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    # This one touches a gigabyte, and a virtual machine takes seconds to hand out memory for the first time.
    seconds = 10 if name == "event" else 2
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused_cheaply(name, tmp_path):
    make, file, words = LIMITS[name]
    (tmp_path / file).write_text(make())
    command = [PROGRAM, "build", tmp_path / file, "-o", tmp_path / "out"]
    result = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=None if SANITIZED else lambda: cap_memory_and_time(name)
    )
    assert result.returncode == 1, result.stderr
    assert words in result.stderr
    (tmp_path / file).unlink()
