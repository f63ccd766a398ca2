"""What `build` does to the directories that it is given."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import time

import pytest
from harness import PROGRAM, RECORDINGS, SCENARIOS, build, contents, drain_terminal, mkbinlog

ONE_FILE = "steps:\n  - CREATE TABLE t (id INT PRIMARY KEY, a TEXT)\n  - INSERT INTO t VALUES (1, 'one')\n"
THREE_FILES = ONE_FILE + "  - FLUSH LOGS\n  - DELETE FROM t\n  - FLUSH LOGS\n"
ENDLESS = ONE_FILE + "  - generate: {transactions: 1000000000, rate: 1000000, each: [{update: t}]}\n"


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.name != ".mkbinlog")


def test_replaces_an_earlier_build_and_nothing_else(tmp_path):
    out = build(tmp_path, THREE_FILES, "--expect").out
    for name in ("notes.txt", "mysql-bin.000009", "mysql-bin.000001.bak"):
        (out / name).write_text("mine")
    build(tmp_path, ONE_FILE)
    assert names(out) == [
        "mysql-bin.000001",
        "mysql-bin.000001.bak",
        "mysql-bin.000009",
        "mysql-bin.index",
        "notes.txt",
    ]


def test_refuses_logs_that_it_did_not_write(tmp_path):
    real = RECORDINGS / "core-autocommit" / "8.4.2"
    for over_a_build in (False, True):
        if over_a_build:
            shutil.rmtree(tmp_path / "out")
            build(tmp_path, ONE_FILE)
        shutil.copytree(real, tmp_path / "out", dirs_exist_ok=True)
        before = contents(tmp_path / "out")
        assert "did not write this file" in build(tmp_path, ONE_FILE, status=1).stderr
        assert contents(tmp_path / "out") == before


def test_refuses_a_data_directory(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "ibdata1").touch()
    assert "data directory" in build(tmp_path, ONE_FILE, status=1).stderr
    assert names(tmp_path / "out") == ["ibdata1"]


def test_its_list_cannot_reach_outside(tmp_path):
    out = build(tmp_path, ONE_FILE).out
    shutil.copy(out / "mysql-bin.index", tmp_path / "precious")
    (out / "link").symlink_to(tmp_path)
    listed = (out / ".mkbinlog").read_text()
    line = listed.splitlines()[-1] + "\n"
    paths = ("../precious", "link/precious", str(tmp_path / "precious"))
    (out / ".mkbinlog").write_text(listed + "".join(line.replace("mysql-bin.index", path) for path in paths))
    build(tmp_path, ONE_FILE)
    assert (tmp_path / "precious").exists()


def test_a_failure_leaves_the_earlier_output(tmp_path):
    before = contents(build(tmp_path, THREE_FILES).out)
    build(tmp_path, ONE_FILE + "  - FLUSH LOGS\n  - NONSENSE\n", status=1)
    (tmp_path / "large.yaml").write_text(ENDLESS)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    result = mkbinlog("build", tmp_path / "large.yaml", "-o", tmp_path / "out", status=2, preexec_fn=fill_the_disk)
    assert "out/mysql-bin.000001: cannot write" in result.stderr
    assert contents(tmp_path / "out") == before
    assert len(names(tmp_path / "out")) == 4


def test_a_failure_removes_the_directories_that_it_made(tmp_path):
    (tmp_path / "bad.sql").write_text("NONSENSE")
    mkbinlog("build", tmp_path / "bad.sql", "-o", tmp_path / "a" / "b", status=1)
    assert names(tmp_path) == ["bad.sql"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_output(stop, tmp_path):
    out = build(tmp_path, ONE_FILE).out
    before = contents(out)
    (tmp_path / "endless.yaml").write_text(ENDLESS)
    with subprocess.Popen([PROGRAM, "build", tmp_path / "endless.yaml", "-o", out]) as process:
        try:
            while process.poll() is None and not (out / ".mkbinlog.tmp-mysql-bin.000001").exists():
                time.sleep(0.002)
            assert "another command" in build(tmp_path, ONE_FILE, status=2).stderr
        finally:
            process.send_signal(stop)
    assert process.returncode == -stop
    if stop == signal.SIGKILL:
        build(tmp_path, ONE_FILE)
    assert contents(out) == before


def test_streams_one_file(tmp_path):
    out = build(tmp_path, THREE_FILES).out
    scenario = tmp_path / "scenario.yaml"
    refused = mkbinlog("build", scenario, "-o", "-", status=1)
    assert "second file" in refused.stderr
    assert not refused.stdout
    streamed = mkbinlog("build", "-", "-o", "-", "--files", "2", "--verify", text=False, input=THREE_FILES.encode())
    assert streamed.stdout == (out / "mysql-bin.000002").read_bytes()


@pytest.mark.parametrize(("size", "end"), [(5000, "open"), (5000, "shutdown"), (3_000_000, "shutdown")])
def test_a_stream_ends_where_the_last_transaction_fills_the_file(size, end, tmp_path):
    steps = f"- CREATE TABLE t (a LONGTEXT)\n- INSERT INTO t VALUES (REPEAT('a', {size}))\n"
    out = build(tmp_path, f"server: {{max_binlog_size: 4K}}\nend: {end}\nsteps:\n{steps}").out
    assert (out / "mysql-bin.000002").exists()
    streamed = mkbinlog("build", tmp_path / "scenario.yaml", "-o", "-", text=False)
    assert streamed.stdout == (out / "mysql-bin.000001").read_bytes()


def test_some_files_have_the_bytes_of_the_whole(tmp_path):
    whole = contents(build(tmp_path, THREE_FILES).out)
    part = build(tmp_path, THREE_FILES, "--files", "2-").out
    assert names(part) == ["mysql-bin.000002", "mysql-bin.000003", "mysql-bin.index"]
    assert all((part / name).read_bytes() == whole[name] for name in names(part))
    assert "files 1 to 3" in build(tmp_path, THREE_FILES, "--files", "4", status=1).stderr
    build(tmp_path, THREE_FILES, "--files", "3-2", status=2)


def test_the_summary_says_why_a_dump_may_log_nothing(tmp_path):
    dump = "SET @@SESSION.SQL_LOG_BIN = 0; CREATE TABLE t (id INT);"
    assert "--set-gtid-purged=OFF" in build(tmp_path, dump, name="dump.sql").stderr


def test_the_summary_can_be_turned_off(tmp_path):
    result = build(tmp_path, ONE_FILE)
    assert (result.stdout, result.stderr[:29]) == ("", "Built 2 transactions, 1 row, ")
    assert build(tmp_path, ONE_FILE, "--quiet").stderr == ""


def test_a_terminal_shows_progress(tmp_path):
    terminal, program_end = pty.openpty()
    command = [PROGRAM, "build", "-", "--sql", "-o", tmp_path / "out"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=program_end, env=os.environ | {"TERM": "xterm"}
    ) as process:
        while process.poll() is None and not (tmp_path / "out").exists():
            time.sleep(0.01)
        time.sleep(1.1)
        process.communicate(b"CREATE TABLE t (a INT);")
    os.close(program_end)
    shown = drain_terminal(terminal)
    assert shown.startswith(b"\r[")
    assert b"\r\x1b[KBuilt 1 transaction" in shown


def test_golden_files(tmp_path):
    golden = tmp_path / "golden"
    assert "--update makes them" in build(tmp_path, THREE_FILES, "--golden", golden, status=1).stderr
    build(tmp_path, THREE_FILES, "--golden", golden, "--update")
    build(tmp_path, THREE_FILES, "--golden", golden)

    changed = build(tmp_path, THREE_FILES.replace("'one'", "'two'"), "--golden", golden, status=1)
    assert all(word in changed.stderr for word in ("mysql-bin.000001", "Write_rows", "one", "two"))
    assert ".mkbinlog.tmp" not in changed.stderr
    assert b"two" in (changed.out / "mysql-bin.000001").read_bytes()
    assert "golden files do not" in build(tmp_path, THREE_FILES, "--golden", golden, "--expect", status=1).stderr
    assert "no longer" in build(tmp_path, THREE_FILES, "--golden", golden, "--files", "1", status=1).stderr

    (golden / "README").write_text("mine")
    build(tmp_path, ONE_FILE, "--golden", golden, "--update")
    assert names(golden) == ["README", "manifest.xxh128", "mysql-bin.000001", "mysql-bin.index"]
    build(tmp_path, ONE_FILE, "--golden", tmp_path / "out", status=2)


def test_golden_files_with_no_manifest_can_be_updated(tmp_path):
    golden = shutil.copytree(RECORDINGS / "core-autocommit" / "8.4.2", tmp_path / "golden")
    assert "--update" in build(tmp_path, ONE_FILE, "--golden", golden, status=1).stderr
    build(tmp_path, ONE_FILE, "--golden", golden, "--update")
    build(tmp_path, ONE_FILE, "--golden", golden)


def test_a_large_golden_log_is_only_a_hash(tmp_path):
    golden, scenario = tmp_path / "golden", SCENARIOS / "insert-select.yaml"
    mkbinlog("build", scenario, "--golden", golden, "--update")
    assert names(golden) == ["manifest.xxh128", "mysql-bin.index"]
    manifest = golden / "manifest.xxh128"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    mkbinlog("build", scenario, "--golden", golden)
    assert "has the hash" in mkbinlog("build", scenario, "--golden", golden, "--seed", "2", status=1).stderr
