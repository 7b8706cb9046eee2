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


@pytest.fixture(scope="module")
def shared():
    """A daemon and its view's link, for a module's tests, since starting them costs more than most tests."""
    with private_places(), ExitStack() as stack:
        yield Daemon(stack), stack.enter_context(running_view()).link


@pytest.fixture
def daemon(shared, tab):
    """With the view open on an empty board, and nothing taught."""
    daemon, link = shared
    client = daemon.client(page="view")
    client.close_page()
    for vocabulary, labels in client.status().vocabularies.items():
        for label in labels:
            client.request("forget", label=label, vocabulary=vocabulary)
    tab.goto(link)
    expect(tab.locator("#model-name")).to_contain_text("Running")
    expect(tab.locator("#found button")).to_have_count(0)
    return daemon
