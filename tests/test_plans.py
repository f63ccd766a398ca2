"""What no recording can show of access paths: that keys lose no rows, and the orders that are refused."""

import json
import random

import pytest
from harness import build, dumped

COLUMNS = "id INT NOT NULL, a INT, u TINYINT UNSIGNED, s VARCHAR(8), n INT DEFAULT 0"
WORDS = ("''", "'a'", "'A'", "'a '", "'ab'", "'abc'", "'b'")
SHAPES = (
    ", PRIMARY KEY (id), KEY (a), KEY (u DESC, a), KEY (s(2)), UNIQUE (s, id))",
    ", PRIMARY KEY (id), KEY (a, s), KEY (u)) PARTITION BY HASH (id) PARTITIONS 3",
    ", KEY (id), KEY (s, u), KEY (a)) ENGINE=MyISAM",
)


def scenario(setup, steps):
    return json.dumps({"setup": setup, "steps": steps})


def ids(built, table):
    """The rows that each statement changed."""
    rows = {}
    for change in dumped(built.out, form="changes"):
        if change["table"] == table:
            rows.setdefault(change["gtid"], []).append(change["before"]["@1"])
    return list(rows.values())


def condition(dice, depth=0):
    if depth < 3 and dice.random() < 0.55:
        left, right = condition(dice, depth + 1), condition(dice, depth + 1)
        return dice.choice([f"({left} AND {right})", f"({left} OR {right})", f"NOT {left}"])
    name = dice.choice(["id", "a", "u", "s"])
    x, y = (dice.choice([*(WORDS if name == "s" else (-1, 0, 1, 2, 2.5, 3, 5, 300)), "NULL"]) for _ in range(2))
    tests = [f"{op} {x}" for op in ("=", "<>", "<", "<=", ">", ">=", "<=>")]
    tests += [f"IN ({x}, {y})", f"BETWEEN {x} AND {y}", "IS NULL"] + ["LIKE 'a%'", "LIKE 'ab_'"] * (name == "s")
    return f"({name} {dice.choice(tests)})"


@pytest.mark.parametrize("version", ["5.7.20", "8.4.2", "10.11.19-MariaDB"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_table_with_keys_gives_the_rows_that_a_scan_gives(tmp_path, version, shape):
    dice = random.Random(shape)
    numbers = ("NULL", 0, 1, 2, 3, 5)
    rows = [
        f"({i}, {dice.choice(numbers)}, {dice.choice(numbers)}, {dice.choice([*WORDS, 'NULL'])}, 0)" for i in range(40)
    ]
    setup = [f"CREATE TABLE keyed ({COLUMNS}{shape}", f"CREATE TABLE plain ({COLUMNS})"]
    setup += [f"INSERT INTO {table} VALUES {', '.join(rows)}" for table in ("keyed", "plain")]
    steps = []
    for where in (condition(dice) for _ in range(300)):
        # The planner sees through no CASE.
        steps.append(f"UPDATE plain SET n = n + 1 WHERE CASE WHEN {where} THEN 1 END")
        steps.append(f"UPDATE keyed SET n = n + 1 WHERE {where}")
    built = build(tmp_path, scenario(setup, steps), "--set", f"version={version}")
    expected = ids(built, "plain")
    assert len(expected) > 100
    assert [sorted(found) for found in ids(built, "keyed")] == expected


def test_open_and_backward_ranges_pass_generated_and_stored_rows_alike(tmp_path):
    steps = [
        {"generate": {"transactions": 1, "each": [{"insert": "t", "rows": 1000}]}},
        "UPDATE t SET n = 0 WHERE id IN (497, 499, 501)",
        "DELETE FROM t WHERE id > 495 AND id < 500 ORDER BY id DESC",
        "DELETE FROM t WHERE id < 502 ORDER BY id DESC LIMIT 3",
        "DELETE FROM t ORDER BY id DESC LIMIT 2",
    ]
    built = build(tmp_path, scenario(["CREATE TABLE t (id INT PRIMARY KEY, n INT)"], steps))
    deleted = [change["before"]["@1"] for change in dumped(built.out, form="changes") if not change["after"]]
    assert deleted == [499, 498, 497, 496, 501, 500, 495, 1000, 999]


@pytest.mark.parametrize("descending", [False, True])
def test_partitions_find_their_own_entries_among_repeated_values(tmp_path, descending):
    rows = sorted(((i % 30, i) for i in range(900)), reverse=descending)
    setup = [
        "CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k)) PARTITION BY HASH (id) PARTITIONS 7",
        f"INSERT INTO t (k, id) VALUES {str(rows)[1:-1]}",
    ]
    way = "DESC" if descending else "ASC"
    steps = ["BEGIN", *[f"DELETE FROM t WHERE k BETWEEN 1 AND 2 ORDER BY k {way} LIMIT 5"] * 12, "COMMIT"]
    assert ids(build(tmp_path, scenario(setup, steps)), "t") == [[i for k, i in rows if k in (1, 2)]]


def test_lists_that_meet_only_in_the_last_part_are_not_multiplied_out(tmp_path):
    lists = [(name, range(30)) for name in "abcdefghabcdefg"] + [("h", range(30, 60))]
    where = " AND ".join(f"{name} IN {tuple(values)}" for name, values in lists)
    setup = [f"CREATE TABLE t ({' INT, '.join('abcdefgh')} INT, KEY ({', '.join('abcdefgh')}))"]
    steps = ["INSERT INTO t VALUES (1, 1, 1, 1, 1, 1, 1, 1)", f"DELETE FROM t WHERE {where}"]
    assert len(list(dumped(build(tmp_path, scenario(setup, steps)).out, form="changes"))) == 1


FOUR = [
    "CREATE TABLE t (id INT PRIMARY KEY, k INT, n INT DEFAULT 0, KEY (k))",
    "INSERT INTO t (id, k) VALUES (1, 4), (2, 3), (3, 2), (4, 1)",
]
MOVED = ["UPDATE t SET k = k + 10", "UPDATE t SET n = 1 WHERE id = 1"]
PARTS = [
    "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (5))",
    "INSERT INTO t VALUES (1)",
]


@pytest.mark.parametrize(
    ("version", "setup", "steps", "mended", "cause"),
    [
        ("8.4.2", FOUR, [*MOVED, "DELETE FROM t WHERE k > 0"], "DELETE FROM t WHERE k > 0 ORDER BY id", "purged"),
        (
            "5.7.20",
            FOUR,
            ["FLUSH TABLES", "DELETE FROM t WHERE k < 3"],
            "DELETE FROM t WHERE k < 3 ORDER BY id",
            "counted",
        ),
        (
            "8.4.2",
            FOUR,
            ["INSERT INTO t (id) SELECT id + 4 FROM t ORDER BY n LIMIT 2"],
            "INSERT INTO t (id) SELECT id + 4 FROM t ORDER BY n, id LIMIT 2",
            "tie in ORDER BY",
        ),
        (
            "10.11.19-MariaDB",
            PARTS,
            ["DELETE FROM t WHERE id = 9", "UPDATE t SET id = 2"],
            "FLUSH TABLES; UPDATE t SET id = 2",
            "matched no partition",
        ),
    ],
)
def test_an_order_that_is_not_known_is_refused_and_the_way_out_works(tmp_path, version, setup, steps, mended, cause):
    option = ("--set", f"version={version}")
    assert cause in build(tmp_path / "refused", scenario(setup, steps), *option, status=1).stderr
    build(tmp_path / "mended", scenario(setup, [*steps[:-1], mended]), *option)


def test_the_entries_that_the_last_commit_deleted_are_taken_to_be_there(tmp_path):
    built = build(tmp_path, scenario(FOUR, [MOVED[0], "DELETE FROM t WHERE k > 0"]), "--set", "version=8.4.2")
    assert ids(built, "t")[-1] == [1, 2, 3, 4]


def test_partitions_sorted_by_a_virtual_column_that_is_not_computed_are_refused(tmp_path):
    setup = [
        "CREATE TABLE t (id INT PRIMARY KEY, v INT AS (id % 3), n INT) PARTITION BY HASH (id) PARTITIONS 2",
        "INSERT INTO t (id) VALUES (1), (2), (3)",
    ]
    options = ("--set", "version=8.4.2", "--set", "binlog_row_image=MINIMAL")
    refused = build(tmp_path / "refused", scenario(setup, ["UPDATE t SET n = 1 ORDER BY v"]), *options, status=1)
    assert "virtual column" in refused.stderr
    build(tmp_path / "mended", scenario(setup, ["UPDATE t SET n = 1 ORDER BY id % 3"]), *options)
