"""The waits that test_locks.py expects are those of real servers."""

import pytest
from lock_cases import ALL, CASES, SETUP, statements
from player import Player
from real_server import Server


def waits(server, holding, asking):
    with Player(server, "test") as player:
        for session, script in (("holder", holding), ("asker", asking)):
            for sql, fails in statements(script):
                step = player.run(sql, session, 1)
                assert step.fails == fails, step.message
        player.run("ROLLBACK", "holder", 1)
        player.run("ROLLBACK", "asker", 1)
        return step.waits


@pytest.mark.parametrize("version", ALL)
def test_servers_wait_as_listed(version):
    with Server(version) as server:
        server.reset()
        with server.connect("test") as connection:
            for sql in SETUP:
                connection.query(sql)
        wrong = [case for *case, versions in CASES if waits(server, *case) != (version in versions)]
    assert not wrong
