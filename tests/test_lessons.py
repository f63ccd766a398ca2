"""The transcripts and the drawing in the docs are what the lessons give. UPDATE_DOCS=1 rewrites them."""

import os
import re
import shutil
import subprocess

import pytest
from harness import ON_PATH, ROOT, SCENARIOS, mkbinlog

DOCS = ROOT / "docs"
LESSONS = SCENARIOS / "lessons"
TRANSCRIPT = re.compile(r"(?<=```console\n).*?(?=```\n)", re.DOTALL)


def check(path, fresh):
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(fresh)
    assert path.read_text() == fresh


@pytest.mark.parametrize("page", ["lessons.md", "timelines.md", "../README.md"])
def test_transcripts_are_fresh(tmp_path, page):
    shutil.copytree(LESSONS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "scenarios").symlink_to(SCENARIOS)
    environment = os.environ | ON_PATH

    def run(command):
        shell = ["bash", "-o", "pipefail", "-c", command]
        return f"$ {command}\n" + subprocess.check_output(shell, cwd=tmp_path, env=environment, text=True)

    def replay(transcript):
        return "".join(map(run, re.findall(r"^\$ (.*)", transcript[0], re.MULTILINE)))

    check(DOCS / page, TRANSCRIPT.sub(replay, (DOCS / page).read_text()))


@pytest.mark.parametrize("lesson", sorted(LESSONS.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_answer_quotes_only_figures_that_its_log_shows(lesson):
    section = (DOCS / "lessons.md").read_text().split(f"\n## {lesson.name[0]}. ")[1].split("\n## ")[0]
    transcript = TRANSCRIPT.search(section)
    answer = section[transcript.end() + 3 :].split("\nTry:")[0]
    quoted = [quote for quote in re.findall(r"`([^`]+)`", answer) if re.search(r"\d", quote)]
    assert lesson.name in transcript[0]
    assert quoted
    assert [quote for quote in quoted if quote not in transcript[0]] == []


def test_the_drawing_is_fresh():
    drawing = mkbinlog("timeline", LESSONS / "3-times-out-of-order.yaml", "--format", "svg").stdout
    check(DOCS / "timeline.svg", drawing)
