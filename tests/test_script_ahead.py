"""A script's long statements are parsed ahead on another thread, which must never show."""

import pytest
from harness import contents, mkbinlog

TABLE = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a VARCHAR(60));\n"
PADDING = " " * 9000  # makes any statement long enough to be read ahead of


def inserts(value="'plain; text'", end=";\n", count=6):
    return f"INSERT INTO t (a) VALUES {','.join([f'({value})'] * 1500)}{end}" * count


BUILT = {
    "plain": inserts(count=30),
    "sql_mode": f"SET{PADDING}sql_mode = 'NO_BACKSLASH_ESCAPES';\n" + inserts(r"'one\n and two\'"),
    "escapes": f"SET{PADDING}sql_mode = 'NO_BACKSLASH_ESCAPES';\n" + inserts(r"'one\n and two'"),
    "charset": f"SET{PADDING}NAMES latin1;\n" + inserts("'déjà vu'"),
    "delimiter": "DELIMITER $$\n" + inserts(end="$$\n") + inserts() + "$$\nDELIMITER ;\n",
    "comments": inserts("/* ; */ 'x'") + inserts(end="; -- after\n-- before\n"),
    "crlf": inserts("'two\r\nlines'", end=";\r\n"),
    "one line": inserts(end=";"),
}
REFUSED = {
    "syntax": inserts("1 1", count=1),
    "value": inserts("REPEAT('x', 61)", count=1),
    "open quote": "INSERT INTO t (a) VALUES ('",
}


def run(folder, middle, threads, status):
    script = folder / "dump.sql"
    script.write_bytes((TABLE + inserts() + middle + inserts()).encode())
    return mkbinlog("build", script, "-o", folder / str(threads), "--threads", threads, status=status)


@pytest.mark.parametrize("case", BUILT)
def test_threads_change_no_byte(case, tmp_path):
    for threads in (1, 3):
        run(tmp_path, BUILT[case], threads, 0)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")


@pytest.mark.parametrize("case", REFUSED)
def test_threads_change_no_error(case, tmp_path):
    alone, helped = (run(tmp_path, REFUSED[case], threads, 1).stderr for threads in (1, 3))
    assert "dump.sql:8:" in alone
    assert helped == alone
