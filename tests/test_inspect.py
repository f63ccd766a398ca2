"""dump, stats and diff."""

import json
import os
import pty
import struct
import subprocess

import pytest
from events import BODY, GTID, QUERY, TABLE_MAP, WRITE_ROWS, XID, event_of, indexes, join, split
from harness import PROGRAM, RECORDINGS, UUID, build, drain_terminal, dumped, mkbinlog

LOG = RECORDINGS / "core-rows-query" / "8.4.2" / "mysql-bin.000001"
SESSIONS = RECORDINGS / "core-sessions" / "8.4.2"
COMPRESSED = RECORDINGS / "opt-compression" / "8.4.2"
FORMATS = ["tree", "mysqlbinlog", "hex", "jsonl", "changes"]


def edited(tmp_path, edit):
    events = split(LOG.read_bytes())
    edit(events)
    (tmp_path / "edited").write_bytes(join(events))
    return tmp_path / "edited"


def test_tree_indents_under_transaction_and_statement():
    tree = mkbinlog("dump", LOG).stdout.splitlines()
    assert tree[6].startswith("       377        456  2024-01-01 00:00:02      79  Gtid")
    assert [line[52:] for line in tree[7:14]] == [
        "├─ Query BEGIN",
        "├─ Rows_query INSERT INTO t1 VALUES (1, 'aa'), (2, 'bb')",
        "│  ├─ Table_map test.t1 as 122",
        "│  └─ Write_rows test.t1, 2 rows",
        "│       (1, 'aa')",
        "│       (2, 'bb')",
        "└─ Xid 16",
    ]


@pytest.mark.parametrize(
    "case", ["type-metadata-full/9.6.0", "opt-tagged-gtids/8.4.2", "opt-mariadb-compress-domains/10.11.19-MariaDB"]
)
def test_hex_shows_each_byte_once_and_in_order(case):
    log = RECORDINGS / case / "mysql-bin.000002"
    log = log if log.exists() else log.with_suffix(".000001")
    shown = b""
    for line in mkbinlog("dump", log, "--format", "hex").stdout.splitlines():
        if line[:10].strip().isdigit():
            assert int(line[:10]) == len(shown)
            shown += bytes.fromhex(line[10:60])
    assert shown == log.read_bytes()


def test_jsonl_has_a_line_for_each_top_level_event():
    events = dumped(COMPRESSED / "mysql-bin.000001")
    assert len(events) == len(split((COMPRESSED / "mysql-bin.000001").read_bytes()))
    assert [event["pos"] for event in events[1:]] == [event["next_pos"] for event in events[:-1]]
    inner = next(event["events"] for event in events if event["type"] == "Transaction_payload")
    assert [event["type"] for event in inner] == ["Query", "Table_map", "Write_rows", "Xid"]
    assert inner[2]["rows"] == [{"after": {"@1": 1, "@2": "short"}}]


def test_jsonl_stays_whole_when_payloads_span_writes(tmp_path):
    scenario = """
    server: {binlog_transaction_compression: ON}
    steps:
      - CREATE TABLE t (id INT PRIMARY KEY)
      - generate: {transactions: 2000, each: [{insert: t}]}
    """
    events = dumped(build(tmp_path, scenario).out)
    assert sum(len(event.get("events", [])) for event in events) == 4 * 2000


def test_changes_has_a_line_for_each_row():
    update = dumped(LOG, form="changes")[2]
    assert (update["op"], update["db"], update["table"]) == ("update", "test", "t1")
    assert (update["before"]["@2"], update["after"]["@2"]) == ("bb", "cc")


def test_unknown_events_and_metadata_are_shown(tmp_path):
    def edit(events):
        events[indexes(events, TABLE_MAP)[0]] += b"\x63\x02hi"
        events.insert(2, event_of(100, b"\xab"))

    events = dumped(edited(tmp_path, edit))
    assert (events[2]["type"], events[2]["type_code"], events[2]["body"]) == ("Unknown", 100, "ab")
    assert next(event for event in events if event["type"] == "Table_map")["metadata"]["unknown_99"] == "6869"


@pytest.mark.parametrize(
    ("options", "positions"),
    [
        (["--start-position", 377, "--stop-position", 597], [377, 456, 531]),
        (["--start-datetime", "2024-01-01 00:00:01", "--stop-datetime", "2024-01-01T08:00:02+08:00"], [158, 235]),
        (["--include-gtids", f"{UUID.upper()}:1-2", "--exclude-gtids", f"{UUID}:2"], [4, 127, 158, 235, 2080]),
        (["--database", "other"], [4, 127, 2080]),
    ],
)
def test_filters(options, positions):
    assert [event["pos"] for event in dumped(LOG, *options)] == positions


def test_a_table_filter_keeps_the_transactions_that_touch_it():
    events = dumped(SESSIONS, "--table", "test.entry")
    touching = {change["gtid"] for change in dumped(SESSIONS, form="changes") if change["table"] == "entry"}
    assert {event["table"] for event in events if "table" in event} == {"entry"}
    assert {event["gtid"] for event in events if event["type"] == "Gtid"} == touching
    assert sum(event["type"] == "Xid" for event in events) == len(touching)
    assert not any(event["type"] == "Transaction_payload" for event in dumped(COMPRESSED, "--table", "none"))


@pytest.mark.parametrize("option", ["--start-datetime", "--include-gtids", "--start-position"])
def test_a_wrong_filter_is_wrong_usage(option):
    assert "soon" in mkbinlog("dump", LOG, option, "soon", status=2).stderr


def on_terminal(*args, **environment):
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | environment
    with subprocess.Popen([PROGRAM, *args], stdout=theirs, env=environment | {"TERM": "xterm"}):
        os.close(theirs)
        return drain_terminal(ours)


@pytest.mark.parametrize("command", [["stats"], *(["dump", "--format", form] for form in FORMATS)], ids=" ".join)
def test_no_control_character_reaches_a_terminal(command, tmp_path):
    def edit(events):
        for event in events[1:]:
            event[:] = event.replace(b"test", b"\x1b]\xc2\x9b").replace(b"bb", b"\7\x7f")

    shown = on_terminal(*command, edited(tmp_path, edit), NO_COLOR="1")
    assert b"t1" in shown
    assert not any(control in shown for control in (b"\x1b", b"\7", b"\x7f", b"\xc2\x9b"))


def test_colour_is_for_terminals():
    assert b"\x1b[32mWrite_rows" in on_terminal("dump", LOG)


def test_a_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([PROGRAM, "dump", LOG], stdout=writing, stderr=subprocess.PIPE, restore_signals=False)
    os.close(writing)
    assert result.stderr == b""


def test_dump_shows_what_comes_before_the_damage(tmp_path):
    (tmp_path / "cut").write_bytes(LOG.read_bytes()[:400])
    result = mkbinlog("dump", tmp_path / "cut", "--format", "jsonl", status=1)
    assert len(result.stdout.splitlines()) == 4
    assert "offset 377" in result.stderr


def test_stats_agree_with_the_events():
    stats = json.loads(mkbinlog("stats", SESSIONS, "--json").stdout)
    events, changes = dumped(SESSIONS), dumped(SESSIONS, form="changes")
    assert (stats["events"], stats["bytes"]) == (len(events), events[-1]["next_pos"])
    for table in stats["tables"]:
        for op in ("insert", "update", "delete"):
            assert table[op + "s"] == sum((row["table"], row["op"]) == (table["table"], op) for row in changes)
    lengths = [event["transaction_length"] for event in events if event["type"] == "Gtid"]
    assert [one["bytes"] for one in stats["largest"]] == sorted(lengths, reverse=True)
    assert sum(period["bytes"] for period in stats["periods"]) == sum(lengths)
    assert (stats["longest"][0]["gtid"], stats["longest"][0]["seconds"]) == (f"{UUID}:5", 3536)
    assert "2024-01-01 00:05:00  " + "█" * 30 in mkbinlog("stats", SESSIONS).stdout


def test_diff_names_the_cause_and_not_its_consequences(tmp_path):
    def edit(events):
        rows = events[indexes(events, WRITE_ROWS)[0]]
        rows[:] = rows.replace(b"\2bb", b"\3bbb")
        events[indexes(events, GTID)[1]][BODY + 50] += 1

    assert mkbinlog("diff", LOG, LOG).stdout == ""
    heading, *fields = mkbinlog("diff", LOG, edited(tmp_path, edit), status=1).stdout.splitlines()
    assert heading == f"Write_rows at {LOG}:653 and {tmp_path / 'edited'}:653"
    assert fields == ["  rows[1].after.@2: 'bb' != 'bbb'"]


def test_diff_finds_a_lone_checksum_and_a_missing_end(tmp_path):
    (tmp_path / "flipped").write_bytes(LOG.read_bytes()[:-1] + b"\0")
    assert "checksum: " in mkbinlog("diff", LOG, tmp_path / "flipped", status=1).stdout
    assert "second log ends" in mkbinlog("diff", LOG, edited(tmp_path, list.pop), status=1).stdout


def test_diff_sets_aside_what_differs_between_runs(tmp_path):
    def another_run(events):
        for event in events:
            if event[4] in (QUERY, XID, TABLE_MAP, 30, 31, 32):
                struct.pack_into("<I", event, BODY, struct.unpack_from("<I", event, BODY)[0] + 7)
            if event[4] == GTID:
                event[BODY + 42] ^= 1

    other = edited(tmp_path, another_run)
    assert "immediate_commit_timestamp" in mkbinlog("diff", LOG, other, status=1).stdout
    mkbinlog("diff", LOG, other, "--ignore-volatile")
    mkbinlog("diff", LOG, SESSIONS, "--ignore-volatile", status=1)
