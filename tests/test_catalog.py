"""The fixture catalog. The recordings that link to its scenarios hold them to real servers."""

import json
import re

import pytest
from harness import ROOT, SCENARIOS, build, contents, mkbinlog

SOURCES = {path.stem: path for path in SCENARIOS.rglob("*.yaml") if "\n# A consumer must " in path.read_text()}
LARGE = {"huge-row", "position-wrap"}


def catalog(*args, **options):
    return mkbinlog("catalog", *args, **options)


def folders(out):
    return {path.name for path in out.iterdir() if path.is_dir()}


def test_the_list_and_the_manual_name_each_entry():
    rows = dict(line.split(None, 1) for line in catalog().stdout.splitlines()[1:])
    assert list(rows) == sorted(SOURCES, key=lambda name: f"{name}.yaml")
    assert rows["vector"] == "know the VECTOR type, and its field in the table map. [MySQL 9.0+]"
    table = (ROOT / "docs/catalog.md").read_text().split("## Entries")[1].split("\n## ")[0]
    assert sorted(re.findall(r"`([a-z0-9-]+)`", table)) == sorted(SOURCES)


def test_all_are_what_build_makes_of_their_scenarios(tmp_path):
    catalog("build", "all", "-o", tmp_path / "all")
    assert folders(tmp_path / "all") == SOURCES.keys() - LARGE
    for name in folders(tmp_path / "all"):
        expected = contents(build(tmp_path, SOURCES[name], "--expect", "--verify").out)
        expected["scenario.yaml"] = SOURCES[name].read_bytes()
        del expected[".mkbinlog"]
        assert contents(tmp_path / "all" / name) == expected, name


def test_show_prints_the_scenario():
    assert catalog("show", "Odd-Names", text=False).stdout == SOURCES["odd-names"].read_bytes()


@pytest.mark.parametrize(
    ("version", "has", "lacks"),
    [
        ("5.7", "v1-rows", "json-holes"),
        ("8.0.19", "partial-json", "compressed-transactions"),
        ("8.0.20", "compressed-transactions", "create-select"),
        ("8.2", "v1-rows", "tagged-gtids"),
        ("8.3", "tagged-gtids", "v1-rows"),
        ("9.6", "vector", "mariadb"),
        ("10.3", "old-temporal", "xa"),
        ("10.11.19-MariaDB", "uuid-and-inet", "vector"),
    ],
)
def test_all_skips_what_a_version_lacks_and_says_so(version, has, lacks, tmp_path):
    result = catalog("build", "all", "--set", f"Version={version}", "-o", tmp_path)
    skipped = set(re.findall(r"^Skipped (\S+): ", result.stderr, re.MULTILINE))
    assert folders(tmp_path) == SOURCES.keys() - skipped
    assert skipped >= LARGE | {lacks}
    assert (tmp_path / has / "mysql-bin.000001").read_bytes()[25:].startswith(version.encode())


def test_a_large_entry_is_built_by_name(tmp_path):
    catalog("build", "huge-row", "huge-row", "-o", tmp_path)
    assert (tmp_path / "huge-row/mysql-bin.000001").stat().st_size > 1 << 24


def test_the_answers_leave_out_a_torn_transaction(tmp_path):
    catalog("build", "torn-tail", "--expect-format", "maxwell", "-o", tmp_path)
    change, row = (
        json.loads((tmp_path / "torn-tail" / name).read_text()) for name in ("changes.jsonl", "tables/test.t.jsonl")
    )
    assert change["data"] == row == {"id": 1, "note": "whole"}


def test_a_build_replaces_the_last_one_and_nothing_else(tmp_path):
    catalog("build", "xa", "json", "-o", tmp_path)
    (tmp_path / "xa/notes.txt").write_text("mine")
    catalog("build", "incident", "-o", tmp_path)
    assert folders(tmp_path) == {"incident", "xa"}
    assert contents(tmp_path / "xa") == {"notes.txt": b"mine"}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("savepoint", 1, "did you mean 'savepoints'?"),
        ("json vector --set version=8.4", 1, "vector is only in MySQL 9.0+, not in 8.4.2"),
        ("all --set version=4.1", 1, "unknown server version"),
        ("all --set binlog_row_value_options=PARTIAL_JSON", 1, "binlog_row_value_options"),
        ("all", 1, "xa/scenario.yaml: mkbinlog did not write this file as it is now"),
        ("", 2, "or say all"),
    ],
)
def test_a_failure_changes_nothing(arguments, status, words, tmp_path):
    catalog("build", "xa", "-o", tmp_path)
    (tmp_path / "xa/scenario.yaml").write_text("# edited")
    before = contents(tmp_path)
    assert words in catalog("build", *arguments.split(), "-o", tmp_path, status=status).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "arguments", ["xa", "show", "show xa json", "list xa", "show xa -q", "build xa", "build xa -o -"]
)
def test_wrong_usage(arguments):
    assert "Usage: mkbinlog catalog" in catalog(*arguments.split(), status=2).stderr
