"""The stream of events: where it starts, how it ends, what is released when, and faults."""

import struct
import time
import zlib

import pymysql
import pytest
from events import FORMAT, GTID, HEARTBEAT, HEARTBEAT_V2, ROTATE, XID
from harness import UUID, build, mkbinlog
from serving import gtid_numbers, rows, serve

TWO_FILES = """
setup: [CREATE TABLE t (id INT PRIMARY KEY)]
steps:
  - INSERT INTO t VALUES (1)
  - INSERT INTO t VALUES (2)
  - FLUSH LOGS
  - INSERT INTO t VALUES (3)
  - INSERT INTO t VALUES (4)
"""
LIVE = """
setup: [CREATE TABLE t (id INT PRIMARY KEY)]
steps:
  - INSERT INTO t VALUES (1)
  - mark: now
  - INSERT INTO t VALUES (2)
  - mark: later
  - generate: {transactions: 8, sessions: 3, each: [{insert: t, rows: 1}]}
"""


def as_files(events):
    files = {}
    for event in events:
        if event[4] == ROTATE and event[17] & 0x20:
            name = event[27:].split(b".")[0].decode() + "." + event[27:].split(b".")[1][:6].decode()
            files[name] = b"\xfebin"
        else:
            files[name] += event
    return files


def logs_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.0*")}


@pytest.mark.parametrize("scenario", [TWO_FILES, LIVE, "server: {binlog_checksum: NONE, version: 5.7}" + TWO_FILES])
def test_the_stream_is_what_build_writes(tmp_path, scenario):
    with serve(tmp_path, scenario) as served:
        assert as_files(served.dump()) == logs_in(build(tmp_path, scenario).out)


def test_existing_logs_are_served_with_their_state(tmp_path):
    logs = build(tmp_path, "server: {server_id: 7}" + TWO_FILES).out
    with serve(tmp_path, logs, "--no-password") as served:
        assert as_files(served.dump()) == logs_in(logs)
        assert served.rows("SELECT @@server_id, @@gtid_executed, @@gtid_mode") == [(7, f"{UUID}:1-4", "ON")]


def test_a_start_past_the_top_gets_a_format_description_without_position(tmp_path):
    with serve(tmp_path, TWO_FILES) as served:
        end = next(struct.unpack_from("<I", event, 13)[0] for event in served.dump() if event[4] == XID)
        rotate, description, *rest = served.dump("mysql-bin.000001", end)
    assert (rotate[:4], rotate[17], rotate[19:-4]) == (bytes(4), 0x20, struct.pack("<Q", end) + b"mysql-bin.000001")
    assert (description[4], description[13:17], description[71:75]) == (FORMAT, bytes(4), bytes(4))
    assert zlib.crc32(description[:-4]) == int.from_bytes(description[-4:], "little")
    assert gtid_numbers(rest) == [2, 3, 4]


def test_a_gtid_start_skips_what_the_client_has(tmp_path):
    with serve(tmp_path, TWO_FILES) as served:
        events = list(served.dump(gtids={UUID: 3, "00000000-0000-0000-0000-000000000001": 9}))
    assert events[0][27:-4] == b"mysql-bin.000002"
    assert [event[4] for event in events[1:5]] == [FORMAT, 35, HEARTBEAT, GTID]
    assert gtid_numbers(events) == [4]


@pytest.mark.parametrize(
    ("settings", "request_", "words"),
    [
        ("", {"file": "mysql-bin.000009"}, "first log file name"),
        ("", {"file": "../served.yaml"}, "first log file name"),
        ("", {"position": 3}, "position < 4"),
        ("", {"position": 10**6}, "position > file size"),
        ("", {"position": 200}, "truncated in the middle of event"),
        ("", {"before": ["SET @master_binlog_checksum = NULL"]}, "can not handle"),
        ("", {"gtids": {UUID: 5}}, "more GTIDs than"),
        (f"gtid_executed: '{UUID}:1-7'", {"gtids": {UUID: 2}}, f"missing transactions are '{UUID}:3-7'"),
        ("version: 10.11", {"before": ["SET @slave_connect_state = '0-1-99'"]}, "0-1-99, which is not in"),
        ("version: 10.11", {"before": ["SET @slave_connect_state = '0-7-1'"]}, "0-7-1, which is not in"),
        ("gtid_mode: OFF", {"gtids": {}}, "AUTO_POSITION mode"),
    ],
)
def test_error_1236(tmp_path, settings, request_, words):
    with serve(tmp_path, f"server: {{{settings}}}" + TWO_FILES) as served:
        _, (code, message) = served.dump(**request_).until_error()
    assert code == 1236
    assert words in message


def test_a_second_dump_with_the_same_id_ends_the_first_and_kill_ends_any(tmp_path):
    with serve(tmp_path, TWO_FILES) as served:
        first = served.dump(blocking=True)
        next(first)
        second = served.dump(blocking=True)
        assert "same server_uuid/server_id" in first.until_error()[1][1]
        served.rows(f"KILL {second.connection.thread_id()}")
        assert second.until_error()[1][0] == 2013
        with pytest.raises(pymysql.MySQLError, match="1094"):
            served.rows("KILL 999")


@pytest.mark.parametrize(("flags", "kind"), [(0, HEARTBEAT), (2, HEARTBEAT_V2)])
def test_an_idle_stream_has_heartbeats(tmp_path, flags, kind):
    with serve(tmp_path, TWO_FILES) as served:
        ((file, position, *_),) = served.rows("SHOW BINARY LOG STATUS")
        stream = served.dump(
            file, position, blocking=True, flags=flags, before=["SET @source_heartbeat_period = 5000000"]
        )
        beats = [next(stream) for _ in range(4)][2:]
    assert [(beat[4], struct.unpack_from("<I", beat, 13)[0]) for beat in beats] == [(kind, position)] * 2


@pytest.mark.parametrize("event_size", [0xFFFFFE, 20_000_000])
def test_an_event_can_fill_or_exceed_a_packet(tmp_path, event_size):
    scenario = f"""
    setup: [CREATE TABLE t (b LONGBLOB)]
    steps: ["INSERT INTO t VALUES (REPEAT('x', {event_size - 40}))"]
    """
    with serve(tmp_path, scenario) as served:
        events = list(served.dump())
    assert max(map(len, events)) == event_size
    assert as_files(events) == logs_in(build(tmp_path, scenario).out)


def test_a_client_that_does_not_read_delays_no_other(tmp_path):
    scenario = """
    setup: [CREATE TABLE t (b LONGBLOB)]
    steps: ["INSERT INTO t VALUES (REPEAT('x', 12000000))"]
    """
    with serve(tmp_path, scenario) as served:
        stuck = [served.dump(server_id=number) for number in range(1, 21)]
        assert gtid_numbers(served.dump()) == [1]
        assert gtid_numbers(stuck[0]) == [1]


def test_steps_after_now_are_released_when_a_consumer_attaches(tmp_path):
    with serve(tmp_path, LIVE) as served:
        ((file, position, _, _, executed),) = served.rows("SHOW BINARY LOG STATUS")
        assert (executed, served.rows("SELECT * FROM test.t")) == (f"{UUID}:1", [(1,)])
        assert gtid_numbers(served.dump(file, position)) == list(range(2, 11))
        assert served.rows("SELECT COUNT(*) FROM test.t") == [(10,)]


def test_a_command_releases_steps_unless_a_snapshot_is_open(tmp_path):
    with serve(tmp_path, "serve: {release: command}" + LIVE) as served, served.connect(database="test") as client:
        assert gtid_numbers(served.dump()) == [1]
        client.query("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        with pytest.raises(pymysql.MySQLError, match="1205"):
            served.rows("MKBINLOG RELEASE")
        client.query("COMMIT")
        assert client.query("MKBINLOG RELEASE TO later") == 1
        assert client.query("MKBINLOG RELEASE 3") == 3
        assert rows(client, "SELECT COUNT(*) FROM t") == [(5,)]
        assert gtid_numbers(served.dump()) == [1, 2, 3, 4, 5]
        assert client.query("MKBINLOG RELEASE") == 5


def test_an_interval_paces_the_release(tmp_path):
    with serve(tmp_path, "serve: {interval: 20ms}" + LIVE) as served:
        started, stream = time.monotonic(), served.dump(blocking=True)
        while gtid_numbers([next(stream)]) != [10]:
            pass
        assert time.monotonic() - started >= 9 * 0.02


@pytest.mark.parametrize(
    ("fault", "delivered", "last_type", "code"),
    [
        ("{do: drop, transaction: 2}", [1], XID, 2013),
        (f"{{do: drop, gtid: '{UUID.upper()}:3', type: Xid, bytes: 10}}", [1, 2, 3], 30, 2013),
        ("{do: error, transaction: 1, event: 2, code: 1317}", [1], GTID, 1317),
        ("{do: restart, file: mysql-bin.000002}", [1, 2], FORMAT, 2013),
    ],
)
def test_a_fault_fires_once_at_its_place(tmp_path, fault, delivered, last_type, code):
    with serve(tmp_path, f"serve: {{faults: [{fault}]}}" + TWO_FILES) as served:
        events, error = served.dump().until_error()
        assert (gtid_numbers(events), events[-1][4], error[0]) == (delivered, last_type, code)
        assert gtid_numbers(served.dump()) == [1, 2, 3, 4]
        assert served.log.read_text().count("fault") == 1


def test_a_stall_in_mid_packet_loses_nothing(tmp_path):
    with serve(tmp_path, "serve: {faults: [{do: stall, event: 3, bytes: 7, for: 100ms}]}" + TWO_FILES) as served:
        started = time.monotonic()
        assert as_files(served.dump()) == logs_in(build(tmp_path, TWO_FILES).out)
        assert time.monotonic() - started >= 0.1


def test_a_purge_leaves_a_late_client_nothing_to_resume_from(tmp_path):
    faults = "serve: {faults: [{do: purge, transaction: 2}, {do: drop, transaction: 2}]}"
    with serve(tmp_path, faults + TWO_FILES) as served:
        served.dump().until_error()
        assert served.rows("SELECT @@gtid_purged") == [(f"{UUID}:1-2",)]
        assert "purged" in served.dump(gtids={UUID: 1}).until_error()[1][1]


@pytest.mark.parametrize("version", ["5.7", "8.4"])
def test_after_a_failover_only_gtids_still_hold(tmp_path, version):
    faults = f"server: {{version: {version}}}\nserve: {{faults: [{{do: failover, transaction: 2, log_bin: other}}]}}"
    with serve(tmp_path, faults + TWO_FILES) as served:
        before = served.rows("SELECT @@server_uuid, @@server_id") + served.rows("SHOW BINARY LOGS")
        served.dump().until_error()
        after = served.rows("SELECT @@server_uuid, @@server_id") + served.rows("SHOW BINARY LOGS")
        assert all(old[0] != new[0] and old[1] != new[1] for old, new in zip(before, after, strict=True))
        assert served.dump("mysql-bin.000001").until_error()[1][0] == 1236
        assert gtid_numbers(served.dump(gtids={UUID: 1})) == [2, 3, 4]
        (tmp_path / "other").mkdir()
        for name, content in as_files(served.dump()).items():
            (tmp_path / "other" / name).write_bytes(content)
    mkbinlog("verify", tmp_path / "other")


def test_a_wrong_fault_is_refused_with_its_place(tmp_path):
    (tmp_path / "s.yaml").write_text("serve:\n  faults:\n    - {do: drop, for: 1s}\nsteps: []\n")
    assert "s.yaml:3:23: 'do: drop' takes no 'for'" in mkbinlog("serve", tmp_path / "s.yaml", status=1).stderr


def test_a_fault_at_an_unknown_type_of_event_is_refused(tmp_path):
    (tmp_path / "s.yaml").write_text("serve: {faults: [{do: drop, type: Unknown}]}\nsteps: [FLUSH LOGS]")
    assert "s.yaml:1:35: type cannot be 'Unknown'" in mkbinlog("serve", tmp_path / "s.yaml", "-P", 0, status=1).stderr
