"""A recipe for pytest. The consumer under test is python-mysql-replication, which needs a source to connect to."""

import json
import subprocess

import pytest
from pymysqlreplication import BinLogStreamReader
from pymysqlreplication.row_event import DeleteRowsEvent, UpdateRowsEvent, WriteRowsEvent

ENTRIES = ["minimal-images", "rotation", "savepoints", "table-id-reuse"]
VERSION = "version=8.4"
OPERATIONS = {WriteRowsEvent: "insert", UpdateRowsEvent: "update", DeleteRowsEvent: "delete"}


@pytest.fixture(scope="session")
def fixtures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binlogs")
    subprocess.run(["mkbinlog", "catalog", "build", *ENTRIES, "--set", VERSION, "-o", folder], check=True)
    return folder


@pytest.fixture(params=ENTRIES)
def entry(request, fixtures):
    """A folder of logs and their answers. A consumer of files needs no more than this."""
    return fixtures / request.param


@pytest.fixture
def port(entry):
    command = ["mkbinlog", "serve", entry / "scenario.yaml", "--set", VERSION, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield int(server.stdout.readline().rpartition(":")[2])  # ready on 127.0.0.1:PORT
        server.terminate()


def test_every_change_arrives(entry, port):
    source = {"host": "127.0.0.1", "port": port, "user": "root"}
    start = {"resume_stream": True, "log_file": "mysql-bin.000001", "log_pos": 4}
    stream = BinLogStreamReader(source, server_id=100, only_events=list(OPERATIONS), **start)
    found = [(OPERATIONS[type(event)], event.table) for event in stream for _ in event.rows]
    expected = map(json.loads, (entry / "changes.jsonl").read_text().splitlines())
    assert found == [(change["op"], change["table"]) for change in expected]
