"""The tools that check mkbinlog against real servers."""

import subprocess

import pytest
from harness import PROGRAM, ROOT, SCENARIOS


def tool(name, *arguments, program=PROGRAM, status=0):
    result = subprocess.run([ROOT / "tools" / name, "--program", program, *arguments], capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result


@pytest.fixture
def faulty(tmp_path):
    """mkbinlog with another server id than it is asked for."""
    path = tmp_path / "faulty"
    path.write_text(f'#!/bin/sh\nexec "{PROGRAM}" "$@" --set server_id=99\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("version", ["8.4.2", "10.11.19-MariaDB"])
def test_random_scenarios_match(version, tmp_path):
    report = tool("differential.py", "--version", version, "--count", "10", "--keep", tmp_path).stdout
    assert int(report.splitlines()[-1].split()[1]) >= 9


def test_a_difference_is_shrunk(faulty, tmp_path):
    tool("differential.py", "--version", "5.7.20", "--count", "1", "--keep", tmp_path, program=faulty, status=1)
    assert (tmp_path / "5.7.20-0" / "scenario.yaml").read_text().count("\n  - ") == 1


def test_a_scenario_is_checked_and_its_my_cnf_stays_away_from_the_server(tmp_path):
    (tmp_path / "s.yaml").write_text(f"""
server: {{version: 5.7, datadir: {tmp_path}/data, log-bin: {tmp_path}/logs/bin}}
setup: ["CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)"]
steps:
  - {{session: a, sql: "BEGIN; DELETE FROM t"}}
  - {{session: b, at: +1m30s, waits: true, fails: 1062, sql: INSERT INTO t VALUES (1)}}
  - {{session: a, sql: ROLLBACK}}
  - DELETE FROM t
""")
    assert tool("check_scenario.py", tmp_path / "s.yaml").stdout.startswith("the same as 5.7.20 wrote")
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]


def test_a_script_is_checked(faulty):
    arguments = [SCENARIOS / "shop.sql", "--version", "5.7.20"]
    tool("check_scenario.py", *arguments)
    assert "differ at byte" in tool("check_scenario.py", *arguments, program=faulty, status=1).stderr


def test_keys_that_cannot_be_played_are_named(tmp_path):
    (tmp_path / "s.yaml").write_text("first_file: 7\nsteps: [{takes: 5s, sql: CREATE TABLE t (id INT)}]")
    assert "first_file, takes" in tool("check_scenario.py", tmp_path / "s.yaml", status=2).stderr
