"""The examples in scenarios/ build what their comments say, and equal their golden files."""

import uuid

import events as e
import pytest
from harness import ROOT, SCENARIOS, build, mkbinlog

GOLDEN = ROOT / "golden"
# The 4 GiB example is in tests/real; the workloads, the catalog and the lessons have their own tests.
WORKLOADS = ("bench-", "order-entry", "sysbench", "position-wrap")
EXAMPLES = sorted(
    path
    for path in SCENARIOS.rglob("*.*")
    if not path.name.startswith(WORKLOADS) and path.parent.name not in ("catalog", "lessons")
)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_equals_its_golden_files(example):
    mkbinlog("build", example, "--verify", "--golden", GOLDEN / example.stem)


def test_transcript_has_the_checksums_of_a_real_5_7_30(tmp_path):
    log = build(tmp_path, SCENARIOS / "transcript-5.7.30.yaml").out / "mysql-bin.000011"
    assert log.stat().st_size == 532
    assert [event.end for event in e.events(log)] == [123, 194, 259, 333, 397, 447, 501, 532]
    crcs = " ".join(f"{event.crc:08x}" for event in e.events(log))
    assert crcs == "0e9ca4d1 4bcad90b c0094738 7dc3489c f76dc5b2 37c45256 7a46c005 3ea888e1"


def test_a_long_delete_lands_between_two_inserts(tmp_path):
    log = e.events(build(tmp_path, SCENARIOS / "overtaken-delete.yaml").out / "mysql-bin.000001")[2:-1]
    first, delete, last = log[:5], log[5:-5], log[-5:]
    assert [group[0].number(17, 8) for group in (first, delete, last)] == [1000922, 1000923, 1000924]
    assert [event.size for event in first] == [event.size for event in last] == [65, 72, 52, 40, 31]
    assert {event.time for event in delete} == {1487032783}
    sizes = [event.size for event in delete if event.type == e.DELETE_ROWS]
    assert len(sizes) > 10000
    assert all(8000 < size <= 8192 + 23 for size in sizes[:-1])


def test_a_large_row_has_an_event_to_itself(tmp_path):
    rows = e.of_type(e.WRITE_ROWS, build(tmp_path, SCENARIOS / "large-row.yaml").out / "mysql-bin.000001")
    assert [event.size for event in rows] == [43, 20037, 49]


def test_insert_select_is_one_statement_in_many_events(tmp_path):
    built = build(tmp_path, SCENARIOS / "insert-select.yaml")
    log = built.out / "mysql-bin.000001"
    assert "1 transaction, 40000 rows" in built.stderr
    assert len(e.of_type(e.TABLE_MAP, log)) == 1
    *earlier, last = [event.number(6, 2) for event in e.of_type(e.WRITE_ROWS, log)]
    assert (set(earlier), last) == ({0}, 1)


def rare(name, folder):
    return build(folder, SCENARIOS / "rare" / f"{name}.yaml").out


def test_file_1000000_follows_999999(tmp_path):
    out = rare("file-999999", tmp_path)
    assert (out / "mysql-bin.index").read_text() == "./mysql-bin.999999\n./mysql-bin.1000000\n"
    assert e.events(out / "mysql-bin.999999")[-1].body[8:] == b"mysql-bin.1000000"


def test_a_table_id_names_another_table_after_a_restart(tmp_path):
    out = rare("table-id-reuse", tmp_path)
    (before,), (after,) = (e.of_type(e.TABLE_MAP, out / f"mysql-bin.00000{n}") for n in (1, 2))
    assert before.number(0, 6) == after.number(0, 6)
    assert b"invoices" in before.body
    assert b"visits" in after.body


def test_an_incident_ends_its_file(tmp_path):
    *_, incident, rotate = e.events(rare("incident", tmp_path) / "mysql-bin.000001")
    assert (incident.type, rotate.type) == (e.INCIDENT, e.ROTATE)
    assert incident.body == b"\x01\x00\x2fThe content of the statement cache is corrupted"


def test_several_sources(tmp_path):
    out = rare("several-sources", tmp_path)
    gtids = [gtid for n in (1, 2) for gtid in e.of_type(e.GTID, out / f"mysql-bin.00000{n}")]
    found = [(str(uuid.UUID(bytes=gtid.body[1:17]))[:4], gtid.number(17, 8), gtid.server_id) for gtid in gtids]
    assert found == [("3e11", 1, 1), ("aaaa", 45, 11), ("bbbb", 7, 22), ("3e11", 2, 1)]
    assert e.of_type(e.PREVIOUS_GTIDS, out / "mysql-bin.000002")[0].number(0, 8) == 3


def test_a_torn_tail_is_the_start_of_the_whole_log(tmp_path):
    example = (SCENARIOS / "rare" / "torn-tail.yaml").read_text()
    torn = (rare("torn-tail", tmp_path) / "mysql-bin.000001").read_bytes()
    whole = build(tmp_path, example.replace("tear: 40, ", "") + "end: open\n").out / "mysql-bin.000001"
    assert torn == whole.read_bytes()[:-40]
