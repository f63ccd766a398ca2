"""`damage`: each fault is made, labelled, and reported by `verify` for its own cause."""

import gzip
import json
import shutil
import struct
import zlib

import pytest
from harness import RECORDINGS, build, contents, dumped, mkbinlog

# What `verify` must say of each fault; and for those of structure, that the framing is intact.
BROKEN = {
    "cut-in-event": "is cut",
    "crash-in-event": "in use",
    "cut-after-magic": "after its magic",
    "cut-between-transactions": "is cut|missing",
    "cut-after-gtid": "ends inside the transaction",
    "cut-after-table-map": "ends inside the transaction",
    "cut-before-commit": "ends inside the transaction",
    "zeroed-tail": "zeros",
    "zeroed-hole": "zeros",
    "zeroed-row": "checksum",
    "flipped-bit": "checksum",
    "checksum-algorithm": "checksum",
    "oversized-event": "size is wrong",
    "text-mode-copy": "text mode",
    "re-encoded": "re-encoded",
    "gzipped": "gzip",
    "empty-file": "empty",
    "joined-files": "joined",
    "wrong-position": "end_log_pos",
}
STRUCTURAL = {
    "missing-file": "file is missing",
    "repeated-file": "repeated",
    "swapped-files": "out of order",
    "wrong-rotate": "it leads to",
    "event-after-rotate": "after the file's Rotate",
    "no-previous-gtids": "Previous_gtids",
    "gtid-gap": "missing",
    "repeated-transaction": "repeated",
    "reused-gtid": "repeated",
    "double-gtid": "has no end",
    "no-gtid": "no GTID event",
    "no-begin": "no BEGIN",
    "no-xid": "no end",
    "no-table-map": "no Table_map",
    "no-statement-end": "STMT_END_F",
    "wrong-table-id": "no Table_map",
    "wrong-column-count": "columns",
    "value-overrun": "past|runs",
    "wrong-transaction-length": "transaction_length",
    "wrong-last-committed": "last_committed",
    "incident": "changes are missing",
    "unknown-event": "type 100",
}
FAULTS = BROKEN | STRUCTURAL
SCENARIO = """
steps:
  - CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(300))
  - generate: {transactions: 2, each: [{insert: t, rows: 2}, {update: t}]}
  - FLUSH LOGS
  - generate: {transactions: 2, each: [{insert: t, rows: 2}, {delete: t}]}
  - FLUSH LOGS
  - INSERT INTO t VALUES (1000, 'last')
"""
NEEDS_CHECKSUMS = {"zeroed-row", "flipped-bit", "checksum-algorithm"}
SOURCES = {
    "8.4": ([], set()),
    "5.7": (["version=5.7", "binlog_checksum=NONE"], {"wrong-transaction-length", *NEEDS_CHECKSUMS}),
    "payload": (["binlog_transaction_compression=ON"], {"cut-after-table-map", "cut-before-commit", "zeroed-row"}),
    "mariadb": (
        ["version=10.11", "log_bin_compress=ON", "log_bin_compress_min_len=10"],
        {"no-begin", "wrong-transaction-length", "wrong-last-committed", "zeroed-row"},
    ),
}


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    return {
        name: build(tmp_path_factory.mktemp("source"), SCENARIO, *(f"--set={s}" for s in settings)).out
        for name, (settings, _) in SOURCES.items()
    }


def damage(log, fault, out, *args, **options):
    result = mkbinlog("damage", log, "--fault", fault, "-o", out, *args, **options)
    return result if result.returncode else json.loads((out / "label.json").read_text())


def assert_framed(log, checksums):
    at = 4
    while at < len(log):
        size, end = struct.unpack_from("<II", log, at + 9)
        assert end == at + size
        assert not checksums or zlib.crc32(log[at : end - 4]) == int.from_bytes(log[end - 4 : end], "little")
        at = end
    assert at == len(log)


def test_list_names_each_fault():
    assert sorted(mkbinlog("damage", "--list").stdout.splitlines()) == sorted(FAULTS)


@pytest.mark.parametrize("source", SOURCES)
def test_each_fault_is_reported_where_its_label_says(logs, source, tmp_path):
    before, out = contents(logs[source]), tmp_path / "out"
    for seed, fault in enumerate(FAULTS):
        if fault in SOURCES[source][1]:
            assert f"no place for {fault}: that takes a" in damage(logs[source], fault, out, status=1).stderr
            continue
        label = damage(logs[source], fault, out, "--seed", seed)
        report = mkbinlog("verify", out, status=1).stderr
        assert any(cause in report for cause in FAULTS[fault].split("|")), (fault, report)
        good = label["last_good_file"] and f"{out}/{label['last_good_file']}:{label['last_good_position']}"
        assert report.endswith(f"last good position: {good or 'none'}\n")

        after, faulty = contents(out), label["file"]
        assert all(after[name] == before[name] for name in before if name[-1].isdigit() and name != faulty)
        if fault in STRUCTURAL and fault != "missing-file":
            assert_framed(after[faulty], checksums=source != "5.7")
        if label["last_good_file"] == faulty and fault != "repeated-transaction":
            same = slice(23, label["last_good_position"])  # after the in-use flag
            assert after[faulty][same] == before[faulty][same], fault
    assert contents(logs[source]) == before


def test_a_seed_picks_the_place(logs, tmp_path):
    labels = [damage(logs["8.4"], "no-xid", tmp_path / str(i), "--seed", i % 6) for i in range(7)]
    assert len({(label["file"], label["position"]) for label in labels}) > 2
    assert contents(tmp_path / "0") == contents(tmp_path / "6")


def test_a_position_picks_the_place(logs, tmp_path):
    name, out = "mysql-bin.000002", tmp_path / "out"
    events = dumped(logs["8.4"] / name)
    xid = [event["end_log_pos"] - event["size"] for event in events if event["type_code"] == 16][1]
    label = damage(logs["8.4"], "no-xid", out, "--file", name, "--position", xid - 5)
    assert (label["file"], label["position"], label["event"], label["gtid"][-2:]) == (name, xid, "Xid", ":5")
    damage(logs["8.4"], "cut-in-event", out, "--file", name, "--position", xid + 7)
    assert (out / name).stat().st_size == xid + 7
    assert "no place" in damage(logs["8.4"], "no-xid", out, "--position", 10**6, status=1).stderr
    assert "no file 'x'" in damage(logs["8.4"], "no-xid", out, "--file", "x", status=1).stderr


def test_a_lone_file_and_a_pipe(tmp_path):
    log = RECORDINGS / "core-sessions" / "8.4.2" / "mysql-bin.000001"
    damage(log, "gzipped", tmp_path / "file")
    assert gzip.decompress((tmp_path / "file" / log.name).read_bytes()) == log.read_bytes()
    damage(log, "no-begin", tmp_path / "file")
    damage("-", "no-begin", tmp_path / "pipe", input=log.read_bytes(), text=False)
    assert (tmp_path / "pipe" / "stdin.binlog").read_bytes() == (tmp_path / "file" / log.name).read_bytes()
    assert "no BEGIN" in mkbinlog("verify", tmp_path / "pipe", status=1).stderr


def test_the_source_is_never_replaced(logs, tmp_path):
    source = shutil.copytree(logs["8.4"], tmp_path / "source")
    (tmp_path / "link").symlink_to(source)
    assert "replace its source" in damage(tmp_path / "link", "empty-file", source, status=1).stderr
    (source / ".mkbinlog").unlink()
    before = contents(source)
    assert "will not replace" in damage(source, "empty-file", source, status=1).stderr
    assert contents(source) == before


def test_refusals_leave_nothing(logs, tmp_path):
    assert "did you mean 'no-xid'" in damage(logs["8.4"], "noxid", tmp_path / "out", status=2).stderr
    damage(logs["8.4"], "no-xid", tmp_path / "bad")
    assert "only a sound log" in damage(tmp_path / "bad", "incident", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()
