"""The real mysqlbinlog reads each example, and a real server applies it."""

import ctypes
import fcntl
import json
import re
import subprocess

import pytest
import yaml
from harness import PROGRAM, ROOT, SANITIZED, SCENARIOS, build
from real_server import Server, program

NAMES = sorted(path.name for path in (ROOT / "golden").iterdir() if path.name != "position-wrap")


class Hash(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def example(name):
    (path,) = SCENARIOS.rglob(f"{name}.*")
    return path


def logs(out):
    return [out / line for line in (out / "mysql-bin.index").read_text().split()]


def mysqlbinlog(version, *arguments):
    command = [program(version, "mysqlbinlog"), "--no-defaults", "--verify-binlog-checksum", *arguments]
    return subprocess.run(command, capture_output=True, check=True)


@pytest.fixture(scope="module")
def servers():
    running = {}
    yield lambda version: running.get(version) or running.setdefault(version, Server(version))
    for server in running.values():
        server.__exit__()


@pytest.mark.parametrize("name", NAMES)
def test_a_server_applies_the_example(name, servers, tmp_path):
    """`setup` is logged too here, or the server would lack the tables."""
    path = example(name)
    scenario = (
        yaml.load(path.read_text(), yaml.BaseLoader) if path.suffix == ".yaml" else {"steps": [{"include": path.name}]}
    )
    version = scenario.get("server", {}).get("version", "8.4.2")
    server = servers("5.7.20" if version.startswith("5.7") else version)
    if name == "overtaken-delete":
        scenario["setup"][-1]["generate"]["each"][0]["rows"] = 5000
    as_it_is = (
        mysqlbinlog(server.version, "-vv", *logs(build(tmp_path, path).out)) if name != "overtaken-delete" else None
    )
    assert not as_it_is or b"ERROR" not in as_it_is.stderr

    scenario["steps"] = scenario.pop("setup", []) + scenario["steps"]
    for step in scenario["steps"]:
        if isinstance(step, dict) and "include" in step:
            step["include"] = str(path.parent / step["include"])
    out = build(tmp_path, json.dumps(scenario), "--expect").out
    replay = mysqlbinlog(server.version, *logs(out)).stdout
    database = scenario.get("database", "test")
    server.reset()
    if name == "incident":
        with pytest.raises(RuntimeError, match="RELOAD DATABASE"):
            server.run_client("mysql", script=replay)
        return
    if database != "test":
        create = f"CREATE DATABASE {database} CHARSET {scenario['server']['character_set_server']}"
        server.run_client("mysql", "-e", f"SET sql_log_bin = 0; {create}")
    server.run_client("mysql", script=replay)
    tables = list((out / "tables").iterdir())
    assert tables
    for table in tables:
        count = int(server.run_client("mysql", "-N", "-e", f"SELECT COUNT(*) FROM {table.stem}"))
        assert count == len(table.read_bytes().splitlines())


def test_mysqlbinlog_reads_the_long_delete(tmp_path):
    text = mysqlbinlog("5.7.20", "--base64-output=decode-rows", *logs(build(tmp_path, example("overtaken-delete")).out))
    assert re.findall(rb"GTID_NEXT= '\S+:(\d+)'", text.stdout) == [b"1000922", b"1000923", b"1000924"]


@pytest.mark.skipif(SANITIZED, reason="makes 4.3 GB")
def test_positions_wrap_at_4_gib(tmp_path):
    """The log goes through pipes, because a disk would take most of the time."""
    xxhash = ctypes.CDLL("libxxhash.so.0")
    xxhash.XXH3_createState.restype = ctypes.c_void_p
    xxhash.XXH3_128bits_digest.restype = Hash
    state, size = ctypes.c_void_p(xxhash.XXH3_createState()), 0
    xxhash.XXH3_128bits_reset(state)
    read = [
        program("8.4.2", "mysqlbinlog"),
        "--no-defaults",
        "-c",
        "--database=none",
        "--base64-output=decode-rows",
        "-",
    ]
    with (
        open(tmp_path / "text", "wb") as text,
        subprocess.Popen([PROGRAM, "build", example("position-wrap"), "-o", "-"], stdout=subprocess.PIPE) as builder,
        subprocess.Popen(read, stdin=subprocess.PIPE, stdout=text) as reader,
    ):
        for pipe in (builder.stdout, reader.stdin):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
        chunk = ctypes.create_string_buffer(1 << 20)
        while count := builder.stdout.readinto(chunk):
            xxhash.XXH3_128bits_update(state, chunk, ctypes.c_size_t(count))
            size += reader.stdin.write(memoryview(chunk)[:count])
    assert (builder.returncode, reader.returncode) == (0, 0)
    digest, text = xxhash.XXH3_128bits_digest(state), (tmp_path / "text").read_bytes()
    manifest = (ROOT / "golden" / "position-wrap" / "manifest.xxh128").read_text()
    assert manifest.startswith(f"{digest.high:016x}{digest.low:016x}  mysql-bin.000001")
    assert int(re.search(rb"transaction_length=(\d+)", text)[1]) > 1 << 32
    assert int(re.search(rb"end_log_pos (\d+) .*Rotate", text)[1]) == size - (1 << 32)
