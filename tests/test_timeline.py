"""The timeline command. tests/real/test_timeline_page.py has the page in a browser."""

import json
import re
from xml.etree import ElementTree

import pytest
from harness import RECORDINGS, SANITIZED, SCENARIOS, build, mkbinlog

TABLE = "setup: [CREATE TABLE t (id INT PRIMARY KEY)]\n"
CASES = [
    *(SCENARIOS / f"{name}.yaml" for name in ("rollbacks", "rotation", "lock-wait", "mariadb", "order-entry")),
    *(path.parent / "scenario.yaml" for path in sorted(RECORDINGS.glob("trx-*/8.4.2"))),
    SCENARIOS / "rare" / "incident.yaml",
    SCENARIOS / "shop.sql",
]


def timeline(scenario, *args, **options):
    return mkbinlog("timeline", "-", *args, input=scenario, **options).stdout


def story_of(page):
    return json.loads(re.search(r'id="story">(.*?)</script>', page, re.DOTALL)[1])


def entries_of(story):
    return [(moment, entry) for moment in story["moments"] for entry in moment["entries"]]


@pytest.mark.parametrize("scenario", CASES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_what_is_shown_is_in_the_built_log(tmp_path, scenario):
    out = build(tmp_path, scenario).out
    page = mkbinlog("timeline", scenario, "--format", "html").stdout
    ElementTree.fromstring(re.search("<svg.*</svg>", page, re.DOTALL)[0])
    for _, entry in entries_of(story_of(page)):
        log = (out / entry["file"]).read_bytes()
        for event in entry["events"]:
            if "hex" in event and event["type"] != "Format_desc":
                assert log.startswith(bytes.fromhex(event["hex"][0]), event["offset"])


@pytest.mark.parametrize("setting", ["version=8.4", "binlog_transaction_compression=ON", "version=10.11-MariaDB"])
def test_a_transaction_is_joined_to_its_commit_and_to_its_first_change(setting):
    scenario = """
setup: [CREATE TABLE t (id INT PRIMARY KEY), CREATE TABLE m (id INT PRIMARY KEY) ENGINE=MyISAM]
steps:
  - {session: a, sql: BEGIN; INSERT INTO t VALUES (1)}
  - {session: b, sql: INSERT INTO m VALUES (2)}
  - {session: a, sql: INSERT INTO t VALUES (3)}
  - {session: a, sql: CREATE TABLE u (id INT)}
"""
    story = story_of(timeline(scenario, "--format", "html", "--set", setting))
    joins = [(moment["text"][:13], entry["since"]) for moment, entry in entries_of(story) if entry["ordinal"]]
    assert joins == [("INSERT INTO m", -1), ("CREATE TABLE ", 2), ("CREATE TABLE ", -1)]


def test_a_commit_shows_even_inside_a_fold():
    inserts = [f"INSERT INTO t VALUES ({n})" for n in range(1, 200)]
    steps = [
        {"session": "a", "sql": "BEGIN; INSERT INTO t VALUES (0)"},
        {"session": "b", "takes": "50.5s", "sql": "INSERT INTO t VALUES (-1)"},
    ]
    steps += [*inserts[:100], {"session": "a", "sql": "COMMIT"}, *inserts[100:]]
    text = timeline(TABLE + "steps: " + json.dumps(steps), "--limit", 12)
    assert re.search(r"\[ends after 50.5s\] ─*▶ \d+ +:51 ", text)
    assert re.search(r"COMMIT ─+▶ \d+ +:102 ", text)
    assert re.search(r"\(199\) ─+▶ \d+ +:201 ", text)
    folded = sum(map(int, re.findall(r"(\d+) transactions", text)))
    assert folded + text.count("▶") == 201
    assert text.count("▶") < 16


@pytest.mark.parametrize("compression", ["OFF", "ON"])
def test_a_workload_folds_and_the_steps_after_it_show(compression):
    scenario = TABLE + "steps:\n- generate: {transactions: 20000, sessions: 3, each: [{insert: t}]}\n- TRUNCATE t"
    page = timeline(scenario, "--format", "html", "--set", f"binlog_transaction_compression={compression}")
    logged = [(moment["text"], entry["ordinal"]) for moment, entry in entries_of(story_of(page)) if entry["ordinal"]]
    assert logged == [*(("COMMIT", n) for n in range(1, len(logged))), ("TRUNCATE t", 20001)]
    assert len(logged) > 10
    assert len(page) < 300_000


@pytest.mark.skipif(SANITIZED, reason="it makes 100 MB")
def test_a_huge_transaction_makes_a_small_page():
    page = mkbinlog("timeline", SCENARIOS / "overtaken-delete.yaml", "--format", "html").stdout
    assert len(page) < 100_000
    assert re.search(r'"\d{4,} more events"', page)


def test_a_torn_commit_is_named():
    assert "a torn transaction" in mkbinlog("timeline", SCENARIOS / "rare" / "torn-tail.yaml").stdout


def test_sql_and_names_stay_text():
    sql = "CREATE TABLE t (id INT) /* \x1b[2J\uffff</svg>&\n表 */"
    scenario = "steps: " + json.dumps([{"session": "<\x07>", "sql": sql}])
    shown = r"CREATE TABLE t (id INT) /* \x1b[2J�</svg>& 表 */"
    text = timeline(scenario)
    assert shown in text
    assert not re.search("[\x00-\x09\x0b-\x1f]", text)
    texts = list(ElementTree.fromstring(timeline(scenario, "--format", "svg")).itertext())
    assert {shown, r"<\x07>"} <= set(texts)


def test_a_failure_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "page.HTML"
    timeline(TABLE + "steps: [BEGIN]", "-o", path)
    before = path.read_text()
    assert before.startswith("<!DOCTYPE html>")
    result = mkbinlog("timeline", "-", "-o", path, input="steps: [DELETE FROM nothing]", status=1)
    assert ":1:21: " in result.stderr
    assert path.read_text() == before
    assert list(tmp_path.iterdir()) == [path]


def test_an_unknown_ending_is_a_usage_error(tmp_path):
    result = mkbinlog("timeline", SCENARIOS / "first.yaml", "-o", tmp_path / "a.png", status=2)
    assert ".html, .svg or .txt" in result.stderr


def test_the_scenario_is_never_written_over(tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text("steps: [BEGIN]")
    assert "is the scenario" in mkbinlog("timeline", path, "-o", path, "--format", "html", status=2).stderr
    assert path.read_text() == "steps: [BEGIN]"
