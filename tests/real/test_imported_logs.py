"""import on every recording and on logs from other projects; stated rows and raw events in mysqlbinlog."""

import subprocess

import pytest
from harness import ROOT, SCENARIOS, build, mkbinlog, recorded_logs
from real_server import program

SHARED = ROOT.parent / "shared"
OTHERS = [
    *SHARED.glob("public-binlogs/*.binlog"),
    *(index.parent for index in SHARED.glob("replica-reference/*/*/*.index")),
]


@pytest.mark.parametrize("log", [*sorted(OTHERS), *recorded_logs()], ids=lambda log: "/".join(log.parts[-2:]))
def test_builds_the_same_bytes_again(log, tmp_path):
    out = build(tmp_path, mkbinlog("import", log, "-o", "-").stdout).out
    for path in log.iterdir() if log.is_dir() else [log]:
        assert (out / path.name).read_bytes() == path.read_bytes()


def read_by_mysqlbinlog(name, folder):
    log = build(folder, SCENARIOS / "rare" / f"{name}.yaml").out / "mysql-bin.000001"
    command = [program("8.4.2", "mysqlbinlog"), "--verify-binlog-checksum", "-v", log]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not result.stderr
    return result.stdout


def test_mysqlbinlog_reads_stated_rows(tmp_path):
    rows = " ".join(
        line[3:].strip() for line in read_by_mysqlbinlog("row-level", tmp_path).splitlines() if line[:3] == "###"
    )
    assert "UPDATE `test`.`stock` WHERE @1=1 @2=10 SET @1=1 @2=9 UPDATE `test`.`orders` WHERE @1=7" in rows
    assert rows.endswith("`legacy`.`visits` SET @1=-294967296 (4000000000) @2='home' @3=2009-02-13 23:31:30")


def test_mysqlbinlog_skips_an_ignorable_raw_event(tmp_path):
    _, after = read_by_mysqlbinlog("raw-event", tmp_path).split("Ignorable", 1)
    assert "### INSERT INTO `test`.`t`" in after
