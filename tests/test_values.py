"""Values and expressions whose result is not certain are refused, with their place and a way out."""

import json

import pytest
from harness import build

SETUP = [
    "CREATE TABLE t (id INT PRIMARY KEY, y YEAR, f FLOAT, day DATE, s VARCHAR(9),"
    " cz VARCHAR(9) COLLATE utf8mb4_czech_ci)",
    "INSERT INTO t VALUES (1, 2024, 1.1, '2024-01-01', 'a', 'ch')",
]


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("DELETE FROM t WHERE cz = 'h'", "utf8mb4_czech_ci is not implemented; use"),
        ("DELETE FROM t WHERE s < _utf8mb4 x'f0938080'", "U+13000"),
        ("DELETE FROM t WHERE y = 24", "four digits"),
        ("DELETE FROM t WHERE (id, y) = (1, 2, 3)", "rows as long"),
        ("UPDATE t SET id = '1e'", "write it plainly"),
        ("UPDATE t SET id = 1 << 1.5e0", "use ROUND"),
        ("UPDATE t SET s = CONCAT(IF(id, f, 0))", "add + 0"),
        ("UPDATE t SET s = RAND()", "write its value"),
    ],
)
def test_uncertain_results_are_refused(sql, advice, tmp_path):
    result = build(tmp_path, f"setup: {json.dumps(SETUP)}\nsteps:\n  - {sql}\n", status=1)
    assert "scenario.yaml:3:" in result.stderr
    assert advice in result.stderr


TRIGGER = "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET "


@pytest.mark.parametrize(
    ("version", "setup", "sql", "advice"),
    [
        (
            "5.7.20",
            ["CREATE TABLE t (d DECIMAL(5,0)) ENGINE=MyISAM"],
            "INSERT INTO t VALUES (1), ('2kg')",
            "write a number",
        ),
        (
            "8.4.2",
            ["CREATE TABLE t (b BIT(3), s TEXT) ENGINE=MyISAM", "INSERT INTO t VALUES (1, '')"],
            "INSERT INTO t SELECT b, s FROM t",
            "use InnoDB",
        ),
        (
            "8.4.2",
            ["CREATE TABLE t (f FLOAT)", "INSERT INTO t VALUES (1e30)"],
            "UPDATE t SET f = CAST(f AS SIGNED)",
            "depends on its processor",
        ),
        (
            "8.4.2",
            ["CREATE TABLE t (b BIT(3), j JSON)", "INSERT INTO t VALUES (1, '2')"],
            "UPDATE t SET b = j",
            "write column + 0",
        ),
        (
            "8.4.2",
            ["CREATE TABLE t (a INT NOT NULL, v INT AS (a + 1))", TRIGGER + "@seen = 1"],
            "INSERT IGNORE INTO t (a) VALUES (NULL)",
            "give it a value",
        ),
        (
            "8.4.2",
            ["CREATE TABLE t (a INT NOT NULL)", TRIGGER + "NEW.a = NULL"],
            "INSERT IGNORE INTO t VALUES (1), (2)",
            "leave IGNORE out",
        ),
    ],
)
def test_what_a_server_stores_by_accident_is_refused(version, setup, sql, advice, tmp_path):
    scenario = f"server: {{version: {version}}}\nsetup: {json.dumps(setup)}\nsteps:\n  - {sql}\n"
    assert advice in build(tmp_path, scenario, status=1).stderr
