"""Check and run the answers to exercises in the page."""

import pytest
from playwright.sync_api import expect

from banditbook.grading.exercises import load_exercises
from banditbook.grading.marking import check_source
from tools import ROOT

MARKED = {e.name: e for e in load_exercises(ROOT / "exercises") if e.marked}
EXERCISE = MARKED["decaying-epsilon"]


def read_solution(name=EXERCISE.name, file="answer.py"):
    return (ROOT / "solutions" / name / file).read_text("utf-8")


@pytest.fixture
def editor(find_editor, python_page):
    return find_editor(python_page)


def test_every_marked_exercise_has_an_editor(site):
    for name, exercise in MARKED.items():
        site.find_page_with(f'"{name}" data-answer="{exercise.answer_name}"')


@pytest.mark.parametrize("name", MARKED)
def test_check_passes_both_solutions_and_not_the_starter(run_job, name):
    def check_code(code):
        answer_name = MARKED[name].answer_name
        [report] = run_job(
            job="check", exercise=name, answer_name=answer_name, code=code
        )
        return report

    assert check_code(MARKED[name].starter)["score"] == 0
    for file in ("answer.py", "alternative.py"):
        report = check_code(read_solution(name, file))
        assert report["status"] == "passed", (file, report)


def test_check_shows_the_graders_feedback(editor, find_violations):
    assert "SyntaxError (line 2)" in editor.submit("import numpy\nclass (")

    wrong = read_solution().replace("/ self.N[action]", "/ (self.t - 1)")
    report = check_source(EXERCISE.checks, wrong, EXERCISE.answer_name)
    shown = editor.submit(wrong)
    assert shown.startswith(f"Not yet: {report.score:g} of {report.max_score:g} points")
    assert all(o.title in shown and o.feedback in shown for o in report.outcomes)
    assert find_violations(editor.page, "[data-exercise]") == []


def test_check_runs_top_level_statements_and_shows_truncated_text(editor):
    lines = "\nprint('<h1>hi</h1>' * 9000)\nassert 1 > 2, 'mine'\n"
    assert "AssertionError" in editor.submit(read_solution() + lines)
    printed = editor.output.inner_text()
    assert printed.startswith("<h1>hi</h1>") and printed.endswith("…")
    assert len(printed) == 4001


def test_check_does_not_score_an_answer_that_needs_scipy(editor):
    code = read_solution().replace("super()", "import scipy.stats; super()", 1)
    shown = editor.submit(code)
    assert shown.startswith("Not scored") and "points" not in shown
    assert "scipy" in shown and "bandits check decaying_epsilon.py" in shown


def test_result_is_out_of_date_after_an_edit_or_a_reset(editor):
    assert editor.submit(read_solution()).startswith("Passed")
    expect(editor.box).not_to_contain_text("Out of date")
    editor.textbox.press("x")
    expect(editor.box).to_contain_text("Out of date")
    editor.textbox.press("Backspace")
    expect(editor.box).not_to_contain_text("Out of date")
    editor.page.once("dialog", lambda dialog: dialog.accept())
    editor.click("Reset")
    expect(editor.box).to_contain_text("Out of date")


@pytest.mark.parametrize("button", ["Check", "Run"])
def test_jobs_do_not_inherit_changes_to_modules(editor, button):
    changes = """
import builtins, statistics, bandits, numpy as np
bandits.random_argmax = np.zeros = statistics.mean = bandits.Agent.__init__ = None
builtins.leftover = 1
np.seterr(all="raise")
"""
    editor.submit(changes, button)
    assertions = """
import builtins, statistics, numpy as np
assert statistics.mean and not hasattr(builtins, "leftover")
print(np.geterr()["divide"])
"""
    assert editor.submit(read_solution() + assertions).startswith("Passed")
    expect(editor.output).to_have_text("warn")


def test_run_shows_printed_text_and_the_line_of_an_error(editor):
    assert "Nothing was printed" in editor.submit("x = 1", "Run")
    code = "def divide():\n    return 1 / 0\nprint(6 * 7)\ndivide()"
    shown = editor.submit(code, "Run")
    assert "ZeroDivisionError" in shown and "Line 2 return 1 / 0" in shown
    expect(editor.output).to_have_text("42")
    editor.click("Line 2")
    assert editor.page.evaluate("getSelection().toString()") == "    return 1 / 0"
    assert "only NumPy" in editor.submit("import pandas", "Run")


def test_run_computes_integer_powers_in_64_bits(editor):
    editor.submit("import numpy as np\nprint(np.array([1000]) ** 4)", "Run")
    expect(editor.output).to_have_text(f"[{10**12}]")


def test_run_supports_check_and_simulate(editor):
    lines = f"""
import bandits
print(bandits.check("{EXERCISE.name}", {EXERCISE.answer_name}))
make_bandit = lambda rng: bandits.BernoulliBandit([0.2, 0.8], rng)
agents = {{"Mine": bandits.BernoulliThompsonAgent}}
results = bandits.simulate(make_bandit, agents, 9, 2)
print(results["Mine"].regret.shape, results)
"""
    assert editor.submit(read_solution() + lines, "Run") == "Finished."
    expect(editor.output).to_contain_text("Passed")
    expect(editor.output).to_contain_text("(9,)")
    expect(editor.output).to_contain_text("Final regret")


def test_double_click_checks_once_and_keeps_python(editor, site):
    editor.submit("pass", "Run")
    editor.write(read_solution() + "\nprint('once')")
    site.requested_paths.clear()
    editor.get_button("Check").dblclick()
    expect(editor.result).to_contain_text("Passed")
    expect(editor.output).to_have_text("once")
    assert site.requested_paths == []


def test_python_recovers_from_failed_downloads_and_endless_loops(
    visit_markup, find_editor, exercise_markup, site
):
    site.requested_paths.clear()
    editor = find_editor(visit_markup(exercise_markup))
    editor.page.clock.install()
    editor.write("print('before')\nwhile True: pass")
    assert not any("pyodide" in path for path in site.requested_paths)

    button = "Run"
    for site.failing_suffix in ("worker.js", "pyodide.asm.wasm", "jobs.zip"):
        editor.click(button)
        expect(editor.result).to_contain_text("could not be downloaded")
        button = "Try again"
    site.failing_suffix = "no file"
    editor.click(button)
    expect(editor.output).to_have_text("before")
    editor.page.clock.fast_forward(20_000)
    expect(editor.result).to_contain_text("taking a long time")
    editor.page.clock.fast_forward(60_000)
    expect(editor.result).to_contain_text("time limit")
    expect(editor.get_button("Stop")).to_be_hidden()


def test_stop_ends_an_endless_loop_and_the_next_check_works(editor):
    editor.write("print('looping')\nwhile True: pass")
    editor.click("Run")
    expect(editor.output).to_have_text("looping")
    editor.click("Stop")
    expect(editor.result).to_contain_text("Stopped")
    editor.write(read_solution())
    editor.textbox.press("Control+Enter")
    expect(editor.result).to_contain_text("Passed")


def test_chapter_from_disk_takes_keys_and_says_how_to_check(visit, site, find_editor):
    selector = f'[data-exercise="{EXERCISE.name}"]'
    page = visit(site.find_page_with(selector[1:-1]), disk=True)
    editor = find_editor(page, selector)
    assert "bandits check decaying_epsilon.py" in editor.submit("# ")
    editor.textbox.press_sequentially("\ndef f(s):\nreturn s / 2")
    assert editor.read_code().endswith("def f(s):\n    return s / 2")
    editor.textbox.press("Escape")
    page.keyboard.press("Tab")
    expect(editor.get_button("Check")).to_be_focused()

    page.get_by_role("button", name="Edit and run").first.click()
    expect(page.locator(".is-open [role=status]")).to_contain_text("http.server")
