"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest
from harness import BUILD, ROOT, SCENARIOS, build

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def scenarios_in(page):
    return [block for block in blocks(page, "yaml") if re.search("^steps:", block, re.MULTILINE)]


@pytest.mark.parametrize("page", [page for page in PAGES if scenarios_in(page)], ids=lambda page: page.name)
def test_scenarios_build(page, tmp_path):
    shutil.copytree(SCENARIOS, tmp_path, dirs_exist_ok=True)
    for scenario in scenarios_in(page):
        build(tmp_path, scenario, "--verify")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_commands_run(page, tmp_path):
    shutil.copytree(SCENARIOS, tmp_path / "scenarios")
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    script = "".join(blocks(page, "sh"))
    result = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
