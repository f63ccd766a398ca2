"""`serve` answers questions on tables as the real server does."""

import pytest
import yaml
from harness import mkbinlog
from real_server import Server, program
from serving import serve

SETUP = [
    "CREATE TABLE parent (id INT PRIMARY KEY)",
    """CREATE TABLE t (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, tiny TINYINT(1) NOT NULL DEFAULT 1,
    parent INT, price DECIMAL(8,2) DEFAULT 1.5, f FLOAT, d DOUBLE, bits BIT(10) DEFAULT b'101', y YEAR,
    code CHAR(3) CHARSET latin1 DEFAULT 'a''b' COMMENT 'short', name VARCHAR(20) NOT NULL, raw VARBINARY(4),
    body TEXT, data BLOB, kind ENUM('a', 'b'), tags SET('x', 'y'), day DATE, span TIME(2), made DATETIME(3),
    seen TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, doc JSON, spot POINT,
    UNIQUE KEY (name), KEY pair (code, body(5)), CONSTRAINT up FOREIGN KEY (parent) REFERENCES parent (id))""",
    """INSERT INTO t VALUES (18446744073709551610, -1, NULL, -0.5, 0.1, 1e100, 513, 2024, 'é', 'ñ', x'00ff', 'text',
    x'fe', 'b', 'x,y', '2024-02-29', '-30:00:00.25', '2024-01-02 03:04:05.678', '2024-01-01 00:00:00',
    '{"a": [1, 2.5]}', ST_GeomFromText('POINT(1 2)'))""",
]
QUERIES = [
    "SELECT * FROM t",
    "SHOW CREATE TABLE t",
    "SHOW FULL COLUMNS FROM t",
    """SELECT COLUMN_NAME, ORDINAL_POSITION, COLUMN_DEFAULT, DATA_TYPE, COLUMN_TYPE, CHARACTER_SET_NAME, NUMERIC_SCALE,
    DATETIME_PRECISION FROM information_schema.COLUMNS WHERE TABLE_NAME = 't' ORDER BY ORDINAL_POSITION""",
    """SELECT INDEX_NAME, NON_UNIQUE, SEQ_IN_INDEX, COLUMN_NAME, SUB_PART FROM information_schema.STATISTICS
    WHERE TABLE_NAME = 't' ORDER BY INDEX_NAME, SEQ_IN_INDEX""",
    """SELECT CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE
    WHERE TABLE_NAME = 't' ORDER BY COLUMN_NAME""",
    """SHOW VARIABLES WHERE Variable_name IN
    ('binlog_format', 'binlog_checksum', 'log_bin', 'sql_mode', 'collation_server', 'autocommit', 'gtid_mode')""",
]


def ask(connection, sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        found = [[cell.decode("latin1") if isinstance(cell, bytes) else cell for cell in row] for row in cursor]
        wire_types = [column[1] for column in cursor.description] if sql == QUERIES[0] else None
        return [column[0] for column in cursor.description], wire_types, sorted(found) if "VARIABLES" in sql else found


@pytest.mark.parametrize("version", ["5.7.20", "8.4.2", "10.11.19-MariaDB"])
def test_same_answers(tmp_path, version):
    scenario = yaml.safe_dump({"server": {"version": version}, "steps": SETUP}, default_style="|", allow_unicode=True)
    with Server(version) as server, server.connect() as real, serve(tmp_path, scenario) as served:
        for sql in ["CREATE DATABASE test", "USE test", *SETUP]:
            real.query(sql)
        for sql in QUERIES:
            assert ask(served.connect(database="test"), sql) == ask(real, sql)


@pytest.mark.parametrize("version", ["5.7.20", "8.4.2"])
def test_mysqldump_gets_the_rows(tmp_path, version):
    scenario = tmp_path / "scenario.yaml"
    scenario.write_text("steps: ['CREATE TABLE a_b (id INT); INSERT INTO a_b VALUES (7)']")
    dump = [program(version, "mysqldump"), "-h127.0.0.1", "-uroot", "--set-gtid-purged=OFF", "test"]
    result = mkbinlog("serve", scenario, "--set", f"version={version}", "--", *dump)
    assert "INSERT INTO `a_b` VALUES (7);" in result.stdout
    assert result.stderr.splitlines()[1:] == []
