"""The answers to queries. tests/real/test_serve_answers.py compares more of them with real servers."""

import datetime
import decimal
import struct

import pymysql
import pytest
from harness import UUID, build
from serving import rows, serve

SCENARIO = """
serve:
  answers:
    - {query: SELECT * FROM a JOIN b, columns: [x, y], rows: [[1, null], [two, '']]}
    - {query: PURGE BINARY LOGS TO 'x', error: 1373, message: no such log}
setup:
  - CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9) CHARSET latin1, price DECIMAL(5,2), seen TIMESTAMP NULL)
  - INSERT INTO t VALUES (2, 'é', 1.5, '2024-01-01 00:00:00'), (1, 'b', NULL, NULL), (3, 'A', 0, NULL)
steps:
  - {session: open, sql: BEGIN}
  - {session: open, sql: DELETE FROM t WHERE id = 1}
  - CREATE TABLE u (n INT)
  - mark: now
  - {session: open, sql: COMMIT}
  - ALTER TABLE t ADD later INT
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("serve"), SCENARIO) as running:
        yield running


@pytest.mark.parametrize(
    ("sql", "answer"),
    [
        ("/* a */ select @@GLOBAL.binlog_checksum as checksum;", [("CRC32",)]),
        ("SELECT VERSION(), @@socket, @unset, DATABASE()", [("8.4.2", None, None, "test")]),
        ("SHOW GLOBAL VARIABLES LIKE 'BINLOG_ROW_IMAGE'", [("binlog_row_image", "FULL")]),
        ("SHOW VARIABLES WHERE Variable_name IN ('log_bin', 'absent')", [("log_bin", "ON")]),
        (f"SELECT GTID_SUBTRACT('{UUID}:1-5', @@gtid_executed)", [(f"{UUID}:2-5",)]),
        ("SHOW FULL TABLES IN test WHERE Table_Type = 'BASE TABLE'", [("t", "BASE TABLE"), ("u", "BASE TABLE")]),
        ("SELECT id FROM t", [(1,), (2,), (3,)]),
        ("SELECT name AS n FROM t WHERE id > 0 ORDER BY n DESC LIMIT 1, 2", [("b",), ("A",)]),
        ("SELECT * FROM t WHERE id = 2", [(2, "é", decimal.Decimal("1.50"), datetime.datetime(2024, 1, 1))]),
        ("SELECT COUNT(*) FROM information_schema.columns WHERE table_name = 't'", [(4,)]),
        ("SELECT MIN(id), MAX(seen), COUNT(price), 7 FROM t", [(1, datetime.datetime(2024, 1, 1), 2, 7)]),
        ("SELECT MAX(id), COUNT(*) FROM t WHERE id > 3", [(None, 0)]),
        ("SELECT COUNT(*) FROM t LIMIT 0", []),
        ("select *\nfrom a join b;", [("1", None), ("two", "")]),
    ],
)
def test_answers_are_true_at_the_served_position(served, sql, answer):
    assert served.rows(sql, database="test") == answer


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("SELECT @@absent", 1193),
        ("SHOW MASTER STATUS", 1064),
        ("select absent", 1054),
        ("SELECT * FROM test.absent", 1146),
        ("SELECT * FROM t", 1046),
        ("SELECT *", 1096),
        ("SELECT id FROM test.t ORDER BY 2", 1054),
        ("DELETE FROM test.t", 1290),
        ("SHOW ENGINES", 1235),
        ("PURGE BINARY LOGS TO 'x'", 1373),
    ],
)
def test_other_queries_get_an_error_and_a_line(served, sql, code):
    with pytest.raises(pymysql.MySQLError) as raised:
        served.rows(sql)
    assert raised.value.args[0] == code
    assert sql in served.log.read_text()


def test_a_clients_text_cannot_steer_the_terminal(served):
    with pytest.raises(pymysql.MySQLError):
        served.rows("\x1b[2J")
    assert "\\x1b[2J" in served.log.read_text()


def test_a_session_has_its_own_time_zone(served):
    with served.connect(database="test") as connection:
        connection.query("SET time_zone = '+02:00', @n = 1 + 1")
        assert rows(connection, "SELECT seen, @n, @@time_zone FROM t WHERE id = 2") == [
            (datetime.datetime(2024, 1, 1, 2), 2, "+02:00")
        ]


def test_a_client_may_use_sjis_but_no_wide_set(served):
    assert served.rows("SELECT '表', HEX('表')", charset="sjis") == [("表", "955C")]
    with pytest.raises(pymysql.MySQLError, match="1231"):
        served.rows("SET NAMES utf16")


def test_mariadbs_state_is_the_same_for_a_scenario_and_its_log(tmp_path):
    inserts = "".join(f"- {{gtid: {gtid}, sql: INSERT INTO t VALUES (1)}}\n" for gtid in ("0-2-9", "0-3-5", "1-2-1"))
    log = build(
        tmp_path, f"server: {{version: 10.11-MariaDB}}\nsteps:\n- CREATE TABLE t (a INT)\n{inserts}end: open"
    ).out
    end = (log / "mysql-bin.000001").stat().st_size
    asked = f"SELECT @@gtid_binlog_state, @@gtid_binlog_pos, BINLOG_GTID_POS('mysql-bin.000001', {end})"
    for source in (tmp_path / "scenario.yaml", log):
        with serve(tmp_path, source, "--no-password") as running:
            ((state, position, at_end),) = running.rows(asked)
        assert sorted(state.split(",")) == ["0-1-1", "0-2-9", "0-3-5", "1-2-1"]
        assert sorted(position.split(",")) == sorted(at_end.split(",")) == ["0-3-5", "1-2-1"]


def test_a_prepared_statement_takes_parameters_as_data(served):
    def packets_to_eof():
        return list(iter(lambda: (p := connection._read_packet()).is_eof_packet() or p.get_all_data(), True))

    with served.connect(database="test") as connection:
        connection._execute_command(0x16, "SELECT id, price FROM t WHERE name <> ? AND id = ? AND '?' = '?'")
        statement, columns, parameters = struct.unpack_from("<xIHH", connection._read_packet().get_all_data())
        assert (columns, parameters) == (len(packets_to_eof()), len(packets_to_eof())) == (2, 2)
        values = b"\x05' OR " + struct.pack("<i", 2)
        connection._execute_command(0x17, struct.pack("<IBIBBHH", statement, 0, 1, 0, 1, 253, 3) + values)
        packets_to_eof()
        assert packets_to_eof() == [b"\0\0\2\0\0\0\x041.50"]
