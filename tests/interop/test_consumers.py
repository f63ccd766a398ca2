"""Each consumer gets exactly the row changes that `--expect` lists."""

import datetime
import decimal
import json
from pathlib import Path

import pytest
from harness import BUILD, build, mkbinlog

HERE, INSTALLED = Path(__file__).parent, BUILD / "interop"
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{INSTALLED}/java:{INSTALLED}/java/lib/*"]
CONSUMERS = {
    "python": [INSTALLED / "python/bin/python", HERE / "python/consume.py"],
    "zongji": ["node", INSTALLED / "node/consume.js"],
    "go": [INSTALLED / "go/consume"],
    "rust": [INSTALLED / "rust/target/debug/consume"],
    "java": [*JAVA, "Connector"],
    "debezium": [*JAVA, "Debezium"],
}
HISTORY_CHANGES = 3
MARIADB = "10.11.19-MariaDB"


def moment(value):
    """Some consumers give a DATETIME as milliseconds."""
    if str(value).lstrip("-").isdigit():
        return datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=int(value))
    return datetime.datetime.fromisoformat(value)


def typed(image):
    readers = (int, str, lambda value: decimal.Decimal(str(value)), moment, int)
    return image and [None if value is None else read(value) for read, value in zip(readers, image, strict=True)]


def normal(operation, table, before, after):
    return operation, table, typed(before), typed(after)


def expected_changes(folder, options):
    out = build(folder, HERE / "shop.yaml", "--expect", *options).out
    changes = map(json.loads, (out / "changes.jsonl").read_text().splitlines())
    return [
        normal(
            change["op"], change["table"], *(change[image] and change[image].values() for image in ("before", "after"))
        )
        for change in changes
    ]


def consumed(consumer, mode, count, options):
    command = [*CONSUMERS[consumer], mode, count]
    result = mkbinlog("serve", HERE / "shop.yaml", "--password", "secret", *options, "--", *command, timeout=120)
    print(result.stderr)
    return [normal(*json.loads(line)) for line in result.stdout.splitlines()]


def fault_options(folder, fault):
    (folder / "faults.yaml").write_text(f"serve: {{faults: [{fault}]}}")
    return ["--script", folder / "faults.yaml"]


@pytest.mark.parametrize(
    ("consumer", "mode", "version"),
    [
        *(
            (name, mode, version)
            for name in ("python", "go", "rust", "java")
            for mode in ("position", "gtid")
            for version in ("5.7.20", "8.4.2")
        ),
        *((name, "position", MARIADB) for name in ("python", "zongji", "java")),
        ("go", "mariadb-gtid", MARIADB),
        ("zongji", "position", "5.7.20"),
        ("zongji", "position", "8.4.2"),
    ],
)
def test_from_the_start(tmp_path, consumer, mode, version):
    options = ["--set", f"version={version}"]
    expected = expected_changes(tmp_path, options)
    assert consumed(consumer, mode, len(expected), options) == expected


@pytest.mark.parametrize("version", ["5.7.20", "8.4.2"])
@pytest.mark.parametrize(("consumer", "mode"), [("go", "canal"), ("zongji", "end")])
def test_from_the_end_sees_the_live_changes(tmp_path, consumer, mode, version):
    options = ["--set", f"version={version}"]
    expected = expected_changes(tmp_path, options)[HISTORY_CHANGES:]
    assert consumed(consumer, mode, len(expected), options) == expected


@pytest.mark.parametrize("version", ["5.7.20", "8.4.2"])
def test_debezium_takes_a_snapshot_and_then_streams(tmp_path, version):
    options = ["--set", f"version={version}"]
    changes = expected_changes(tmp_path, options)
    expected = [("read", "item", None, changes[index][3]) for index in (0, 2)] + changes[HISTORY_CHANGES:]
    assert consumed("debezium", "snapshot", len(expected), options) == expected


@pytest.mark.parametrize("action", ["drop", "failover"])
def test_go_mysql_resumes_with_nothing_lost_or_doubled(tmp_path, action):
    expected = expected_changes(tmp_path, [])
    options = fault_options(tmp_path, f"{{do: {action}, transaction: 20, event: 5}}")
    assert consumed("go", "gtid", len(expected), options) == expected
