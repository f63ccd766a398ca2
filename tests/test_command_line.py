"""Help, usage errors, and what is made from the commands' tables."""

import re
import subprocess

import pytest
from harness import PROGRAM, mkbinlog


def options_by_command():
    commands = re.findall(r"^  (\w+) ", mkbinlog("--help").stdout, re.MULTILINE)
    assert {"build", "verify", "dump", "serve"} <= set(commands)
    option = re.compile(r"^  (?:-\w,|   ) (--[\w-]+)", re.MULTILINE)
    return {command: option.findall(mkbinlog(command, "--help").stdout) for command in commands}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["biuld"], "unknown command 'biuld'"),
        (["build"], "an argument is missing"),
        (["build", "a", "b"], "unexpected argument 'b'"),
        (["build", "a", "--frobnicate"], "unknown option --frobnicate"),
        (["build", "a", "-o"], "-o needs a value"),
        (["build", "a", "-o", "b", "--threads", "-1"], "--threads takes a number"),
        (["dump", "a", "--format", "\x1b[m"], "--format cannot be '\\x1b[m'; choose one of: tree"),
    ],
)
def test_wrong_usage(args, message):
    assert message in mkbinlog(*args, status=2).stderr


def test_a_failed_write_to_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        assert subprocess.run([PROGRAM, "--help"], stdout=full, stderr=subprocess.DEVNULL).returncode == 2


def test_the_manual_page_has_every_option():
    sections = dict(re.findall(r"\.SS mkbinlog (\w+)(.*?)(?=\n\.S[SH] )", mkbinlog("manual").stdout, re.DOTALL))
    for command, options in options_by_command().items():
        text = sections[command].replace("\\&", "").replace("\\-", "-")
        assert [option for option in options if option not in text] == []


def test_bash_completes_commands_options_and_choices():
    def complete(*words):
        call = f"COMP_WORDS=(mkbinlog {' '.join(words)}); COMP_CWORD={len(words)}"
        call += f"; _mkbinlog mkbinlog {words[-1]} {('mkbinlog', *words)[-2]}; echo ${{COMPREPLY[@]}}"
        return subprocess.check_output(["bash", "-c", script + call], text=True).split()

    script = mkbinlog("completion", "bash").stdout
    assert complete("bui") == ["build"]
    assert complete("dump", "--format", "js") == ["jsonl"]
    for command, options in options_by_command().items():
        assert complete(command, "--") == ["--help", *options]
