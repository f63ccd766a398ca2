#!/usr/bin/python3 -B
"""Load an SQL script into real servers with their own mysql clients, and keep the binary logs.

    record_script.py CASE_DIR [VERSION...]    reads CASE_DIR/scenario.sql, writes CASE_DIR/VERSION/

Start the script with SET TIMESTAMP and SET NAMES: the clock and the client's own collation vary.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from real_server import VERSIONS, Server, program


def run_client(server: Server, name: str, *arguments: str, script: bytes = b"") -> bytes:
    """Run mysql or mysqldump against the server, and give its output."""
    path = "mariadb-dump" if server.mariadb and name == "mysqldump" else program(server.version, name)
    login = ["--no-defaults", "--user=root", f"--socket={server.socket}", "--default-character-set=utf8mb4"]
    result = subprocess.run([path, *login, *arguments], input=script, capture_output=True, check=False)
    if result.returncode:
        raise RuntimeError(result.stderr.decode(errors="replace"))
    return result.stdout


def reset(server: Server) -> None:
    """Leave an empty database `test` and an empty log."""
    new_syntax = not server.mariadb and server.version >= "8.2"
    statement = "RESET BINARY LOGS AND GTIDS" if new_syntax else "RESET MASTER"
    run_client(server, "mysql", "-e", f"DROP DATABASE IF EXISTS test; CREATE DATABASE test; {statement}")


def copy_logs(server: Server, out: Path) -> None:
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    for log in [*server.data.glob("mysql-bin.[0-9]*"), server.data / "mysql-bin.index"]:
        if log.suffix != ".idx":
            shutil.copyfile(log, out / log.name)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    case = Path(sys.argv[1])
    for version in sys.argv[2:] or VERSIONS:
        with Server(version) as server:
            reset(server)
            run_client(server, "mysql", "test", script=(case / "scenario.sql").read_bytes())
            server.stop()
            copy_logs(server, case / version)


if __name__ == "__main__":
    main()
