"""Real replicas and the real mysqlbinlog as clients of `serve`."""

import json
import subprocess
import time
from pathlib import Path

import pymysql
import pytest
from harness import build
from real_server import Server, program
from serving import rows, serve

SHOP = Path(__file__).parent / "shop.yaml"
VERSIONS = ["5.7.20", "8.4.2", "9.6.0", "10.11.19-MariaDB"]
CUT = "{do: drop, transaction: 8, event: 4, bytes: 30}"
FAILOVER = "{do: failover, transaction: 20, event: 3}"


def start_replication(replica, connection, port, by_gtid):
    options = f"MASTER_HOST='127.0.0.1', MASTER_PORT={port}, MASTER_USER='root', MASTER_PASSWORD='secret', "
    options += "MASTER_CONNECT_RETRY=1, "
    if not by_gtid:
        options += "MASTER_LOG_FILE='mysql-bin.000001', MASTER_LOG_POS=4"
    else:
        options += "MASTER_USE_GTID=slave_pos" if replica.mariadb else "MASTER_AUTO_POSITION=1"
    connection.query(replica.worded(f"CHANGE MASTER TO {options}"))
    connection.query(replica.worded("START SLAVE"))


def as_text(row):
    return [None if value is None else str(value) for value in row]


def table_of(connection):
    try:
        return [as_text(row) for row in rows(connection, "SELECT * FROM test.item ORDER BY id")]
    except pymysql.ProgrammingError:
        return None


@pytest.mark.parametrize("by_gtid", [False, True], ids=["position", "gtid"])
@pytest.mark.parametrize("version", VERSIONS)
def test_a_replica_ends_with_the_expected_rows_despite_faults(tmp_path, version, by_gtid):
    options = ["--set", f"version={version}"]
    lines = (build(tmp_path, SHOP, "--expect", *options).out / "tables/test.item.jsonl").read_text().splitlines()
    expected = [as_text(json.loads(line).values()) for line in lines]
    faults = [CUT, FAILOVER] if by_gtid else [CUT]
    (tmp_path / "faults.yaml").write_text(f"serve: {{faults: [{', '.join(faults)}]}}")
    identity = {"server_id": "2", "server_uuid": "22222222-2222-2222-2222-222222222222"}
    with (
        serve(tmp_path, SHOP, "--password", "secret", "--script", tmp_path / "faults.yaml", *options) as served,
        Server(version, identity) as replica,
        replica.connect() as connection,
    ):
        connection.query("SET sql_log_bin = 0")
        connection.query("CREATE DATABASE test CHARSET utf8mb4")
        start_replication(replica, connection, served.port, by_gtid)
        deadline = time.monotonic() + 30
        while table_of(connection) != expected:
            assert time.monotonic() < deadline, rows(connection, replica.worded("SHOW SLAVE STATUS"))
            time.sleep(0.1)
        notes = served.log.read_text().splitlines()
    assert [note.split("'")[1] for note in notes] == ["drop", "failover"][: len(faults)]


@pytest.mark.parametrize("version", ["8.0.33", *VERSIONS])
def test_mysqlbinlog_copies_the_files(tmp_path, version):
    scenario = SHOP.read_text().replace("end: open", "")
    options = ["--set", f"version={version}"]
    with serve(tmp_path, scenario, *options) as served:
        remote = ["--read-from-remote-server", "--host=127.0.0.1", f"--port={served.port}", "--user=root"]
        copy = ["--raw", "--to-last-log", f"--result-file={tmp_path}/copy-", "mysql-bin.000001"]
        subprocess.run([program(version, "mysqlbinlog"), "--no-defaults", *remote, *copy], check=True, timeout=60)
    built = sorted(build(tmp_path, scenario, *options).out.glob("*.0*"))
    assert [(tmp_path / f"copy-{path.name}").read_bytes() for path in built] == [path.read_bytes() for path in built]
