"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest
from harness import ON_PATH, ROOT, SCENARIOS, build, mkbinlog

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
    environment = os.environ | ON_PATH
    script = "".join(blocks(page, "sh"))
    result = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def quoted_in_table(page, heading):
    """The quoted names in the second column of the table that has this heading."""
    table = (ROOT / "docs" / page).read_text().split(heading)[1].split("\n\n")[0]
    return sorted(re.findall(r"`(.*?)`", "".join(row.split("|")[2] for row in table.splitlines()[1:])))


def test_the_lists_of_entries_and_faults_are_the_programs():
    entries = [line.split()[0] for line in mkbinlog("catalog").stdout.splitlines()[1:]]
    assert quoted_in_table("catalog.md", "| Subject | Entries |") == sorted(entries)
    assert quoted_in_table("fuzzing.md", "| Faults | Names |") == sorted(mkbinlog("damage", "--list").stdout.split())


def test_the_manual_names_every_long_option():
    options = set(re.findall(r"\\-\\-\\&(\S+)\\fR", mkbinlog("manual").stdout))
    written = set(re.findall(r"--([a-z-]+)", "".join(page.read_text() for page in PAGES)))
    assert options
    assert {option.replace("\\", "") for option in options} - written == set()


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
