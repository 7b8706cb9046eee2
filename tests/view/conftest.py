from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from service.harness import PATIENCE_S, Daemon
from view.browsing import CHROMIUM, chromium, private_places, running_view
from view.needs import need

expect.set_options(timeout=1000 * PATIENCE_S)


@pytest.fixture
def stack():
    with private_places(), ExitStack() as stack:
        yield stack


@pytest.fixture(scope="module")
def browser():
    need(CHROMIUM, "Chromium: apt install chromium-headless-shell")
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """A script's error, or anything that the page's policy blocks, fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True) as context:
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        tab.on("dialog", lambda dialog: dialog.accept())
        yield tab
    assert faults == []


@pytest.fixture
def daemon(stack, tab, tmp_path):
    """With the view open on it."""
    daemon = Daemon(stack)
    tab.goto(stack.enter_context(running_view("--collect", tmp_path / "collected.ndjson")).link)
    return daemon
