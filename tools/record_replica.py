#!/usr/bin/python3 -B
"""Play a scenario on a real source that a real replica follows, and keep the logs of both.

    record_replica CASE_DIR VERSION[+REPLICA_VERSION]...

It reads CASE_DIR/scenario.yaml and writes source/, relay/ and replica/ in CASE_DIR/VERSION/. The replica has the
source's settings and catches up after each step. The source listens on loopback only.
"""

import sys
import time
from contextlib import ExitStack
from pathlib import Path

from real_server import Server, on_loopback
from record import Scenario, load, play, prepare, server_settings

IDENTITY = {"server_id": "2", "server_uuid": "22222222-2222-2222-2222-222222222222", "relay_log": "relay-bin"}
FOLLOWING = {"log_slave_updates": "ON", "relay_log_purge": "OFF", "skip_slave_start": "ON"}


def ask(server: Server, sql: str) -> dict[str, str]:
    """Run a statement on replication, and return its one row."""
    with server.connect() as connection, connection.cursor() as cursor:
        cursor.execute(server.worded(sql))
        names = [column[0].replace("Source", "Master") for column in cursor.description or ()]
        return dict(zip(names, map(str, cursor.fetchone() or ()), strict=True))


def catch_up(source: Server, replica: Server) -> None:
    for _ in range(600):
        written, status = ask(source, "SHOW MASTER STATUS"), ask(replica, "SHOW SLAVE STATUS")
        if status["Last_SQL_Error"]:
            raise RuntimeError(status["Last_SQL_Error"])
        if (status["Relay_Master_Log_File"], status["Exec_Master_Log_Pos"]) == (written["File"], written["Position"]):
            return
        time.sleep(0.05)
    raise RuntimeError(f"the replica does not catch up: {status}")


def follow(source: Server, replica: Server) -> None:
    start = "MASTER_USE_GTID=slave_pos" if source.mariadb else "MASTER_AUTO_POSITION=1"
    if source.settings.get("gtid_mode") == "OFF":
        start = "MASTER_LOG_FILE='mysql-bin.000001', MASTER_LOG_POS=4"
    login = (
        f"MASTER_HOST='127.0.0.1', MASTER_PORT={source.settings['port']}, MASTER_USER='root', MASTER_CONNECT_RETRY=1"
    )
    ask(replica, f"CHANGE MASTER TO {login}, {start}")
    ask(replica, "START SLAVE")
    catch_up(source, replica)


def record(scenario: Scenario, versions: list[str], out: Path) -> None:
    settings = server_settings(scenario)
    with (
        Server(versions[0], settings | on_loopback()) as source,
        Server(versions[-1], settings | IDENTITY | FOLLOWING) as replica,
        ExitStack() as stack,
    ):
        prepare(source, scenario)
        prepare(replica, scenario)
        follow(source, replica)
        play(source, scenario, "steps", stack, lambda: catch_up(source, replica))
        replica.stop()
        source.stop()
        source.copy_logs(out / "source")
        replica.copy_logs(out / "relay", "relay_log")
        replica.copy_logs(out / "replica")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    case = Path(sys.argv[1])
    scenario = load(case / "scenario.yaml")
    for pair in sys.argv[2:]:
        record(scenario, pair.split("+"), case / pair)
        print(f"{case.name} {pair}: recorded")


if __name__ == "__main__":
    main()
