"""What the tests of the command share."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MKBINLOG_BUILD", ROOT / "build"))
PROGRAM = BUILD / "mkbinlog"
RECORDINGS = ROOT / "tests" / "recordings"
SCENARIOS = ROOT / "scenarios"
SANITIZED = BUILD.name in ("asan", "tsan")
ON_PATH = {"PATH": f"{BUILD}:{os.environ['PATH']}"}
UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562"
# Logs from other projects, which are not distributed with this one. Their tests are skipped without them.
OTHER_LOGS = ROOT.parent / "shared"

# A sanitizer's finding must not pass for the status of bad input.
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    os.environ.setdefault(name, "exitcode=99")


def output_of(*command, **options):
    """Run another program, insist that it succeeds, and give what it prints."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def mkbinlog(*args, status=0, text=True, **options):
    """Run the program and insist on its exit status."""
    options.setdefault("timeout", 300)
    result = subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=text, **options)
    assert result.returncode == status, result.stderr
    return result


def build(folder, scenario, *args, status=0, name="scenario.yaml"):
    """Build a scenario, given as text, bytes or a path, into folder/out. The result's `out` is that path."""
    if not isinstance(scenario, Path):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(scenario.encode() if isinstance(scenario, str) else scenario)
        scenario = folder / name
    result = mkbinlog("build", scenario, "-o", folder / "out", *args, status=status)
    result.out = folder / "out"
    return result


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def dumped(log, *options, form="jsonl"):
    """What `dump` prints in one of its JSON forms."""
    lines = mkbinlog("dump", log, "--format", form, *options, text=False).stdout.splitlines()
    return [json.loads(line) for line in lines]


def drain_terminal(terminal):
    """What a terminal was sent, once its other end is closed; reading on is then an error."""
    shown = b""
    with contextlib.suppress(OSError):
        while piece := os.read(terminal, 1 << 16):
            shown += piece
    os.close(terminal)
    return shown


def contents(folder):
    """Each file below a folder, by its relative name."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def recorded_logs():
    """Each folder of logs that a real server wrote."""
    return sorted(path for path in RECORDINGS.glob("*/*") if path.is_dir() and path.name[0].isdigit())
