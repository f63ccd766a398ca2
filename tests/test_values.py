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
