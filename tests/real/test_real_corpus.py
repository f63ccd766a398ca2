"""The real mysqlbinlog accepts each file of a default corpus."""

import subprocess
from collections import defaultdict

import pytest
from harness import mkbinlog
from real_server import program

# By the start of the version; the newest client must read each of MySQL's logs too.
CLIENTS = {b"5": ["5.7.20", "9.6.0"], b"8.0": ["8.0.33", "9.6.0"], b"8.4": ["8.4.2", "9.6.0"], b"9": ["9.6.0"]}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_mysqlbinlog_accepts_each_file(seed, tmp_path):
    mkbinlog("corpus", "-o", tmp_path, "--seed", seed)
    by_client = defaultdict(list)
    for log in sorted(tmp_path.glob("*.binlog")):
        version = log.read_bytes()[25:75]
        for client in next((CLIENTS[key] for key in CLIENTS if version.startswith(key)), ["10.11.19-MariaDB"]):
            by_client[client].append(log)
    assert len(by_client) == 5
    for client, logs in by_client.items():
        command = [program(client, "mysqlbinlog"), "--no-defaults", "--verify-binlog-checksum", "-vv"]
        # MariaDB's client checks that the GTIDs of its files run on, so it takes them one by one.
        for files in [[log] for log in logs] if "MariaDB" in client else [logs]:
            result = subprocess.run([*command, f"--local-load={tmp_path}", *files], capture_output=True)
            assert (result.returncode, b"ERROR" in result.stderr) == (0, False), (client, files[0], result.stderr)
            assert b"orrupted" not in result.stdout
