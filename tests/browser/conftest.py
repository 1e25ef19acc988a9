"""Chromium, and the built book served on loopback under a sub-path.

A chapter's page is costly to lay out, so most tests copy the part that concerns them
into a small page. Starting Python is costly too, so they share `python_page`'s worker.
"""

import base64
import gzip
import json
import os
import re
import shutil
import threading
from contextlib import closing, suppress
from functools import cached_property, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tools import ROOT
from tools.editor import SCRIPT_TAG

TIMEOUT_MILLISECONDS = 180_000  # no test here judges speed
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {
        "viewport": {"width": 360, "height": 740},
        "has_touch": True,
        "is_mobile": True,
    },
}
WIDGET = re.compile(r'<div><bandit-\S+ data-recording="(.*?)".*?</script></div>', re.S)
FIGURE_PATH = re.compile(r"/figure-html/.*\.svg$")
SMALL_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="../{stylesheet}">
<link rel="stylesheet" href="../assets/fonts.css">
<body class="quarto-{scheme}">
<main style="max-width: 820px; margin: auto; padding: 0 1.5em">{body}</main>{script}"""
SCRIPT_DIRECTORY = Path(__file__).parent
EXPOSE_WORKER = """() => {
    window.Worker = class extends Worker {
        constructor(...options) { window.worker = super(...options); }
        terminate() { super.terminate(); window.worker = undefined; }
    };
}"""
RUN_JOB = """([request, maxValueCount]) => new Promise((resolve, reject) => {
    // The ids of the page's own jobs are positive.
    const id = (window.lastJobId = (window.lastJobId ?? 0) - 1);
    const [values, pageListener] = [[], worker.onmessage];
    worker.onmessage = (event) => {
        const {data} = event;
        if (data.reason) reject(new Error(data.reason));
        if (data.id !== id) return pageListener(event);
        if (data.type === "value" && values.push(data.value) === maxValueCount) {
            worker.postMessage({});
        }
        if (data.type === "done") {
            worker.onmessage = pageListener;
            resolve(values);
        }
    };
    worker.postMessage({id, request});
})"""


class Site:
    """The built book, and what the server adds to it or withholds from it."""

    def __init__(self, directory):
        self.directory = directory
        self.address = None
        self.small_pages = {}
        self.failing_suffix = None  # a path that ends with this gets status 503
        self.requested_paths = []

    @cached_property
    def chapters(self):
        """The HTML of each chapter, by its path in the site."""
        paths = sorted(self.directory.glob("chapters/[0-9]*.html"))
        return {f"chapters/{path.name}": path.read_text("utf-8") for path in paths}

    @cached_property
    def widgets(self):
        """The HTML and the recording of each game and explorer, by title."""
        widgets = {}
        for match in WIDGET.finditer("".join(self.chapters.values())):
            recording = json.loads(gzip.decompress(base64.b64decode(match[1])))
            widgets.setdefault(recording["title"], (match[0], recording))
        return widgets

    def find_page_with(self, text):
        """The first chapter whose HTML holds this text."""
        for file, html in self.chapters.items():
            if text in html:
                return file
        pytest.fail(f"no chapter holds {text!r}")

    def extract_element(self, attribute):
        """The HTML of the first div with this attribute. It must hold no other div."""
        html = self.chapters[self.find_page_with(attribute)]
        index = html.index(attribute)
        return html[html.rindex("<div", 0, index) : html.index("</div>", index) + 6]

    def add_small_page(self, body, scheme="light"):
        """Serve `body` with the book's style and editor, and return its path."""
        name = "bootstrap-dark-*.min.css" if scheme == "dark" else "bootstrap-*.min.css"
        stylesheet = next(
            path.relative_to(self.directory).as_posix()
            for path in self.directory.glob(f"site_libs/bootstrap/{name}")
            if ("-dark-" in path.name) == (scheme == "dark")
        )
        script = SCRIPT_TAG if re.search("data-(exercise|listing)", body) else ""
        file = f"chapters/small-page-{len(self.small_pages)}.html"
        self.small_pages[file] = SMALL_PAGE.format(
            stylesheet=stylesheet, scheme=scheme, body=body, script=script
        )
        return file


class SiteHandler(SimpleHTTPRequestHandler):
    def __init__(self, site, *args):
        self.site = site
        super().__init__(*args, directory=site.directory.parent)

    def do_GET(self):
        self.site.requested_paths.append(self.path)
        small_page = self.site.small_pages.get(self.path.split("/", 2)[-1])
        path = Path(self.translate_path(self.path))
        if self.site.failing_suffix and self.path.endswith(self.site.failing_suffix):
            self.send_error(503)
        elif small_page:
            self.send_text(small_page, "text/html")
        elif FIGURE_PATH.search(self.path) and path.exists():
            # No test looks inside a figure, so an empty one of its size saves drawing.
            root_tag = re.search(r"<svg[^>]*>", path.read_text("utf-8"))[0]
            self.send_text(f"{root_tag}</svg>", "image/svg+xml")
        else:
            with suppress(ConnectionError):  # a terminated worker drops its downloads
                super().do_GET()

    def send_text(self, text, content_type):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def end_headers(self):
        # A cached file could not fail later.
        policy = "no-store" if self.site.failing_suffix else "max-age=3600"
        self.send_header("Cache-Control", policy)
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def find_program():
    """A function that finds the first of some programs, or else skips the test."""

    def find_program(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"this test needs {names[0]} on PATH")

    return find_program


@pytest.fixture(scope="session")
def browser(find_program):
    # The headless shell draws no window, and so takes about a third less CPU time.
    program = find_program("chromium-headless-shell", "chromium", "chromium-browser")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--disable-gpu",
                "--enable-bfcache",
            ],
            ignore_default_args=["--disable-back-forward-cache"],
        )


@pytest.fixture(scope="session")
def site():
    directory = Path(os.environ.get("BOOK_SITE", ROOT / "_book")).resolve()
    assert (directory / "index.html").exists(), (
        f"no book in {directory}: run `make book`"
    )
    site = Site(directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SiteHandler, site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site.address = f"http://127.0.0.1:{server.server_port}/{directory.name}/"
        yield site
        server.shutdown()


class Visitor:
    """Opens pages, and records console errors and requests outside the site."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site
        self.errors, self.contexts = [], []

    def open_tab(self, device="desktop", scheme="light", disk=False):
        """Return an empty tab of a new browser profile."""
        base = self.get_base_url(disk)
        context = self.browser.new_context(**DEVICES[device], color_scheme=scheme)
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        self.contexts.append(context)

        def record_external_request(request):
            is_inline = urlsplit(request.url).scheme in ("blob", "data")
            if not (is_inline or request.url.startswith(base)):
                self.errors.append(f"request to {request.url}")

        def record_console_error(message):
            # From disk, Chromium refuses Quarto's own modules and its search index.
            refused = disk and ("CORS" in message.text or "ERR_FAILED" in message.text)
            if message.type == "error" and not refused:
                self.errors.append(f"{message.text} ({message.location['url']})")

        context.on("request", record_external_request)
        context.on("console", record_console_error)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        return context.new_page()

    def get_base_url(self, disk):
        return f"{self.site.directory.as_uri()}/" if disk else self.site.address

    def visit(self, file, device="desktop", scheme="light", disk=False):
        page = self.open_tab(device, scheme, disk)
        page.goto(self.get_base_url(disk) + file)
        return page

    def assert_no_errors(self):
        errors, self.errors = self.errors, []
        has_injected_failures, self.site.failing_suffix = self.site.failing_suffix, None
        assert has_injected_failures or not errors

    def close(self):
        for context in self.contexts:
            context.close()
        self.assert_no_errors()


@pytest.fixture
def visit(browser, site):
    """A function that opens a page of the site in a new browser profile."""
    with closing(Visitor(browser, site)) as visitor:
        yield visitor.visit


@pytest.fixture(scope="module")
def module_visitor(browser, site):
    """Opens a tab for all tests of a module, so that its scripts are compiled once."""
    with closing(Visitor(browser, site)) as visitor:
        yield visitor


@pytest.fixture
def visit_markup(visit, site):
    """Like `visit`, for a small page with the given body."""
    return lambda body, device="desktop", scheme="light": visit(
        site.add_small_page(body, scheme), device, scheme
    )


class Editor:
    """The editor that `selector` finds, as a reader uses it."""

    def __init__(self, page, selector="[data-exercise]"):
        self.page = page
        self.box = page.locator(selector)
        self.textbox = self.box.get_by_role("textbox")
        self.result = self.box.get_by_role("status")
        self.output = self.box.locator(".output pre")

    def get_button(self, name):
        return self.box.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.get_button(name).click()

    def write(self, code):
        self.textbox.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def submit(self, code, button="Check"):
        """Write `code`, click `button`, wait for the job, and return its result."""
        self.write(code)
        self.click(button)
        expect(self.get_button("Stop")).to_be_hidden()
        return self.result.inner_text()

    def download(self, button="Download"):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value

    def read_code(self):
        return self.download().path().read_text("utf-8")


@pytest.fixture(scope="session")
def find_editor():
    """The `Editor` class, since test modules cannot import this one."""
    return Editor


@pytest.fixture(scope="session")
def exercise_markup(site):
    return site.extract_element('data-exercise="decaying-epsilon"')


@pytest.fixture(scope="session")
def listing_markup(site):
    return site.extract_element('data-listing="02-epsilon-greedy/EpsilonGreedyAgent"')


@pytest.fixture(scope="session")
def python_page(browser, site, exercise_markup, listing_markup):
    """A page with an exercise and an open "Edit and run", whose Python tests share."""
    with closing(Visitor(browser, site)) as visitor:
        page = visitor.visit(site.add_small_page(exercise_markup + listing_markup))
        page.evaluate(EXPOSE_WORKER)
        page.get_by_role("button", name="Edit and run").click()
        yield page


@pytest.fixture(scope="session")
def run_job(python_page):
    """A function that sends a request to the worker, and returns its values."""

    def run_job(max_value_count=None, **request):
        if not python_page.evaluate("Boolean(window.worker)"):
            Editor(python_page).submit("pass", "Run")
        return python_page.evaluate(RUN_JOB, [request, max_value_count])

    return run_job


@pytest.fixture(scope="session")
def find_violations():
    """What axe finds seriously wrong with a page or a part, and sideways scroll."""
    paths = ROOT / "node_modules/axe-core/axe.min.js", SCRIPT_DIRECTORY / "audit.js"
    script = ";".join(path.read_text("utf-8") for path in paths)

    def find_violations(page, part="html", method="findViolations"):
        if not page.evaluate("Boolean(window.audit)"):
            page.evaluate(f"{script}; undefined")
        width = page.viewport_size["width"]
        return page.evaluate(f"audit.{method}({part!r}, {width})")

    return find_violations
