"""Waits that are not announced, that time out or that deadlock. Recordings show the others."""

import json

import pytest
from harness import build, dumped
from lock_cases import ALL, CASES, SETUP, statements


def scenario(*steps):
    return json.dumps({"setup": SETUP, "steps": steps})


def on(session, sql, **more):
    return {"session": session, "sql": sql} | {key: value for key, value in more.items() if value}


def changed_ids(built):
    return [next(iter((change["after"] or change["before"]).values())) for change in dumped(built.out, form="changes")]


@pytest.mark.parametrize(("holding", "asking", "versions"), CASES)
def test_a_step_blocks_where_a_server_would(tmp_path, holding, asking, versions):
    steps = [on("holder", sql, fails=fails) for sql, fails in statements(holding)]
    steps += [on("asker", sql) for sql, _ in statements(asking)]
    for version in ALL:
        blocks = version in versions
        built = build(tmp_path / version, scenario(*steps), "--set", f"version={version}", status=int(blocks))
        assert ("lock that session 'holder' holds" in built.stderr) == blocks


@pytest.mark.parametrize(
    ("holding", "blocked", "lock"),
    [("SELECT * FROM heap", "DROP TABLE heap", "metadata"), ("LOCK TABLES heap READ", "DELETE FROM heap", "table")],
)
def test_blocking_on_a_table_names_the_holder(tmp_path, holding, blocked, lock):
    steps = scenario(on("holder", f"BEGIN; {holding}"), blocked)
    assert f"{lock} lock that session 'holder' holds" in build(tmp_path, steps, status=1).stderr


def deadlock(**last):
    return scenario(
        on("left", "BEGIN; DELETE FROM t WHERE id = 10"),
        on("right", "BEGIN; DELETE FROM t WHERE id = 20; INSERT INTO heap VALUES (7)"),
        on("left", "DELETE FROM t WHERE id = 20", waits=True),
        on("right", "DELETE FROM t WHERE id = 10", **last),
        on("right", "COMMIT"),
        on("left", "COMMIT"),
    )


def test_a_deadlock_names_both_sessions(tmp_path):
    message = build(tmp_path, deadlock(waits=True), status=1).stderr
    assert "deadlock: session 'right' waits for the row lock that session 'left' holds" in message


def test_the_loser_of_a_deadlock_is_rolled_back(tmp_path):
    assert changed_ids(build(tmp_path, deadlock(fails=1213))) == [10, 20]


def test_a_timeout_takes_back_only_its_statement(tmp_path):
    steps = scenario(
        on("holder", "BEGIN; UPDATE t SET v = 0 WHERE id = 20"),
        "BEGIN; INSERT INTO heap VALUES (7)",
        on("main", "UPDATE t SET v = 9", fails=1205),
        "COMMIT",
    )
    assert changed_ids(build(tmp_path, steps)) == [7]


def test_a_timeout_needs_a_lock(tmp_path):
    steps = scenario(on("main", "UPDATE t SET v = 9", fails=1205))
    assert "the statement succeeds" in build(tmp_path, steps, status=1).stderr


def test_requests_for_a_row_are_granted_in_turn(tmp_path):
    steps = scenario(
        on("reader", "BEGIN; SELECT * FROM t WHERE id = 10 FOR SHARE"),
        on("writer", "UPDATE t SET v = 0 WHERE id = 10", waits=True),
        "INSERT INTO child VALUES (2, 10)",
    )
    assert "row lock that session 'writer' holds" in build(tmp_path, steps, status=1).stderr


@pytest.mark.parametrize("waits", [False, True])
def test_beside_a_deleted_row_the_step_decides(tmp_path, waits):
    steps = scenario(
        "DELETE FROM t WHERE id = 20",
        on("holder", "BEGIN; DELETE FROM t WHERE id = 25; INSERT INTO heap VALUES (7)"),
        on("main", "INSERT INTO t VALUES (15, 15, 0)", waits=waits),
        on("holder", "COMMIT"),
    )
    assert changed_ids(build(tmp_path, steps)) == ([20, 7, 15] if waits else [20, 15, 7])


@pytest.mark.parametrize("session", ["main", "holder"])
def test_a_wait_for_a_deleted_row_ends_when_a_step_shows_it(tmp_path, session):
    steps = scenario(
        "DELETE FROM t WHERE id = 20",
        on("holder", "BEGIN; DELETE FROM t WHERE id = 20"),
        on("main", "UPDATE t SET v = 0 WHERE id IN (10, 20)", waits=True),
        on(session, "DELETE FROM t WHERE id = 10; COMMIT"),
    )
    assert changed_ids(build(tmp_path, steps)) == [20, 10, 10]


def test_a_restart_loses_a_statement_that_waits(tmp_path):
    steps = scenario(
        on("holder", "BEGIN; DELETE FROM t WHERE id = 20"),
        on("main", "UPDATE t SET v = 0", waits=True),
        {"restart": "crash"},
        "DELETE FROM t WHERE v = 1",
    )
    assert changed_ids(build(tmp_path, steps)) == [10]


def test_an_unknown_place_in_the_log_is_refused(tmp_path):
    steps = scenario(
        "DELETE FROM t WHERE id = 20",
        on("holder", "BEGIN; DELETE FROM t WHERE id = 20"),
        on("main", "UPDATE t SET v = 0 WHERE id IN (10, 20)", waits=True),
        on("other", "INSERT INTO heap VALUES (7)"),
        "COMMIT",
    )
    assert "depends on when InnoDB purged" in build(tmp_path, steps, status=1).stderr
