"""What mysqldump writes for the recorded cases' tables builds the log of loading it."""

import contextlib

import pymysql
import pytest
import yaml
from check_scenario import SCRIPT_PREAMBLE
from harness import RECORDINGS, build
from real_server import VERSIONS, Server
from same_binlog import compare

CASES = """
    ddl-alter-table ddl-alter-timestamp-columns ddl-dump-schema ddl-generated-columns
    ddl-invisible-and-rename-column ddl-names-and-comments ddl-tables-and-databases dml-coercion-and-errors
    dml-defaults-auto-increment dml-insert-select dml-keys-and-order dml-replace-and-upsert dml-update-delete
    type-charsets type-enum-set type-float-decimal type-geometry type-integers type-json type-json-opaque-large
    type-json-partial type-mariadb-uuid-inet type-metadata-full type-metadata-minimal type-null-bitmaps type-strings
    type-temporal type-vector
"""
# A compact dump leaves the session as it finds it, so whoever loads one prepares that.
COMPACT_PREAMBLE = b"SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO', foreign_key_checks = 0;\n"


def fill(server, case):
    """Plays a case in a database of its own, but keeps the rows that it would delete in the end."""
    scenario = yaml.load((case / "scenario.yaml").read_text(), yaml.BaseLoader)
    with server.connect() as connection:
        connection.query(f"CREATE DATABASE `{case.name}`")
        connection.select_db(case.name)
        for step in scenario.get("setup", []) + scenario["steps"]:
            sql = step if isinstance(step, str) else step.get("sql", "")
            if not sql.upper().startswith(("DELETE", "DROP TABLE", "TRUNCATE", "SET GLOBAL", "FLUSH", "USE")):
                with contextlib.suppress(pymysql.MySQLError):
                    connection.query(sql)


def databases(version):
    return [case for case in CASES.split() if (RECORDINGS / case / version).is_dir()]


def dump(server, options, names):
    gtids = [] if server.mariadb else ["--set-gtid-purged=OFF"]
    text = server.run_client("mysqldump", *gtids, *options, "--databases", *names)
    return SCRIPT_PREAMBLE + (COMPACT_PREAMBLE if "--compact" in options else b"") + text


def check(server, script, names, folder):
    server.run_client("mysql", script="".join(f"DROP DATABASE IF EXISTS `{name}`;" for name in names).encode())
    server.reset()
    server.run_client("mysql", "test", script=script)
    server.copy_logs(folder / "real")
    (folder / "dump.sql").write_bytes(script)
    built = build(folder, "steps: [include: dump.sql]\nend: open\n", "--set", f"version={server.version}", "--verify")
    assert compare(folder / "real", built.out) > 0


@pytest.mark.parametrize("version", VERSIONS)
def test_a_dump_builds_the_log_of_loading_it(version, tmp_path):
    names = databases(version)
    with Server(version) as server:
        for name in names:
            fill(server, RECORDINGS / name)
        # Each case goes one of the three ways, and another on the next version.
        ways = [[], ["--compact"], ["--hex-blob"]]
        shares = [names[(way + VERSIONS.index(version)) % 3 :: 3] for way in range(3)]
        for script, share in [(dump(server, way, share), share) for way, share in zip(ways, shares, strict=True)]:
            check(server, script, share, tmp_path)
