#!/usr/bin/env python3
"""Print how many statements of two consumers the *.binlog files of each folder leave unreached.

Decoding statements are those of the functions that take events apart: not those that print, or talk to a server.
An error exit is one that only raises or returns an error, which no sound log should reach.
Run it with a Python that has python-mysql-replication, as `make corpus-coverage` does.
"""

import argparse
import ast
import contextlib
import importlib
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

GO_HARNESS = Path(__file__).resolve().parent.parent / "docs" / "fuzzing" / "go"
GO_PACKAGE = "github.com/go-mysql-org/go-mysql/replication"
GO_NETWORK_FILES = re.compile("binlogs|backup|packet_")
GO_DECODERS = re.compile(r"(?i)decode|^parse(Event|Header|Frac)|^readLength|^newRows|format(Zero|Date)|timeFormat")
GO_ERROR_EXIT = re.compile(r"\breturn\b.*\b(errors\.|fmt\.Errorf|err[A-Z2]?\w*\b|io\.Err)|\berr2? = (errors|fmt|e\.)")
PYTHON_DECODER_FILES = {"event", "row_event", "packet", "json_binary", "column", "table", "bitmap", "bytes"}
PYTHON_OTHER_FUNCTIONS = re.compile(r"dump|^to_|^__(repr|str|eq|ne)__|column_names")


@dataclass
class Statement:
    place: str
    is_reached: bool
    decodes: bool
    is_error_exit: bool


def go_statements(logs: list[bytes]) -> Iterator[Statement]:
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(shutil.copytree(GO_HARNESS, Path(scratch, "harness")))
        (seeds := module / "testdata" / "fuzz" / "FuzzBinlog").mkdir(parents=True)
        for number, log in enumerate(logs):
            escaped = "\\x" + log.hex(" ").replace(" ", "\\x")
            (seeds / str(number)).write_text(f'go test fuzz v1\n[]byte("{escaped}")\n')
        go = ["go", "test", f"-coverpkg={GO_PACKAGE}", "-coverprofile=profile"]
        subprocess.run(go, cwd=module, check=True, stdout=sys.stderr)
        folder = subprocess.check_output(["go", "list", "-f", "{{.Dir}}", GO_PACKAGE], cwd=module, text=True)
        blocks = re.findall(r"(\w+\.go):(\d+)\.(\d+),(\d+)\.\d+ (\d+) (\d+)", (module / "profile").read_text())
    sources = {path.name: path.read_text().splitlines() for path in Path(folder.strip()).glob("*.go")}
    for name, first, column, last, count, hits in blocks:
        lines = sources[name]
        header = next((line for line in reversed(lines[: int(first)]) if line.startswith("func ")), "")
        function = re.sub(r"^func (\(.*?\) )?(\w+).*", r"\2", header)
        text = "\n".join(lines[int(first) - 1 : int(last)])[int(column) - 1 :]
        decodes = not GO_NETWORK_FILES.match(name) and bool(GO_DECODERS.search(function))
        is_exit = bool(GO_ERROR_EXIT.search(text)) and int(count) <= 2
        yield from [Statement(f"{name}:{first}", hits != "0", decodes, is_exit)] * int(count)


def read_in_python(log: bytes) -> None:
    """What BinLogStreamReader does with each packet. An event that raises is passed over."""
    packet, event, rows = (importlib.import_module(f"pymysqlreplication.{n}") for n in ("packet", "event", "row_event"))
    protocol = importlib.import_module("pymysql.protocol")
    classes = {value for module in (event, rows) for value in vars(module).values() if isinstance(value, type)}
    version = tuple(int(part) for part in re.findall(rb"\d+", log[25:75])[:3])
    server = SimpleNamespace(charset="utf8", _get_dbms=lambda: "mariadb" if b"MariaDB" in log[:75] else "mysql")
    tables: dict[int, Any] = {}
    at, lengths = 4, None
    checksums = version >= (5, 6) and log[int.from_bytes(log[13:17], "little") - 1] == 1
    while at < len(log):
        size = max(19, int.from_bytes(log[at + 9 : at + 13], "little"))
        data, at = protocol.MysqlPacket(b"\0" + log[at : at + size], "utf8"), at + size
        with contextlib.suppress(Exception):
            filters, switches = [None] * 4, [False, True, checksums, True, False, False]
            wrapper = packet.BinLogPacketWrapper(
                data, tables, server, version, checksums, classes, *filters, *switches, lengths
            )
            if isinstance(wrapper.event, rows.TableMapEvent):
                tables[wrapper.event.table_id] = wrapper.event.get_table()
            lengths = getattr(wrapper.event, "post_header_len", lengths)
            getattr(wrapper.event, "rows", None)


def statements_of(node: ast.AST, function: str, in_handler: bool) -> Iterator[tuple[ast.stmt, str, bool]]:
    """Each statement that runs in a function, with that function's name and whether it is an error exit."""
    for child in ast.iter_child_nodes(node):
        is_docstring = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
        if function and isinstance(child, ast.stmt) and not is_docstring:
            yield child, function, in_handler or isinstance(child, ast.Raise)
        name = child.name if isinstance(child, ast.FunctionDef) else function
        yield from statements_of(child, name, in_handler or isinstance(child, ast.ExceptHandler))


def python_statements(logs: list[bytes]) -> Iterator[Statement]:
    folder = Path(importlib.import_module("pymysqlreplication").__path__[0])
    reached: set[tuple[str, int]] = set()

    def trace(frame: FrameType, _event: str, _argument: Any) -> Any:
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        return trace if frame.f_code.co_filename.startswith(str(folder)) else None

    logging.disable()
    sys.settrace(trace)
    for log in logs:
        read_in_python(log)
    sys.settrace(None)
    for path in sorted([*folder.glob("*.py"), *folder.glob("util/*.py")]):
        for node, function, is_exit in statements_of(ast.parse(path.read_bytes()), "", False):
            is_reached = any((str(path), line) in reached for line in range(node.lineno, (node.end_lineno or 0) + 1))
            decodes = path.stem in PYTHON_DECODER_FILES and not PYTHON_OTHER_FUNCTIONS.search(function)
            yield Statement(f"{path.name}:{node.lineno}", is_reached, decodes, is_exit)


CONSUMERS = {"go-mysql": go_statements, "python-mysql-replication": python_statements}
SCOPES: dict[str, Callable[[Statement], bool]] = {
    "whole package": lambda statement: True,
    "decoding": lambda statement: statement.decodes,
    "decoding, without error exits": lambda statement: statement.decodes and not statement.is_error_exit,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--unreached", action="store_true", help="list the decoding that the first folder misses")
    args = parser.parse_args()
    sets = [[path.read_bytes() for path in sorted(folder.glob("*.binlog"))] for folder in args.folders]
    if not all(sets):
        parser.error("a folder has no *.binlog file")
    print("| Consumer | Statements | Count |", *(f"Unreached by {folder.name} |" for folder in args.folders))
    for consumer, measure in CONSUMERS.items():
        results = [list(measure(logs)) for logs in sets]
        for scope, takes in SCOPES.items():
            total = sum(map(takes, results[0]))
            missed = [sum(takes(each) and not each.is_reached for each in result) for result in results]
            print(f"| {consumer} | {scope} | {total} |", *(f"{n} ({1 - n / total:.0%} covered) |" for n in missed))
        if args.unreached:
            places = [each.place for each in results[0] if each.decodes and not (each.is_reached or each.is_error_exit)]
            print(*dict.fromkeys(places))


if __name__ == "__main__":
    main()
