"""import on every recording and on logs from other projects; stated rows and raw events in mysqlbinlog."""

import subprocess

import pytest
from harness import OTHER_LOGS, SCENARIOS, build, mkbinlog, recorded_logs
from real_server import program

OTHERS = [
    *OTHER_LOGS.glob("public-binlogs/*.binlog"),
    *(index.parent for index in OTHER_LOGS.glob("replica-reference/*/*/*.index")),
]


@pytest.mark.parametrize("log", [*sorted(OTHERS), *recorded_logs()], ids=lambda log: "/".join(log.parts[-2:]))
def test_builds_the_same_bytes_again(log, tmp_path):
    out = build(tmp_path, mkbinlog("import", log, "-o", "-").stdout).out
    for path in log.iterdir() if log.is_dir() else [log]:
        assert (out / path.name).read_bytes() == path.read_bytes()


def read_by_mysqlbinlog(scenario, folder):
    log = build(folder, scenario).out / "mysql-bin.000001"
    command = [program("8.4.2", "mysqlbinlog"), "--verify-binlog-checksum", "-v", log]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not result.stderr
    return result.stdout


def rows_in(text):
    return " ".join(line[3:].strip() for line in text.splitlines() if line[:3] == "###")


def test_mysqlbinlog_reads_stated_rows(tmp_path):
    rows = rows_in(read_by_mysqlbinlog(SCENARIOS / "rare/row-level.yaml", tmp_path))
    assert "UPDATE `test`.`stock` WHERE @1=1 @2=10 SET @1=1 @2=9 UPDATE `test`.`orders` WHERE @1=7" in rows


def test_mysqlbinlog_reads_rows_of_a_table_with_no_ddl(tmp_path):
    scenario = """steps:
  - table: {name: legacy.visits, columns: [int unsigned not null, varchar(20), old_datetime]}
  - rows: {insert: legacy.visits, values: [[4000000000, home, 2009-02-13 23:31:30]]}
"""
    rows = rows_in(read_by_mysqlbinlog(scenario, tmp_path))
    assert rows == "INSERT INTO `legacy`.`visits` SET @1=-294967296 (4000000000) @2='home' @3=2009-02-13 23:31:30"


def test_mysqlbinlog_skips_an_ignorable_raw_event(tmp_path):
    _, after = read_by_mysqlbinlog(SCENARIOS / "rare/raw-event.yaml", tmp_path).split("Ignorable", 1)
    assert "### INSERT INTO `test`.`t`" in after
