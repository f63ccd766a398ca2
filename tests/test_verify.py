"""verify names each fault that can be told from a healthy log."""

import gzip
import shutil
import struct

import pytest
from events import (
    BODY,
    GTID,
    INCIDENT,
    PREVIOUS_GTIDS,
    TABLE_MAP,
    WRITE_ROWS,
    XID,
    event_of,
    indexes,
    join,
    split,
)
from harness import RECORDINGS, mkbinlog

OLD = (RECORDINGS / "core-autocommit" / "5.7.20" / "mysql-bin.000001").read_bytes()
NEW = (RECORDINGS / "core-autocommit" / "8.4.2" / "mysql-bin.000001").read_bytes()


def verify(tmp_path, data, status=1):
    (tmp_path / "log").write_bytes(data)
    return mkbinlog("verify", tmp_path / "log", status=status)


def without(kind, which=-1):
    events = split(OLD)
    del events[indexes(events, kind)[which]]
    return join(events)


def without_begin():
    events = split(OLD)
    del events[indexes(events, TABLE_MAP)[0] - 1]
    return join(events)


def changed(log, kind, at, layout, change, which=-1):
    events = split(log)
    event = events[indexes(events, kind)[which]]
    struct.pack_into(layout, event, BODY + at, change(struct.unpack_from(layout, event, BODY + at)[0]))
    return join(events)


def rearranged(arrange):
    """`arrange` gets the events before the last two transactions, each of those, and the rest."""
    events = split(OLD)
    first, second = indexes(events, GTID)[-2:]
    return join(arrange(events[:first], events[first:second], events[second:-1], events[-1:]))


def with_short_row():
    events = split(OLD)
    del events[indexes(events, WRITE_ROWS)[0]][-1]
    return join(events)


FAULTS = {
    "cut in an event": (OLD[:-30], "the file is cut"),
    "cut after the magic": (OLD[:4], "cut after its magic"),
    "cut after a Gtid": (rearranged(lambda head, a, b, _: head + a + b[:1]), "ends inside the transaction"),
    "cut before the Xid": (rearranged(lambda head, a, b, _: head + a + b[:-1]), "ends inside the transaction"),
    "zeroed tail": (OLD + bytes(100), "zeros"),
    "flipped bit": (OLD[:-40] + bytes([OLD[-40] ^ 1]) + OLD[-39:], "checksum"),
    "checksums switched off": (changed(OLD, 15, 95, "B", lambda _: 0), "bytes are left"),
    "text-mode copy": (OLD.replace(b"\n", b"\r\n"), "text mode"),
    "empty": (b"", "empty"),
    "gzipped": (gzip.compress(OLD), "gzip"),
    "re-encoded": (OLD.decode("latin-1").encode(), "re-encoded"),
    "encrypted": (b"\xfdbin" + OLD[4:], "encrypted"),
    "two files joined": (OLD + OLD, "joined"),
    "transaction missing": (rearranged(lambda head, a, b, end: head + b + end), "a transaction is missing"),
    "transaction repeated": (rearranged(lambda head, a, b, end: head + a + a + end), "is repeated"),
    "GTID reused": (changed(OLD, GTID, 17, "<Q", lambda number: number - 1), "is repeated"),
    "GTID number 0": (changed(OLD, GTID, 17, "<Q", lambda _: 0), "the number 0"),
    "two Gtids": (rearranged(lambda head, a, b, end: head + a[:1] + b + end), "has no end"),
    "no Gtid": (without(GTID), "no GTID event"),
    "no Xid": (without(XID, 0), "has no end"),
    "no last Xid": (without(XID), "has no end"),
    "no BEGIN": (without_begin(), "no BEGIN"),
    "no Table_map": (without(TABLE_MAP), "no Table_map"),
    "no Previous_gtids": (without(PREVIOUS_GTIDS), "Previous_gtids"),
    "wrong table id": (changed(OLD, WRITE_ROWS, 0, "<I", lambda number: number + 1), "no Table_map"),
    "no STMT_END": (changed(OLD, WRITE_ROWS, 6, "<H", lambda _: 0), "STMT_END_F"),
    "events after the end": (rearranged(lambda head, a, b, end: head + a + end + b), "after the file's Stop"),
    "wrong end_log_pos": (join(split(OLD), lambda event: event[4] == XID), "end_log_pos"),
    "wrong transaction_length": (changed(NEW, GTID, 49, "B", lambda size: size ^ 1), "transaction_length"),
    "wrong last_committed": (changed(OLD, GTID, 26, "<Q", lambda number: number + 1), "last_committed"),
    "wrong column count": (changed(OLD, WRITE_ROWS, 10, "B", lambda count: count + 1), "columns"),
    "value past its event": (with_short_row(), "runs past the end"),
    "incident": (
        rearranged(lambda head, a, b, end: head + a + [event_of(INCIDENT, b"\1\0\4lost")] + b + end),
        "changes are missing",
    ),
    "unknown type": (rearranged(lambda head, a, b, end: head + a + [event_of(100)] + b + end), "ignorable"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_names_a_fault(fault, tmp_path):
    data, cause = FAULTS[fault]
    message = verify(tmp_path, data).stderr
    assert message.startswith(f"{tmp_path / 'log'}: offset ")
    assert cause in message.removeprefix(str(tmp_path))


def test_only_auroras_clock_may_run_on_from_an_earlier_file(tmp_path):
    events = split(OLD)
    for index in indexes(events, GTID):
        last_committed, sequence_number = struct.unpack_from("<QQ", events[index], BODY + 26)
        struct.pack_into("<QQ", events[index], BODY + 26, last_committed + 500, sequence_number + 500)
    assert "is 501, not 1" in verify(tmp_path, join(events)).stderr
    events[0][-1:-1] = bytes(62)  # Aurora describes 100 event types
    verify(tmp_path, join(events), status=0)


def test_gives_the_last_good_position(tmp_path):
    good = rearranged(lambda head, a, b, _: head + a)
    assert verify(tmp_path, OLD[: len(good) + 100]).stderr.endswith(f"log:{len(good)}\n")


ODDITIES = {
    "no closing event": join(split(OLD)[:-1]),
    "gap from GTID_NEXT": changed(OLD, GTID, 17, "<Q", lambda number: number + 100),
    "ignorable type": rearranged(lambda head, a, b, end: head + a + [event_of(100, b"x", 0x80)] + b + end),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_passes_a_healthy_oddity(oddity, tmp_path):
    assert verify(tmp_path, ODDITIES[oddity], status=0).stdout.startswith("ok: 1 file")


@pytest.fixture(params=["core-files/8.4.2", "core-files-mariadb/10.11.19-MariaDB"])
def files(request, tmp_path):
    return shutil.copytree(RECORDINGS / request.param, tmp_path / "log", copy_function=shutil.copyfile)


@pytest.mark.parametrize("order", [(1, 3), (1, 1, 2), (1, 3, 2)])
def test_finds_files_missing_repeated_or_out_of_order(files, order):
    (files / "mysql-bin.index").write_text("".join(f"./mysql-bin.{number:06}\n" for number in order))
    assert "missing, repeated or out of order" in mkbinlog("verify", files, status=1).stderr


def test_finds_a_listed_file_missing(files):
    (files / "mysql-bin.000002").unlink()
    assert "mysql-bin.000002: this file is missing" in mkbinlog("verify", files, status=1).stderr


def test_finds_a_file_cut_between_transactions(files):
    first = files / "mysql-bin.000001"
    first.write_bytes(join(split(first.read_bytes())[:-1]))
    assert "lacks its Rotate" in mkbinlog("verify", files, status=1).stderr


def test_finds_a_wrong_rotate_target(files):
    first = files / "mysql-bin.000001"
    events = split(first.read_bytes())
    events[-1][-1:] = b"7"
    first.write_bytes(join(events))
    assert "leads to mysql-bin.000007" in mkbinlog("verify", files, status=1).stderr


def test_reads_an_index_as_people_copy_it_or_none(files):
    clean = mkbinlog("verify", files).stdout
    index = files / "mysql-bin.index"
    lines = index.read_text().replace("./", "/var/lib/mysql/").replace("\n", "\r\n\r\n")
    index.write_bytes(lines.encode("utf-8-sig"))
    assert mkbinlog("verify", index).stdout == clean
    index.unlink()
    assert mkbinlog("verify", files).stdout == clean


def test_reads_stdin():
    assert mkbinlog("verify", "-", input=NEW, text=False).stdout.startswith(b"ok: 1 file, %d bytes" % len(NEW))


def test_a_missing_path_is_an_io_failure(tmp_path):
    assert "cannot open" in mkbinlog("verify", tmp_path / "nothing", status=2).stderr
