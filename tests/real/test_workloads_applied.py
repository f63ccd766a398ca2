"""A real server applies generated logs, and ends with exactly the rows of --expect."""

import struct
import subprocess
from collections import Counter

import pytest
from harness import ROOT, build, json_lines
from real_server import Server, program

VERSION = "8.4.2"
SPATIAL = ("geom", "point", "linestring", "polygon")


@pytest.fixture(scope="module")
def server():
    with Server(VERSION) as server:
        yield server


def reading(name, kind):
    """SQL for a column, and how to bring its value and that of the expected rows to one form."""
    if any(word in kind for word in ("binary", "blob", *SPATIAL)):
        return f"LOWER(HEX(`{name}`))", str
    if kind == "float":
        return f"`{name}` + 0e0", lambda value: struct.unpack("f", struct.pack("f", value))[0]
    if kind == "double":
        return f"`{name}`", float
    if kind in ("bit", "year"):
        return f"`{name}` + 0", int
    return f"CAST(`{name}` AS CHAR)", str


def assert_table(cursor, table, expected):
    cursor.execute(
        "SELECT column_name, data_type FROM information_schema.columns "
        "WHERE table_schema = 'test' AND table_name = %s ORDER BY ordinal_position",
        (table,),
    )
    columns = {name: reading(name, kind) for name, kind in cursor.fetchall()}
    cursor.execute(f"SELECT {', '.join(sql for sql, _ in columns.values())} FROM test.`{table}`")

    def plain(values):
        return tuple(None if v is None else form(v) for v, (_, form) in zip(values, columns.values(), strict=True))

    assert all(list(row) == list(columns) for row in expected)
    assert Counter(map(plain, cursor.fetchall())) == Counter(plain(row.values()) for row in expected), table


@pytest.mark.parametrize("scenario", sorted((ROOT / "tests" / "workloads").glob("*.yaml")), ids=lambda path: path.stem)
@pytest.mark.parametrize("image", ["FULL", "MINIMAL"])
def test_server_ends_with_the_expected_rows(server, tmp_path, scenario, image):
    out = build(tmp_path, scenario, "--expect", "--verify", "--set", f"binlog_row_image={image}").out
    reader = [program(VERSION, "mysqlbinlog"), "--verify-binlog-checksum", *sorted(out.glob("mysql-bin.0*"))]
    server.reset()
    server.run_client("mysql", "--binary-mode", script=subprocess.check_output(reader))
    with server.connect() as connection, connection.cursor() as cursor:
        cursor.execute("SHOW TABLES FROM test")
        tables = sorted(name for (name,) in cursor.fetchall())
        assert [f"test.{name}.jsonl" for name in tables] == sorted(path.name for path in (out / "tables").iterdir())
        for name in tables:
            rows = json_lines(out / "tables" / f"test.{name}.jsonl")
            assert rows
            assert_table(cursor, name, rows)
