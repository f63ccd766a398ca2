"""The timeline page, in headless Chromium."""

import json
import os
import shutil

import pytest
from harness import SCENARIOS, build, mkbinlog
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

LESSONS = sorted((SCENARIOS / "lessons").glob("*.yaml"))
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    def load(scenario):
        mkbinlog("timeline", scenario, "-o", tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        return browser

    yield load
    assert browser.get_log("browser") == []  # no script error, and nothing that the page tried to fetch


def press(page, *keys):
    webdriver.ActionChains(page).send_keys(*keys).perform()


def text(page, name):
    return page.find_element(By.ID, name).text


def test_stepping_fills_and_flushes_a_cache(show):
    page = show(LESSONS[0])
    page.find_element(By.ID, "next").click()
    assert text(page, "statement") == "BEGIN"
    assert "in a transaction; empty" in text(page, "caches")
    press(page, Keys.ARROW_RIGHT)
    assert "192 bytes" in text(page, "caches")
    card = page.find_element(By.CSS_SELECTOR, "[data-entry='1']")
    assert not card.is_displayed()
    press(page, Keys.ARROW_RIGHT)
    assert "192 bytes go to the log" in text(page, "caches")
    assert card.is_displayed()
    makers = [event.text.split("made by ")[1].split()[0] for event in page.find_elements(By.CLASS_NAME, "event")]
    assert makers == ["COMMIT", "UPDATE", "UPDATE", "UPDATE", "COMMIT"]
    press(page, Keys.END)
    assert "idle; empty" in text(page, "caches")
    press(page, Keys.HOME, Keys.ARROW_LEFT)
    assert text(page, "place") == "Step 0 of 4"


def test_an_event_opens_by_keyboard_with_the_logs_own_bytes(show, tmp_path):
    log = (build(tmp_path, LESSONS[0]).out / "mysql-bin.000001").read_bytes()
    page = show(LESSONS[0])
    press(page, Keys.END, Keys.ARROW_LEFT)
    page.find_elements(By.CLASS_NAME, "event")[-1].send_keys(Keys.ENTER)
    assert text(page, "event-name") == "Xid at mysql-bin.000001:429, 31 bytes"
    assert bytes.fromhex(text(page, "bytes")) == log[429:460]
    press(page, *[Keys.ARROW_DOWN] * 6)
    lit = [node.text for node in page.find_elements(By.CLASS_NAME, "lit")]
    assert lit == ["xid\n2", "02", *["00"] * 7]
    press(page, Keys.ESCAPE)
    assert not page.find_element(By.ID, "event").is_displayed()


def test_sql_and_names_stay_text(show, tmp_path):
    markup = "</script><!--<img src=x onerror=document.title=1>{{story}}&amp;"
    sql = f"CREATE TABLE t (id INT) COMMENT '{markup}'"
    path = tmp_path / "<b>.yaml"
    path.write_text(f"# {markup}\nsteps: " + json.dumps([{"session": "<i>", "sql": sql}]))
    page = show(path)
    press(page, Keys.ARROW_RIGHT)
    assert text(page, "statement") == sql
    page.find_elements(By.CLASS_NAME, "event")[1].click()
    assert markup in text(page, "fields")
    assert page.find_element(By.CSS_SELECTOR, "header p").text == markup
    assert page.title == "<b>.yaml: a binlog timeline"
    assert not page.find_elements(By.CSS_SELECTOR, "img, i")


def test_dark_and_light_follow_the_system(show):
    page = show(LESSONS[0])
    colours = set()
    for scheme in "dark", "light":
        page.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        paper = page.find_element(By.CLASS_NAME, "paper").value_of_css_property("fill")
        assert page.execute_script("return getComputedStyle(document.body).backgroundColor") == paper
        colours.add(paper)
    assert len(colours) == 2


@pytest.mark.parametrize("scenario", [*LESSONS, SCENARIOS / "order-entry.yaml"], ids=lambda path: path.stem)
def test_every_step_shows_and_every_event_opens(show, scenario):
    opened = show(scenario).execute_script("""
        let opened = 0;
        for (const _ of moments) {
          for (const button of document.querySelectorAll(".event:enabled")) {
            button.click();
            opened += $("fields").children.length >= 6;
            $("event").close();
          }
          $("next").click();
        }
        return [opened, entries.flatMap((entry) => entry.events).filter((event) => event.type).length];""")
    assert opened[0] == opened[1] > 0
