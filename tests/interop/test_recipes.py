"""The recipes of docs/catalog.md pass."""

import os
import shutil
import sys

import yaml
from harness import BUILD, ON_PATH, PROGRAM, ROOT, output_of

EXAMPLES, INSTALLED = ROOT / "docs/examples", BUILD / "interop"


def run(*command, cwd, **variables):
    environment = os.environ | ON_PATH | variables
    return output_of(*command, cwd=cwd, env=environment, timeout=600)


def test_pytest_with_the_python_consumer(tmp_path):
    (packages,) = INSTALLED.glob("python/lib/*/site-packages")
    shutil.copy(EXAMPLES / "test_binlog.py", tmp_path)
    assert "4 passed" in run(sys.executable, "-m", "pytest", cwd=tmp_path, PYTHONPATH=str(packages))


def test_go(tmp_path):
    for path in (EXAMPLES / "binlog_test.go", *ROOT.glob("tests/interop/go/go.*")):
        shutil.copy(path, tmp_path)
    assert run("go", "test", "-v", "-vet=off", cwd=tmp_path).count("--- PASS") == 6


def test_junit(tmp_path):
    (junit,) = INSTALLED.glob("recipes/junit/*.jar")
    path = f".:{junit}:{INSTALLED}/java/lib/*"
    run("javac", "-cp", path, "-d", ".", EXAMPLES / "BinlogTest.java", cwd=tmp_path)
    launch = ["org.junit.platform.console.ConsoleLauncher", "execute", "--select-class", "BinlogTest"]
    assert " 4 tests successful" in run("java", "-XX:TieredStopAtLevel=1", "-cp", path, *launch, cwd=tmp_path)


def test_the_workflow(tmp_path):
    """It passes actionlint, and the steps that use mkbinlog run."""
    tools = INSTALLED / "recipes/actionlint/bin"
    run(tools / "actionlint", EXAMPLES / "workflow.yml", cwd=tmp_path, PATH=str(tools))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/mkbinlog").symlink_to(PROGRAM)
    (tmp_path / "Makefile").write_text(
        "test-files:\n\tmkbinlog verify $(FIXTURES)/xa\ntest-stream:\n\ttest $(MKBINLOG_PORT) -gt 0\n"
    )
    job = yaml.safe_load((EXAMPLES / "workflow.yml").read_text())["jobs"]["consume"]
    files, stream = (step["run"] for step in job["steps"][-2:])
    for version in job["strategy"]["matrix"]["version"]:
        run("bash", "-ec", files + stream, cwd=tmp_path, VERSION=version)
