"""What the recordings cannot show of DDL: its messages, its refusals and its limits."""

import json

import pytest
from harness import build, dumped

TABLES = [
    "CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(50))",
    "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, FOREIGN KEY (buyer) REFERENCES customers (id))",
    "CREATE VIEW buyers AS SELECT buyer FROM orders",
]


def scenario(*steps, setup=TABLES):
    """With the steps on lines 3 and on, each starting in column 6."""
    return f"setup: {json.dumps(setup)}\nsteps:\n" + "".join(f"  - {json.dumps(step)}\n" for step in steps)


def changes(folder, *steps, setup=(), options=()):
    built = build(folder, scenario(*steps, setup=list(setup)), *options)
    return dumped(built.out, form="changes")


@pytest.mark.parametrize(
    ("sql", "culprit", "words"),
    [
        ("ALTER TABLE customer ADD n INT", "customer", "did you mean 'customers'"),
        ("DROP TABLE order_s", "order_s", "did you mean 'orders'"),
        ("USE tests", "tests", "did you mean 'test'"),
        ("ALTER TABLE customers DROP emial", "emial", "did you mean 'email'"),
        ("ALTER TABLE customers ADD n INT AS (idd + 1)", "idd", "did you mean 'id'"),
        ("CREATE TABLE t (n INT, FOREIGN KEY (n) REFERENCES custmers (id))", "FOREIGN", "did you mean 'customers'"),
        ("CREATE TABLE t (a INT, b TINYINT DEFAULT 300)", "b TINY", "invalid default value for 'b'"),
        ("DROP TABLE customers", "customers", "foreign_key_checks = 0"),
        ("GRANT SELEKT ON *.* TO CURRENT_USER", "SELEKT", "did you mean 'SELECT'"),
    ],
)
def test_an_error_has_its_place_and_a_way_out(tmp_path, sql, culprit, words):
    stderr = build(tmp_path, scenario(sql), status=1).stderr
    assert f"scenario.yaml:3:{6 + sql.index(culprit)}:" in stderr
    assert words in stderr


@pytest.mark.parametrize(
    ("version", "sql", "words"),
    [
        ("8.4.2", "CREATE TABLE t (n INT) ENGINE=ARCHIVE; DELETE FROM t", "only INSERT"),
        ("8.4.2", "CREATE TABLE t (n INT) ENGINE=FEDERATED", "InnoDB or MyISAM"),
        ("8.4.2", "CREATE TABLE t (s CHAR(3)) PARTITION BY KEY (s)", "on one integer"),
        ("8.4.2", "CREATE TABLE t (s CHAR(3), UNIQUE ((lower(s))))", "generated column"),
        ("8.4.2", "CREATE TABLE t SELECT id + 1 AS n FROM orders", "declare it"),
        ("8.4.2", "CREATE TABLE t (n INT CHECK (n LIKE '1%')) SELECT id FROM orders", "statement of its own"),
        ("8.4.2", "CREATE USER u IDENTIFIED BY 'secret'", "random salt"),
        ("8.4.2", "CREATE TABLE mysql.t (n INT)", "server's own database"),
        ("8.4.2", "DELETE FROM buyers", "is a view"),
        ("8.4.2", "ALTER TABLE orders ORDER BY id", "docs/sql.md and docs/ddl.md list what is"),
        ("5.7.20", "DROP TABLE customers, orders", "each child before its parent"),
        ("10.11.19-MariaDB", "CREATE TABLE t (s TEXT UNIQUE)", "prefix length"),
        ("10.11.19-MariaDB", "SET foreign_key_checks = 0; DROP INDEX buyer ON orders", "drop the foreign key first"),
        (
            "10.11.19-MariaDB",
            "SET explicit_defaults_for_timestamp = 0; CREATE TABLE t (s TIMESTAMP); ALTER TABLE t ALTER s DROP DEFAULT",
            "use MODIFY",
        ),
        ("8.4.2", "CREATE TABLE t (n SERIAL); ALTER TABLE t ALTER n SET DEFAULT 1", "use MODIFY"),
        ("8.4.2", "CREATE TABLE t (e ENUM('a')); ALTER TABLE t CONVERT TO CHARSET utf16", "MODIFY the column first"),
        (
            "9.6.0",
            "CREATE TABLE t (at DATETIME DEFAULT NOW()); INSERT t VALUES (); DELETE FROM t; ALTER TABLE t ADD n INT",
            "ALGORITHM=INSTANT",
        ),
        (
            "5.7.20",
            "CREATE TABLE t (s TEXT CHARSET utf16, v TEXT AS (CONCAT(s, 'x'))); ALTER TABLE t FORCE",
            "declare that column anew",
        ),
        (
            "5.7.20",
            "CREATE TABLE t (n INT, v INT AS (n) UNIQUE, r INT, FOREIGN KEY (r) REFERENCES orders (id))",
            "declare virtual columns last",
        ),
    ],
)
def test_a_refusal_is_not_an_error_that_a_step_can_expect(tmp_path, version, sql, words):
    result = build(tmp_path, scenario({"sql": sql, "fails": 1064}), "--set", f"version={version}", status=1)
    assert "scenario.yaml:3:" in result.stderr
    assert words in result.stderr
    assert not result.out.exists()


@pytest.mark.parametrize(
    ("word", "free", "reserved"),
    [("offset", "10.5", "10.11"), ("intersect", "8.0.30", "8.0.33"), ("manual", "8.0", "8.4"), ("sets", "8.4", "9.6")],
)
def test_a_version_reserves_its_own_words(tmp_path, word, free, reserved):
    create = scenario(f"CREATE TABLE t ({word} INT)")
    build(tmp_path, create, "--set", f"version={free}")
    assert "a reserved word" in build(tmp_path, create, "--set", f"version={reserved}", status=1).stderr


def test_a_failed_rename_puts_every_table_back(tmp_path):
    rename = {"sql": "RENAME TABLE customers TO clients, orders TO customers, missing TO other", "fails": 1146}
    orphan = {"sql": "INSERT INTO orders VALUES (1, 9)", "fails": 1452}
    (row,) = changes(tmp_path, rename, orphan, "INSERT INTO customers VALUES (1, 'a')", setup=TABLES)
    assert row["table"] == "customers"


def test_lower_case_table_names_folds_the_names_in_the_log(tmp_path):
    steps = ["CREATE DATABASE Shop", "CREATE TABLE SHOP.Items (n INT)", "INSERT INTO shoP.ITEMS VALUES (1)"]
    (row,) = changes(tmp_path, *steps, options=["--set", "lower_case_table_names=1"])
    assert (row["db"], row["table"]) == ("shop", "items")


def test_thousands_of_tables_can_refer_to_one_that_comes_last(tmp_path):
    children = [f"CREATE TABLE t{n} (p INT, FOREIGN KEY (p) REFERENCES parent (id))" for n in range(3000)]
    setup = ["SET foreign_key_checks = 0", *children, "CREATE TABLE parent (id INT PRIMARY KEY)"]
    steps = [
        {"sql": "INSERT INTO t2999 VALUES (1)", "fails": 1452},
        "INSERT INTO parent VALUES (1)",
        "INSERT INTO t2999 VALUES (1)",
        "DROP DATABASE test",
    ]
    assert [row["table"] for row in changes(tmp_path, *steps, setup=setup)] == ["parent", "t2999"]
