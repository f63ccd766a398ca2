"""`corpus`: valid, varied and repeatable logs, narrowed as asked, in each form."""

import ast
import re
import struct

import events as e
import pytest
from harness import build, contents, dumped, mkbinlog

COUNT = 60


def corpus(out, *args, **options):
    return mkbinlog("corpus", "-o", out, *args, **options)


def covered(report):
    """The count and the names of each line of the report."""
    lines = re.findall(r"^([A-Za-z ]+?) +(\d+)(.*(?:\n .*)*)", report, re.M)
    return {title: (int(count), set(re.split(r",\s+", names.strip()))) for title, count, names in lines}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    out = tmp_path_factory.mktemp("corpus")
    result = corpus(out, "--count", COUNT, "--events", "--packets", "--go", "FuzzLog", "--dictionary")
    result.out, result.logs = out, sorted(out.glob("*.binlog"))
    return result


def test_each_log_is_sound_and_is_what_its_scenario_builds(made, tmp_path):
    assert len({log.read_bytes() for log in made.logs}) == COUNT
    for log in made.logs:
        mkbinlog("verify", log)
        scenario, changes = log.with_suffix(".yaml"), log.with_suffix(".changes.jsonl").read_bytes()
        is_of_events = b"- file:" in scenario.read_bytes()
        out = build(tmp_path, scenario, *([] if is_of_events else ["--expect"])).out
        assert next(out.glob("*.000001")).read_bytes() == log.read_bytes()
        assert changes == (b"" if is_of_events else (out / "changes.jsonl").read_bytes())


def test_a_few_logs_cover_much_and_the_report_is_true(made):
    report = covered(made.stdout)
    least = {"dialects": 9, "event types": 27, "column types": 28, "bitmap paddings": 8, "status variables": 20}
    assert {title: min(report[title][0], count) for title, count in least.items()} == least
    assert {event["type"] for log in made.logs for event in dumped(log)} == report["event types"][1]


def test_the_seed_decides(made, tmp_path):
    corpus(tmp_path, "--count", 3, "--seed", 2)
    assert contents(tmp_path)["0001.binlog"] != made.logs[0].read_bytes()
    corpus(tmp_path, "--count", 2)
    assert [log.read_bytes() for log in sorted(tmp_path.glob("*.binlog"))] == [p.read_bytes() for p in made.logs[:2]]


def test_narrowing(tmp_path):
    options = ["--versions", "5.7, 8.4.2", "--types", "VarChar,json,date", "--without-types", "date"]
    corpus(tmp_path, "--count", 30, *options, "--without-events", "rows_query,Transaction_payload", "--max-size", 900)
    logs, types = sorted(tmp_path.glob("*.binlog")), set()
    assert len(logs) == 30
    assert {log.read_bytes()[25:30] for log in logs} == {b"5.7.2", b"8.4.2"}
    for log in logs:
        assert log.stat().st_size <= 900
        assert not {event.type for event in e.events(log)} & {29, 40}
        for table_map in e.of_type(e.TABLE_MAP, log):
            _, _, columns = table_map.body[8:].split(b"\0", 2)
            types.update(columns[1 : 1 + columns[0]])
    assert types == {15, 245}


def test_packets_hold_the_log(made):
    for log in made.logs:
        stream, payloads = (made.out / "packets" / f"{log.stem}.packets").read_bytes(), []
        while stream:
            size = int.from_bytes(stream[:3], "little")
            assert stream[3] == len(payloads) + 1
            payloads.append(stream[4 : 4 + size])
            stream = stream[4 + size :]
        rotate, *events, end = payloads
        assert (rotate[5], end[0], {event[0] for event in events}) == (e.ROTATE, 0xFE, {0})
        stored = bytearray(log.read_bytes()[4:])
        stored[17] &= ~1  # a source clears the in-use flag
        assert b"".join(event[1:] for event in events if event[5] != 27) == stored


def test_single_events_come_with_what_they_need(made):
    singles = sorted((made.out / "events").iterdir())
    assert {path.stem.split("-")[2] for path in singles} == covered(made.stdout)["event types"][1]
    for path in singles[:: len(singles) // 40]:
        number, position, name = path.stem.split("-")
        *context, last = dumped(path)
        source = (made.out / f"{number}.binlog").read_bytes()[int(position) :]
        assert source[19 : struct.unpack_from("<I", source, 9)[0] - 4] in path.read_bytes()
        if re.match("(Write|Update|Delete)_rows", name):
            assert [event["type"] for event in context] == ["Format_desc", "Table_map"]
            assert last["rows"]


def test_go_seeds_and_the_dictionary(made):
    for log in made.logs:
        header, value = (made.out / "testdata" / "fuzz" / "FuzzLog" / log.stem).read_text().splitlines()
        assert header == "go test fuzz v1"
        assert ast.literal_eval("b" + value.removeprefix("[]byte(")[:-1]) == log.read_bytes()
    tokens = [ast.literal_eval("b" + line) for line in (made.out / "binlog.dict").read_text().splitlines()]
    assert {b"\xfebin", b"BEGIN"} < set(tokens)
    assert 50 < len(tokens) == len(set(tokens)) <= 256


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["--types", "varchr"], 2, "did you mean 'varchar'"),
        (["--without-events", "Rows_quer"], 2, "did you mean 'Rows_query'"),
        (["--versions", "4.1"], 2, "unknown server version '4.1'"),
        (["--go", "../x"], 2, "such as FuzzBinlog"),
        (["--max-size", "100", "--versions", "8.4", "--types", "year"], 1, "no log meets these limits"),
    ],
)
def test_refusals_leave_nothing(args, status, message, tmp_path):
    assert message in corpus(tmp_path / "out", *args, status=status).stderr
    assert not (tmp_path / "out").exists()
