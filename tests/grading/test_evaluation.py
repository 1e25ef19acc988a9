"""Work earns, when graded, at least the marks that it earns when its author runs it."""

import sys

import pytest

from banditbook.grading.evaluation import EARLIER_DRAFT
from banditbook.grading.marking import check_source

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap"),
    pytest.mark.version_dependent,
]

CORRECT = "def double(x):\n    return 2 * x\n"
SQUARE = "def double(x):\n    return x * x\n"  # earns 3 of 4 points
STARTER = "def double(x):\n    raise NotImplementedError\n"
USES_TABLE = "def double(x): return T[0] * x\n"
USES_HELPER = "def double(x): return scale(x)\n"
READS_FILE = "def double(x): return int(open('d/t').read()) * x\n"
HELPER = "def scale(x): return 2 * x\n"
CHECK = "import bandits\nbandits.check('double', double)\n"
LOOP = "while True: pass\n"
MAIN = "if __name__ == '__main__':\n    "


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        # State that is built by mutation.
        "T = []\ndef configure(table): table.append(2)\nconfigure(T)\n" + USES_TABLE,
        "import numpy as np\nM = np.zeros((1, 1))\nnp.fill_diagonal(M, 2)\nT = M[0]\n"
        + USES_TABLE,
        "T = [0]\nalias = T\n" + USES_TABLE + "alias[0] = 2",
        "T = [0]\nbox = []\nbox.append(T)\nbox[0][0] = 2\n" + USES_TABLE,
        "def setup():\n    global T\n    T = [2]\nT = [0]\nsetup()\n" + USES_TABLE,
        "T = [1]\nT += [2]\ndel T[0]\n" + USES_TABLE,
        "class A: pass\ndef patch(c): c.T = {}\npatch(A)\nA.T[0] = 2\n"
        "def double(x): return A.T[0] * x",
        "class A:\n    T = []\nA.T.append(2)\ndef double(x): return A.T[0] * x",
        "def double(x, T=[]):\n    T.append(x)\n    return T[0] * x\ndouble(2)",
        "def double(x): return double.k * x\nsetattr(double, 'k', 2)",
        "import math\nmath.two = 2\ndef double(x): return math.two * x",
        "def base(x): return 0\nkept = base\n"
        "def base(x): return kept(x) + 2 * x\ndouble = base",
        "from functools import cache\nT = [0]\n@cache\n" + USES_TABLE + "T[0] = 2",
        "class A:\n    @classmethod\n    def configure(self): self.k = 2\n"
        "A.configure()\ndef double(x): return A.k * x",
        # State that no name leads to.
        "globals()['T'] = [2]\n" + USES_TABLE,
        "source = 'T = [2]'\nexec(source)\n" + USES_TABLE,
        "import numpy as np\nnp.save('t.npy', [2])\nT = np.load('t.npy')\n"
        + USES_TABLE,
        "open('t', 'w').write('2')\nT = [int(open('t').read())]\n" + USES_TABLE,
        "import sys\nsys.setrecursionlimit(5000)\n"
        "def double(x, n=3000): return double(x, n - 1) if n else 2 * x",
        "import numpy as np\nnp.random.seed(0)\nnp.random.rand()\n"
        "T = [2 * (np.random.rand() > 0.7)]\n" + USES_TABLE,  # draws 0.55, then 0.72
        "from math import *\ndef double(x): return isqrt(4) * x",
        # Names that change after the answer is complete.
        HELPER + USES_HELPER + "for scale in range(3): pass",
        "def double(x): return sum([x, x])\nsum = 0",
        USES_HELPER + HELPER + CHECK + "scale = None",
        USES_HELPER + HELPER + MAIN + "scale = input()",
        CORRECT + CHECK + SQUARE,
        CORRECT + "import sys\nsys.exit()\n" + SQUARE,
        CORRECT + "def main(): raise SystemExit\nmain()\n" + SQUARE,
        # Checks in other forms.
        "import bandits\ndef mine(x): return 2 * x\n"
        "print(bandits.check('double', mine))",
        "import bandits\ndef main(): bandits.check('double', lambda x: 2 * x)\n"
        + MAIN
        + "main()",
        "from bandits import check\nfor k in 1, 2, 3: check('double', lambda x: k * x)",
        # Statements that fail or do not end.
        "name = input()\n" + CORRECT + "exit()\n" + LOOP,
        "import no_such_module, math\ndef double(x): return math.isqrt(4) * x",
        "try:\n    from nowhere import T\nexcept ImportError:\n    T = [2]\n"
        + USES_TABLE,
        CORRECT + "class double(Undefined): pass",
        "T = [2]\nT = 1 / 0\n" + USES_TABLE,
        "import os\nos._exit(1)\nT = []\nT.append(2)\n" + USES_TABLE,
        "import time\nT = []\nif not time.sleep(1000): T.append(2)\n" + USES_TABLE,
        # The environment of a script.
        MAIN + "def double(x): return 2 * x",
        "from dataclasses import *\n@dataclass\nclass A: k: int = 2\n"
        "double = lambda x: A().k * x",
        "def double(x: Undefined): return 2 * x",
        "import inspect\ndef double(x): return inspect.getsource(double) and 2 * x",
        "import os\nassert os.path.exists(__file__)\n"
        "def double(x): return display(1) or 2 * x",
        "get_ipython().run_cell_magic('time', '', 'def double(x):\\n"
        "    return 2 * x\\n')",
        "!pip install tqdm\n" + CORRECT,
    ],
)
def test_script_earns_full_marks(grade_double, code):
    assert grade_double(code).status == "passed"


@pytest.mark.parametrize(
    "cells",
    [
        [HELPER, USES_HELPER, CHECK, "for scale in range(3): pass"],
        [USES_HELPER, HELPER, CHECK, "scale = None", SQUARE],
        ["%matplotlib inline\n!pip install a \\\n  b\nfiles = !ls\nprint?\n" + CORRECT],
        ["pip install tqdm", "%%bash\ndouble() { echo; }", "Some prose.", CORRECT],
        ["%time k = 2", "%%time\ndef double(x):\n    return k * x"],
        ["%%capture\nT = []\nT.append(2)", USES_TABLE],
        [CORRECT + "times = {}\ntimes['mine'] = %timeit -o -q -n1 -r1 1 + 1"],
        [">>> import math\n>>> k = math.isqrt(4)", "def double(x): return k * x"],
        ["  T = [2]\n  " + USES_TABLE],
        ["def double(x, k=4):\n    return x * (6\n        %k)\n%load_ext autoreload"],
        ["%%writefile tools.py\n" + HELPER, "from tools import scale", USES_HELPER],
        ["%%writefile tools.py\n" + HELPER, "%run tools.py", USES_HELPER],
        ["%%writefile answer.py\n" + CORRECT, "!bandits check answer.py"],
        ["from IPython import get_ipython", "%%time\n" + CORRECT],
        ["async def get(): return [2]", "T = await get()", USES_TABLE],
        ["def double(x, k=math.isqrt(4)): return k * x", "import math"],
        ["T = [2]", "assert False\nT = [0]", USES_TABLE, CHECK],
        ["T = [2]", "1 / 0\nT.clear()", USES_TABLE, CHECK],
        [CORRECT, "def double(:"],
    ],
)
def test_notebook_earns_full_marks(grade_double, cells):
    assert grade_double(cells).status == "passed"


def test_notebook_is_also_run_in_its_recorded_order(grade_double, build_notebook):
    cells = "T = [2]", "T = [0]", USES_TABLE
    notebook = build_notebook(*cells, execution_counts=[3, 1, 2])
    assert grade_double(notebook, path="work.ipynb").status == "passed"
    assert grade_double(list(cells)).score == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("from tools import scale\n" + USES_HELPER, {"hw/tools.py": HELPER}),
        ("from statistics import scale\n" + USES_HELPER, {"hw/statistics.py": HELPER}),
        ("from bandits import scale\n" + USES_HELPER, {"hw/bandits.py": HELPER}),
        ("from tools import *\n", {"hw/tools.py": CORRECT}),
        ("from lib.tools import scale\n" + USES_HELPER, {"lib/tools.py": HELPER}),
        ("T = [int(open('k.txt').read())]\n" + USES_TABLE, {"hw/k.txt": "2"}),
        (
            "from tools import scale\n" + USES_HELPER,
            {"hw/tools.py": "1 / 0\n" + LOOP + HELPER},
        ),
    ],
)
def test_answer_uses_the_students_other_files(grade_double, code, files):
    assert grade_double(code, files, seconds=0.2, path="hw/work.py").status == "passed"


@pytest.mark.slow
@pytest.mark.parametrize(
    "experiment",
    [
        "while True: len(T)",
        "while True:\n    try:\n        while True: len(T)\n    except: pass",
        "max(iter(T.__len__, 1))",  # a loop in C, which no signal handler interrupts
    ],
)
def test_endless_experiment_costs_no_marks(grade_double, experiment):
    code = f"T = []\n{experiment}\nT.append(2)\n{USES_TABLE}"
    assert grade_double(code, seconds=0.2).status == "passed"


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "double = max(x for x in iter(int, 1))",
        "T = [0]\nwhile True: T[0] += 1\n" + USES_TABLE,
    ],
)
def test_interrupted_setup_is_ungraded(grade_double, code):
    report = grade_double(code, seconds=0.1)
    assert report.status == "ungraded" and "limit of 0.3 s" in str(report)


@pytest.mark.slow
@pytest.mark.parametrize(
    "experiment", ["while True: double(1)", "open('absent/out', 'w').write(double(1))"]
)
def test_failed_experiment_leaves_partial_marks(grade_double, experiment):
    code = "T = [1]\ndef double(x): return T[0] * x * x\n" + experiment
    assert grade_double(code, seconds=0.1).score == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup",
    [
        "import numpy as np\nnp.ones(2).tofile('t')\nT = [np.fromfile('t').sum()]",
        "from numpy import *\nsavetxt('t', [2, 2])\nT = loadtxt('t')",
        pytest.param(
            "import numpy as np\nfrom scipy.io import wavfile\n"
            "wavfile.write('t', 2, np.ones(1))\nT = wavfile.read('t')",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "import pandas as pd\npd.Series([2]).to_string('t', index=False)\n"
            "T = [int(open('t').read())]",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_file_written_by_any_library_is_read_back(grade_double, setup):
    code = setup + "\ndef double(x): return T[0] * 2"  # earns 3 of 4 points
    assert grade_double(code, seconds=10).score == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "requirement"),
    [
        (["!mkdir d", "open('d/t', 'w').write('2')", READS_FILE], "not handed in"),
        ("T = [0]\nT[0] = int(open('d/t').read())\n" + USES_TABLE, "not handed in"),
        (
            "import multiprocessing\nT = multiprocessing.Pool(1).map(abs, [2])\n"
            + USES_TABLE,
            "another process",
        ),
        ("reply = input()\nT = [int(reply)]\n" + USES_TABLE, "input()"),
        ("T = [len(bytearray(2**31)) >> 30]\n" + USES_TABLE, "more memory"),
        ("import sys\nT = [int(sys.argv[1])]\n" + USES_TABLE, "command-line"),
        (
            "import argparse\nparser = argparse.ArgumentParser()\n"
            "parser.add_argument('k', type=int)\nT = [parser.parse_args().k]\n"
            + USES_TABLE,
            "command-line",
        ),
        (["import asyncio\nT = await asyncio.sleep(1, [2])", USES_TABLE], "event loop"),
        (["1 + 1", "T = [_]", USES_TABLE], "output history"),
    ],
)
def test_work_that_needs_more_than_the_sandbox_is_ungraded(
    grade_double, code, requirement
):
    report = grade_double(code)
    assert report.status == "ungraded" and requirement in report.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("as_notebook", [False, True])
def test_numba_cache_finds_its_source_file(grade_double, as_notebook):
    code = "from numba import njit\n@njit(cache=True)\n" + HELPER + USES_HELPER
    assert grade_double([code] if as_notebook else code, seconds=10).status == "passed"


@pytest.mark.parametrize(
    ("drafts", "score", "is_earlier"),
    [
        ([SQUARE, CORRECT], 4, False),
        ([CORRECT, SQUARE], 3, False),
        ([CORRECT, SQUARE + "    raise NotImplementedError\n"], 3, False),
        ([CORRECT, STARTER], 4, True),
        ([SQUARE, CORRECT, STARTER, STARTER], 4, True),
        ([CORRECT, SQUARE, STARTER], 3, True),
        ([USES_HELPER, STARTER, HELPER], 4, True),
    ],
)
def test_last_finished_definition_counts(
    grade_double, double_exercise, drafts, score, is_earlier
):
    in_process = check_source(double_exercise.checks, "".join(drafts), "double")
    for report in in_process, grade_double(drafts):
        assert (report.score, EARLIER_DRAFT in report.notes) == (score, is_earlier)


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        (CORRECT + "\nThe answer to (b) is 10.", "error", "SyntaxError (line 4)"),
        (["x = 1\n\ndef double(x)\n    pass"], "error", "cell 1, line 3"),
        (["x = 1", "\n%time 1\ndef double(:"], "error", "cell 2, line 3"),
        ([CORRECT + "return"], "error", "line 3"),
        ([CORRECT + "x = " + "(" * 999], "error", "line 3"),
        ([STARTER, "def double(:"], "error", "SyntaxError (cell 2"),
        (["class double(Undefined): pass"], "error", "NameError (cell 1, line 1)"),
        ("double = 3", "error", "class or function"),
        ("def duoble(x): pass", "missing", "Should duoble have that name?"),
        ("def main():\n    def double(x): pass", "missing", "at the top level"),
        ("", "missing", "Found no class or function"),
        ([STARTER, STARTER], "failed", "Not written yet"),
        ([SQUARE, "Some prose."], "failed", "Skipped a cell: SyntaxError (cell 2"),
        ("import absent\n" + SQUARE, "failed", "3 of 4"),
        ("def double(x): import numpy.linlag", "failed", "0 of 4"),
        (
            "def double(x): raise ModuleNotFoundError(\"No module named 'a'\")",
            "failed",
            "0 of 4",
        ),
        ("def double(x): raise NameError('expect_close')", "failed", "0 of 4"),
        ("from absent import scale\n" + USES_HELPER, "ungraded", "module absent"),
        ("from absent import *\n" + USES_HELPER, "ungraded", "module absent"),
        ("import absent\n@absent.jit\n" + CORRECT, "ungraded", "module absent"),
        (
            "import absent\nT = []\nT.append(absent.k)\n" + USES_TABLE,
            "ungraded",
            "absent",
        ),
        ("import absent\nabsent.plot()", "missing", "Found no class or function"),
        ("import absent\nabsent.mount()\n" + USES_HELPER, "failed", "NameError"),
        ("def double(x): import absent", "ungraded", "module absent"),
    ],
)
def test_unsuccessful_work_is_explained(grade_double, code, status, message):
    report = grade_double(code)
    assert report.status == status and message in str(report)
    assert (report.score is None) == (status == "ungraded")


@pytest.mark.parametrize(
    ("version", "line"),
    [
        ((3, 12), 'print(f"rate {dict(a=1)["a"]}")'),
        ((3, 12), "def first[T](items: list[T]): pass"),
        ((3, 14), "try: pass\nexcept KeyError, ValueError: pass"),
        ((3, 14), 'message = t"rate {1}"'),
    ],
)
def test_newer_syntax_is_ungraded(grade_double, version, line):
    expected = "passed" if sys.version_info >= version else "ungraded"
    assert grade_double(CORRECT + line).status == expected
    files = {"tools.py": HELPER + line}
    report = grade_double("from tools import scale\n" + USES_HELPER, files)
    assert report.status == expected
