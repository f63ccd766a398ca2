"""Scenarios and dumps of a chosen size."""

import random
from pathlib import Path

import yaml

from .runner import Runner

OWN = Path(__file__).parent / "scenarios"
STOCK = Path(__file__).parent.parent.parent / "scenarios"
TEN_STEPS = OWN / "ten-steps.yaml"
ROWS_IN_INSERT = 5000


def stock(runner: Runner, name: str, megabytes: int) -> Path:
    """A bench-*.yaml whose last workload stops at a size."""
    scenario = yaml.safe_load((STOCK / f"bench-{name}.yaml").read_text())
    workload = scenario["steps"][-1]["generate"]
    del workload["transactions"]
    workload["size"] = f"{megabytes}MB"
    path = runner.scratch / f"{name}-{megabytes}.yaml"
    path.write_text(yaml.safe_dump(scenario))
    return path


def large_logs(runner: Runner) -> dict[str, Path]:
    """One file each, by what is in them."""
    names = {"small": "small transactions", "bulk": "large transactions", "mixed": "mixed types"}
    return {what: runner.log_of(stock(runner, name, 100)) / "mysql-bin.000001" for name, what in names.items()}


def sql_steps(runner: Runner, count: int) -> Path:
    """Transactions of five steps, in two sessions that take turns."""
    steps: list[object] = ["CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(8,2))"]
    for first in range(0, count // 5, 2):
        for sql in (
            "BEGIN",
            "INSERT INTO t VALUES ({0}, 'item {0}', 1.50)",
            "UPDATE t SET price = price * 2 WHERE id = {0}",
            "UPDATE t SET name = UPPER(name) WHERE id = {0}",
            "COMMIT",
        ):
            steps += [{"session": session, "sql": sql.format(first + n)} for n, session in enumerate("ab")]
    path = runner.scratch / f"steps-{count}.yaml"
    path.write_text(yaml.safe_dump({"steps": steps}))
    return path


def dump(runner: Runner, rows: int) -> Path:
    """One table as mysqldump writes it, at about 150 bytes a row."""
    path = runner.scratch / f"dump-{rows}.sql"
    draw = random.Random(1)

    def row(number: int) -> str:
        return (
            f"({number},'user{number}@example.com',{draw.randrange(10**6) / 100:.2f},"
            f"'2024-{number % 12 + 1:02}-{number % 28 + 1:02} 12:{number % 60:02}:00','{draw.randbytes(42).hex()}')"
        )

    if not path.exists():
        with path.open("w") as out:
            out.write(
                "CREATE DATABASE shop;\nUSE shop;\nCREATE TABLE orders (id INT NOT NULL, email VARCHAR(80) NOT NULL, "
                "total DECIMAL(10,2), placed DATETIME, note TEXT, PRIMARY KEY (id));\n"
            )
            for first in range(0, rows, ROWS_IN_INSERT):
                values = ",".join(map(row, range(first, min(first + ROWS_IN_INSERT, rows))))
                out.write(f"INSERT INTO `orders` VALUES {values};\n")
    return path
