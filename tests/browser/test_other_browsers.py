"""The games, the editor and the phone layout, in Firefox and in WebKit.

Playwright drives only its own builds of these, and Debian has no geckodriver. So the
tests speak WebDriver BiDi to Firefox itself, and WebDriver to WebKitGTK's driver.
"""

import itertools
import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
import websocket

from banditbook.widgets.views import VIEWS
from tools import ROOT

TIMEOUT_SECONDS = 480
PHONE = {"width": 360, "height": 740}
LOAD_FRAME = """const [src, size, onload] = arguments;
const frame = Object.assign(document.createElement("iframe"), {src, ...size});
frame.onload = () => onload();
document.body.prepend(frame);"""


def wait_until(get_value, describe_failure):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not get_value():
        assert time.monotonic() < deadline, describe_failure()
        time.sleep(0.3)


class Tab:
    """A tab the size of a phone. A subclass speaks one browser's protocol."""

    def wait_for(self, expression):
        wait_until(
            lambda: self.evaluate(f"Boolean({expression})"),
            lambda: self.evaluate("document.body.innerText"),
        )

    def type_text(self, text):
        actions = [{"type": t, "value": c} for c in text for t in ("keyDown", "keyUp")]
        self.perform_actions([{"type": "key", "id": "keyboard", "actions": actions}])

    def press_button(self, selector, root="document"):
        """Focus the button and press the space bar."""
        self.wait_for(f"{root}?.querySelector({selector!r})")
        self.evaluate(f"{root}.querySelector({selector!r}).focus()")
        self.type_text(" ")

    def read_text(self, selector, root="document"):
        return self.evaluate(f"{root}.querySelector({selector!r}).textContent")


class FirefoxTab(Tab):
    def __init__(self, connection):
        self.connection, self.command_ids = connection, itertools.count()
        self.send_command("session.new", capabilities={})
        created = self.send_command("browsingContext.create", type="tab")
        self.target = {"context": created["context"]}
        self.send_command("browsingContext.setViewport", viewport=PHONE, **self.target)

    def send_command(self, method, **params):
        command = {"id": next(self.command_ids), "method": method, "params": params}
        self.connection.send(json.dumps(command))
        reply = json.loads(self.connection.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, url):
        self.send_command(
            "browsingContext.navigate", url=url, wait="complete", **self.target
        )

    def evaluate(self, expression):
        reply = self.send_command(
            "script.evaluate",
            expression=expression,
            target=self.target,
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def perform_actions(self, actions):
        self.send_command("input.performActions", actions=actions, **self.target)


class WebKitTab(Tab):
    """Shows pages in the frame of `host_url`, since a window is wider than a phone."""

    def __init__(self, port, host_url):
        self.port, self.host_url, self.path = port, host_url, ""
        timeouts = dict.fromkeys(["script", "pageLoad"], 1000 * TIMEOUT_SECONDS)
        capabilities = {"alwaysMatch": {"timeouts": timeouts}}
        session = self.send_command("session", capabilities=capabilities)
        self.path = f"/session/{session['sessionId']}"

    def send_command(self, name, **parameters):
        with closing(HTTPConnection("127.0.0.1", self.port, TIMEOUT_SECONDS)) as http:
            http.request("POST", f"{self.path}/{name}", json.dumps(parameters))
            response = http.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def visit(self, url):
        self.send_command("url", url=self.host_url)
        self.send_command("execute/async", script=LOAD_FRAME, args=[url, PHONE])
        self.send_command("frame", id=0)

    def evaluate(self, expression):
        return self.send_command("execute/sync", script=f"return {expression}", args=[])

    def perform_actions(self, actions):
        self.send_command("actions", actions=actions)


@contextmanager
def start_process_group(command, **options):
    """Start `command`, and end it and its descendants on exit."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def open_firefox(find_program, directory, site):
    program = find_program("firefox-esr", "firefox")
    command = [program, "--headless", "--remote-debugging-port=0"]
    command += ["--profile", directory]
    with start_process_group(command, stderr=subprocess.PIPE, text=True) as process:
        matches = (re.search(r"ws://\S+", line) for line in process.stderr)
        url = f"{next(filter(None, matches))[0]}/session"
        with closing(
            websocket.create_connection(url, TIMEOUT_SECONDS, suppress_origin=True)
        ) as connection:
            yield FirefoxTab(connection)


@contextmanager
def open_webkit(find_program, directory, site):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    # WebKitGTK has no headless mode, and Xvfb has no GPU.
    command = [find_program("xvfb-run"), "--auto-servernum"]
    command += [find_program("WebKitWebDriver"), f"--port={port}"]
    variables = dict.fromkeys(["HOME", "TMPDIR"], str(directory))
    variables["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
    variables["JSC_useOMGJIT"] = "0"  # optimising Pyodide takes longer than these tests

    def is_listening():
        assert process.poll() is None, "WebKitWebDriver has exited"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with start_process_group(command, env=os.environ | variables) as process:
        wait_until(is_listening, lambda: f"nothing listens on port {port}")
        yield WebKitTab(port, site.address + site.add_small_page(""))


@pytest.fixture(
    scope="module", params=[open_firefox, open_webkit], ids=["firefox", "webkit"]
)
def tab(request, find_program, tmp_path_factory, site):
    with request.param(find_program, tmp_path_factory.mktemp("profile"), site) as tab:
        yield tab


def open_widget(tab, site, element, title=""):
    """Open the first widget with this element and title, and return its root."""
    markup = next(
        markup
        for name, (markup, _) in site.widgets.items()
        if markup.startswith(f"<div><{element} ") and name.startswith(title)
    )
    tab.visit(site.address + site.add_small_page(markup))
    return f"document.querySelector({element!r}).shadowRoot"


@pytest.mark.parametrize("title, pull_count", [("Two slot", 30), ("You against", 40)])
def test_slot_machine_game_plays_to_the_end(tab, site, title, pull_count):
    game = open_widget(tab, site, "bandit-game", title)
    tab.press_button(".pull", game)
    assert tab.read_text(".figures b", game) == str(pull_count - 1)
    tab.type_text(" " * (pull_count - 1))
    assert "your regret is" in tab.read_text(".verdict", game)
    tab.wait_for(f"{game}.querySelector('.panel .mark')")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_duel_game_takes_a_choice(tab, site):
    game = open_widget(tab, site, "bandit-duel")
    tab.press_button(".messages button", game)
    assert "Duel 2 of 10" in tab.read_text(".situation", game)


def test_uct_game_answers_a_move(tab, site):
    game = open_widget(tab, site, "bandit-tic-tac-toe")
    tab.press_button("[aria-label^=Row]", game)
    squares = f"[...{game}.querySelectorAll('[aria-label^=Row]')]"
    tab.wait_for(f"{squares}.filter(square => square.textContent).length == 2")


def test_explorer_steps(tab, site):
    explorer = open_widget(tab, site, "bandit-explorer", VIEWS["ellipse"].title)
    tab.press_button(".primary", explorer)
    assert tab.read_text(".counter", explorer) == "1 of 60 rounds"
    tab.wait_for(f"{explorer}.querySelector('.panel .area path').getBBox().width")


def test_editor_saves_checks_and_plays(tab, site, exercise_markup, listing_markup):
    url = site.address + site.add_small_page(exercise_markup + listing_markup)
    solution = (ROOT / "solutions/decaying-epsilon/answer.py").read_text("utf-8")
    stored = "localStorage['bandit-book:decaying-epsilon']"
    tab.visit(url)
    tab.evaluate(f"{stored} = " + json.dumps(f"\n{solution}"))
    tab.visit(url)
    tab.evaluate("document.querySelector('[role=textbox]').focus()")
    tab.type_text("print(6 * 7)")
    tab.press_button(".primary")
    tab.wait_for(
        "document.querySelector('.result[data-status] ul, [data-status=error]')"
    )
    assert tab.read_text(".headline").startswith("Passed"), tab.read_text(".result")
    assert tab.read_text(".output pre") == "42\n"
    assert tab.evaluate(stored) == f"print(6 * 7)\n{solution}"

    tab.press_button(".edit-button")
    tab.press_button(".is-open .primary")
    tab.wait_for("document.querySelector('.plot-area .reader polyline')")


def test_chapter_fits_a_phone(tab, site):
    tab.visit(site.address + "chapters/02-epsilon-greedy.html")
    tab.press_button(".edit-button")
    tab.wait_for("document.querySelector('.is-open .plot-area svg')")
    assert tab.evaluate("innerWidth") == PHONE["width"]
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
