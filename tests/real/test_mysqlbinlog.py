"""The reader beside the real mysqlbinlog, and on logs from other projects where those are at hand."""

import csv
import json
import re
import signal
import subprocess

import pytest
from harness import OTHER_LOGS, PROGRAM, RECORDINGS, build, mkbinlog, recorded_logs
from real_server import VERSIONS, program

PUBLIC = OTHER_LOGS / "public-binlogs"
OTHERS = sorted([*PUBLIC.glob("*.binlog"), *OTHER_LOGS.glob("replica-reference/*/*/*.0*")])
CLIENTS = [("9", "9.6.0"), ("8.1", "8.4.2"), ("8", "8.0.33"), ("", "5.7.20")]
# It is an excerpt of a log, and ends after a BEGIN.
CUT = "mysql-5.7.12-aurora-padding.binlog"
EMPTY_VECTOR = RECORDINGS / "random-long-vector" / "9.6.0"
PRINTABLE = [log for log in recorded_logs() + OTHERS if log != EMPTY_VECTOR]


def client_for(path):
    version = path.read_bytes()[25:75].split(b"\0")[0].decode()
    if "MariaDB" in version:
        return "10.11.19-MariaDB"
    return next(client for least, client in CLIENTS if version >= least)


def assert_same_text(log, *options, client=None):
    files = sorted(log.glob("*.0*")) if log.is_dir() else [log]
    version = client or client_for(files[0])
    any_order = ["--skip-gtid-strict-mode"] if "MariaDB" in version else []
    real = subprocess.run(
        [program(version, "mysqlbinlog"), "--no-defaults", "-vv"]
        + ["--base64-output=decode-rows", *options, *any_order, *files],
        capture_output=True,
        env={"TZ": "UTC"},
    )
    choice = ["--client", client] if client else []
    ours = subprocess.run([PROGRAM, "dump", log, "--format", "mysqlbinlog", *choice, *options], capture_output=True)
    # The client saves the file of a LOAD DATA statement under the first name that is free.
    expected = re.sub(rb"(/SQL_LOAD_MB-\w+)-\w+", rb"\1-0", real.stdout)
    assert ours.stdout.split(b"\n") == expected.split(b"\n")
    assert ours.returncode == real.returncode, ours.stderr


@pytest.mark.parametrize("log", PRINTABLE, ids=lambda path: "/".join(path.parts[-3:]))
def test_prints_the_text_of_the_logs_own_client(log):
    assert_same_text(log)


def test_prints_an_empty_vector_on_which_the_client_crashes():
    command = [program("9.6.0", "mysqlbinlog"), "--no-defaults", "-vv", EMPTY_VECTOR / "mysql-bin.000001"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGSEGV
    assert mkbinlog("dump", EMPTY_VECTOR, "--format", "mysqlbinlog").stdout.count("### INSERT INTO") == 2


@pytest.mark.parametrize("case", ["core-sessions/5.7.20", "type-json/5.7.20", "core-sessions/9.6.0"])
def test_prints_the_text_of_another_client(case):
    assert_same_text(RECORDINGS / case, client="8.4.2")


@pytest.mark.parametrize(
    "option",
    [
        "--stop-position=1144",
        "--stop-datetime=2024-01-01 00:05:03",
        "--exclude-gtids=3e11fa47-71ca-11e1-9e33-c80aa9429562:2-3",
        "--database=other",
    ],
)
def test_filters_as_the_client_does(option):
    assert_same_text(RECORDINGS / "core-sessions" / "8.4.2", option)


@pytest.mark.parametrize("version", VERSIONS)
def test_prints_random_values_in_statements_too_large_for_memory(version, tmp_path):
    scenario = """
    steps:
      - CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(99), b DOUBLE, c DECIMAL(20,5), d DATETIME(3), e JSON, f BLOB)
      - CREATE TABLE u (id BIGINT UNSIGNED PRIMARY KEY, a FLOAT, b TIME(2), c TIMESTAMP(5) NULL, d BIT(11), e DATE)
      - generate: {transactions: 2, each: [{insert: t, rows: 12000}, {insert: u, rows: 500}, {update: u, rows: 9}]}
    """
    assert_same_text(build(tmp_path, scenario, "--set", f"version={version}").out)


@pytest.mark.skipif(not PUBLIC.exists(), reason="the logs of other projects are not here")
def test_public_logs_have_their_listed_counts():
    for listed in csv.DictReader((PUBLIC / "INDEX.tsv").read_text().splitlines(), delimiter="\t"):
        log = PUBLIC / listed["file"]
        stats = json.loads(mkbinlog("stats", log, "--json").stdout)
        changes = mkbinlog("dump", log, "--format", "changes").stdout.splitlines()
        events = mkbinlog("dump", log, "--format", "jsonl").stdout.splitlines()
        assert len([json.loads(line) for line in events]) == stats["events"] == int(listed["events"]), log
        for op in ("insert", "update", "delete"):
            assert sum(json.loads(line)["op"] == op for line in changes) == stats[op + "s"] == int(listed[op + "s"])


@pytest.mark.parametrize("log", OTHERS + sorted(OTHER_LOGS.glob("replica-reference/*/*/")), ids=lambda path: path.name)
def test_verifies_the_logs_of_others(log):
    mkbinlog("verify", log, status=log.name == CUT)
