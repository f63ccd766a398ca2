#!/usr/bin/python3 -B
"""Play a scenario on a real server, build it with mkbinlog, and compare the two logs.

The server is started for this alone, on a private socket, and is removed afterwards.
Exit status: 0 the same, 1 different, 2 the scenario cannot be built or played.
"""

import argparse
import codecs
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from real_server import VERSIONS, release
from record import insist_playable, load, record, record_script
from same_binlog import Different, compare

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_VERSION = "8.4.2"
# A client has no way to make each statement of a script a second later than the last.
SCRIPT_PREAMBLE = b"SET TIMESTAMP = 1704067200; SET NAMES utf8mb4;\n"


def add_program_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "mkbinlog", help="default: build/mkbinlog")


def build(program: Path, scenario: Path, version: str, out: Path) -> subprocess.CompletedProcess[str]:
    command = [str(program), "build", str(scenario), "--verify", "-o", str(out)]
    command += ["--set", f"version={version}"] if version else []
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def nearest_server(version: str) -> str:
    """The last of the servers of that flavor whose series is not newer, or else the first."""
    flavor = [known for known in VERSIONS if ("MariaDB" in known) == ("mariadb" in version.lower())]
    return [flavor[0], *(known for known in flavor if release(known)[:2] <= release(version)[:2])][-1]


def log_settings(settings: dict[str, str]) -> dict[str, str]:
    """The rest of a pasted my.cnf, such as its datadir and port, must never reach the server."""
    schema = json.loads((ROOT / "docs" / "scenario.schema.json").read_text())
    listed = schema["definitions"]["server"]["properties"]
    kept = {name: value for name, value in settings.items() if name in listed}
    if "log_bin" in kept:
        kept["log_bin"] = Path(kept["log_bin"]).stem or "mysql-bin"
    if "default_time_zone" in kept:
        kept["time_zone"] = kept.pop("default_time_zone")
    return kept


def check(path: Path, version: str | None, program: Path, folder: Path) -> str:
    def build_or_stop(source: Path, server: str) -> None:
        if (built := build(program, source, server, folder / "mkbinlog")).returncode:
            raise RuntimeError(built.stderr.strip())

    if path.suffix.lower() == ".sql":
        server = nearest_server(version or DEFAULT_VERSION)
        build_or_stop(path, server)
        script = SCRIPT_PREAMBLE + path.read_bytes().removeprefix(codecs.BOM_UTF8)
        (folder / "script.sql").write_bytes(script)
        build_or_stop(folder / "script.sql", server)
        record_script(script, server, folder / "server")
    else:
        build_or_stop(path, "")
        scenario = load(path)
        insist_playable(scenario)
        scenario["server"] = log_settings(scenario.get("server", {}))
        server = nearest_server(version or scenario["server"].get("version", DEFAULT_VERSION))
        build_or_stop(path, server)
        record(scenario, server, folder / "server")
    return f"the same as {server} wrote: {compare(folder / 'server', folder / 'mkbinlog')} events"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario", type=Path, help="a YAML scenario or an .sql script")
    parser.add_argument("--version", choices=VERSIONS, help="default: the nearest to the scenario's")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for both logs")
    add_program_option(parser)
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if options.keep:
                options.keep.mkdir(parents=True)
            print(check(options.scenario, options.version, options.program, options.keep or Path(scratch)))
    except Different as difference:
        print(f"{difference}\n'expected' is the server's; --keep DIR keeps both logs", file=sys.stderr)
        return 1
    except (RuntimeError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
