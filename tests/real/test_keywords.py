"""A keyword can name a column exactly where it can on the real server."""

import json

import pymysql
import pytest
from harness import build
from real_server import Server
from serving import rows


@pytest.mark.parametrize("version", ["8.0.33", "8.4.2", "9.6.0", "10.11.19-MariaDB"])
def test_the_same_words_are_reserved(version, tmp_path):
    steps = []
    with Server(version) as server:
        server.reset()
        with server.connect("test") as connection:
            for (word,) in rows(connection, "SELECT word FROM information_schema.keywords WHERE word RLIKE '^[A-Z]'"):
                sql = f"CREATE TABLE t ({word} INT, {word} INT)"
                with pytest.raises(pymysql.MySQLError) as failure:
                    connection.query(sql)
                steps.append({"sql": sql, "fails": failure.value.args[0]})
    assert {step["fails"] for step in steps} == {1060, 1064}
    build(tmp_path, json.dumps({"server": {"version": version}, "steps": steps}))
