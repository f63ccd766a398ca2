"""build --replica, against the logs of real replicas in tests/replicas."""

import json
import struct
import zlib

import pytest
import same_binlog
from harness import ROOT, SCENARIOS, build, contents, dumped, mkbinlog

REPLICAS = ROOT / "tests" / "replicas"
RECORDED = sorted(path for path in REPLICAS.glob("*/*") if path.is_dir())
TABLE = "setup: [CREATE TABLE t (id INT PRIMARY KEY)]\n"
INSERT = "INSERT INTO t VALUES (1)"
REPLICA_ID = 2


def split(path):
    data, at = path.read_bytes(), 4
    while at < len(data):
        size = struct.unpack_from("<I", data, at + 9)[0]
        yield at, data[at : at + size]
        at += size


def relay_layout(folder):
    """Each relay event: a copy of one of the source's by its place there, or else its bytes less the wall clock."""
    source = folder / "source" if (folder / "source").exists() else folder
    logs = sorted(source.glob("*.0*"))
    sent = [(log.name, *event) for log in logs for event in split(log) if event[1][4] != same_binlog.CHECKPOINT]
    places = {event: (name, at) for name, at, event in sent}
    checksums = sent[0][2][-5] == 1
    layout = []
    for path in sorted((folder / "relay").glob("*.0*")):
        for at, event in split(path):
            kind, end = event[4], struct.unpack_from("<I", event, 13)[0]
            if checksums or kind == same_binlog.FORMAT:
                assert zlib.crc32(event[:-4]) == int.from_bytes(event[-4:], "little")
            if event in places:
                layout.append((path.name, kind, [place[2] for place in sent].index(event)))
            elif kind != same_binlog.CHECKPOINT:  # MariaDB writes some at no fixed place
                body = bytearray(event[19 : len(event) - 4 * (checksums or kind == same_binlog.FORMAT)])
                if kind == same_binlog.FORMAT:
                    body[2:56] = body[2:52].split(b"\0")[0].split(b"-MariaDB")[0] + bytes([any(body[52:56])])
                assert end in (0, at + len(event))
                layout.append((path.name, kind, any(event[:4]), event[5:9], bool(end), event[17:19], body))
    return layout


def replica_events(folder):
    """What same_binlog compares, less what a replica's parallel workers vary: xids, and some thread ids."""
    found = []
    for name, _, event in same_binlog.normalised(folder / "replica"):
        if event[4] == same_binlog.XID:
            event[19:27] = bytes(8)
        elif event[4] == same_binlog.QUERY:
            event[19:23] = bytes(4)
            if at := same_binlog.status_xid_offset(event):
                event[at : at + 8] = bytes(8)
        found.append((name, event.hex()))
    return found


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_logs_match_a_real_replicas(tmp_path, recorded):
    versions = recorded.name.split("+")
    options = ["--set", f"version={versions[0]}", "--replica-version", versions[-1]]
    out = build(tmp_path, recorded.parent / "scenario.yaml", *options).out
    assert relay_layout(out) == relay_layout(recorded)
    assert replica_events(out) == replica_events(recorded)
    if recorded.name == "5.7.20" and recorded.parent.name != "files":
        # With one applier thread and no restart, the order of xids and the thread ids repeat too.
        same_binlog.compare(recorded / "replica", out / "replica")
    for folder in "relay", "replica":
        (index,) = (recorded / folder).glob("*.index")
        assert (out / folder / index.name).read_bytes() == index.read_bytes()
        mkbinlog("verify", recorded / folder)
        mkbinlog("verify", out / folder)


def test_the_delay_and_the_server_id_show(tmp_path):
    out = build(tmp_path, TABLE + f"steps: [{INSERT}]", "--replica-delay", "1h", "--replica-server-id", "77").out
    first, _, gtid, begin, *_ = dumped(out / "replica")
    assert (first["server_id"], gtid["server_id"], begin["exec_time"]) == (77, 1, 3600)
    assert gtid["immediate_commit_timestamp"] - gtid["original_commit_timestamp"] == 3600_001_000


@pytest.mark.parametrize("setting", ["version=5.7", "binlog_transaction_compression=ON", "version=10.11-MariaDB"])
def test_a_large_workload_reaches_the_replica_whole(tmp_path, setting):
    scenario = """
server: {max_binlog_size: 1M}
setup: ["CREATE TABLE t (id INT PRIMARY KEY, s CHAR(200) NOT NULL)"]
steps:
  - generate: {transactions: 1, each: [{insert: t, rows: 25000}]}
  - generate: {transactions: 300, sessions: 4, each: [{update: t}]}
"""
    out = build(tmp_path, scenario, "--replica", "--set", setting).out
    rows = []
    for folder in out, out / "relay", out / "replica":
        mkbinlog("verify", folder)
        changes = map(json.loads, mkbinlog("dump", folder, "--format", "changes").stdout.splitlines()[-1000:])
        rows.append([(change["gtid"], change["after"]) for change in changes])
    assert rows[0] == rows[1] == rows[2]


def test_the_sources_files_stay_the_same(tmp_path):
    options = [SCENARIOS / "shop-orders.yaml", "--set", "version=8.0"]
    alone = contents(build(tmp_path / "alone", *options).out)
    followed = contents(build(tmp_path / "followed", *options, "--replica-version", "8.4").out)
    assert alone["mysql-bin.000001"] == followed["mysql-bin.000001"]


def test_a_log_that_stays_open_leaves_the_replica_running(tmp_path):
    out = build(tmp_path, TABLE + f"end: open\nsteps: [{INSERT}]", "--replica").out
    assert dumped(out / "replica")[0]["flags"] == 1
    assert dumped(out / "replica")[-1]["type"] == dumped(out / "relay")[-1]["type"] == "Xid"


def test_a_cascade_in_mariadb_is_refused(tmp_path):
    options = ["--replica", "--set", "version=10.11-MariaDB"]
    assert "maps `child`" in build(tmp_path, REPLICAS / "objects/scenario.yaml", *options, status=1).stderr


@pytest.mark.parametrize(
    ("rest", "options", "message"),
    [
        (f"steps: [SET binlog_format = STATEMENT, {INSERT}]", [], "scenario.yaml:2:40: this runs under another"),
        ("steps: [{incident: lost}]", [], "stops at an incident"),
        (f"steps: [{{sql: {INSERT}, tear: 3}}]", [], "torn"),
        (f"steps: [{{sql: {INSERT}, pin: {{server_id: {REPLICA_ID}}}}}]", [], "its own server id"),
        ("steps: [{restart: crash}]", ["--set", "gtid_mode=OFF"], "connects again"),
        ("steps: [SET GLOBAL binlog_checksum = NONE]", [], "binlog_checksum"),
        (f"steps: [{INSERT}]", ["--set", "binlog_row_image=NOBLOB"], "NOBLOB"),
        (f"steps: [{INSERT}]", ["--set", "version=10.11-MariaDB", "--set", "log_bin_compress=ON"], "log_bin_compress"),
        (f"steps: [{INSERT}]", ["--replica-version", "5.7"], "is not modelled"),
        (f"steps: [{INSERT}]", ["--replica-server-id", "1"], "its source's server id"),
        (f"steps: [{INSERT}]", ["--replica-delay", "soon"], "such as 90s"),
    ],
)
def test_a_refusal_leaves_the_earlier_build(tmp_path, rest, options, message):
    before = contents(build(tmp_path, TABLE + f"steps: [{INSERT}]", "--replica").out)
    result = build(tmp_path, TABLE + rest, "--replica", *options, status=1)
    assert message in result.stderr
    assert contents(result.out) == before
