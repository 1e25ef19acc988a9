"""Programs generated from the subset's grammar behave alike compiled and interpreted.

For a longer run: PROGRAM_COUNT=10000 PROGRAM_SEED=1 pytest -s test_random_programs.py
"""

import os
import re
from collections import Counter
from textwrap import indent

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from banditbook.compiler.errors import UnsupportedCodeError
from tests.compiler.differential import compare_calls, load_module

PROGRAM_COUNT = int(os.environ.get("PROGRAM_COUNT", 40))
PROGRAMS_PER_KERNEL = 10
# For each symbol: its leaves, then its other productions. `;` separates them.
GRAMMAR = {
    "int": (
        "0; 1; 2; -1; 7; t; s.i; s.N[1]; len(s.L); int(s.M[0])",
        """(<int> + <int>); (<int> - <int>); (<int> * <int>); (<int> // 3); -<int>;
        (<int> % -4); (<bool> + <int>); round(<float> % 9); abs(<int>); (<int> & 5);
        int(np.argmax(<array>)); <integers>.argmin(); <integers>.sum(); <mask>.sum();
        s.rng.integers(4); max(<int>, <int>); <integers>[<index>]; s.L.count(<number>);
        np.count_nonzero(<array> == <number>); np.argsort(<array>)[0]""",
    ),
    "index": ("0; -1; 2; t % 4", "(<int> % 4); (<int> % 4 - 4)"),
    "float": (
        "0.5; -1.5; 0.0; s.x; s.Q[0]; s.rng.random()",
        """(<float> + <number>); (<number> * <float>); (<number> / 4); (<float> // 0.7);
        (<number> / s.N[0]); math.sqrt(abs(<number>)); np.exp(-abs(<float>));
        <floats>[<index>]; <array>.mean(); <floats>.max(); (<array> @ <floats>);
        float(<number>); s.rng.normal(<float>); (<float> % 2); np.std(<array>);
        abs(<float>) ** 0.3; s.A[<index>, <index>]; sum(<floats>)""",
    ),
    "number": (
        "s.u; u; s.L[-1]; s.D[0]; s.i; s.x",
        """<int>; <float>; <bool>; max(<number>, <number>); min(<number>, <number>);
        (<number> if <bool> else <number>); (<number> + <number>); sum(<list>);
        (<number> * <number>); (<number> or <number>); (<number>) ** 2; max(<list>);
        (s.maybe or <number>); np.maximum(<number>, <number>); <array>[<index>]""",
    ),
    "bool": (
        "True; (t % 3 == 0); s.M[2]; (s.maybe is None); (t > 40)",
        """(<number> < <number>); (<number> == <number>); (not <number>); <mask>.any();
        (<bool> and <bool>); (<bool> | <bool>); (<int> in <list>); <mask>[<index>];
        isinstance(<number>, float); any(v > <int> for v in s.L)""",
    ),
    "floats": (
        "s.Q; s.R; a; s.A[1]; s.A[:, 2]; s.Q[::-1]; s.rows[-1]",
        """(<floats> + <array>); (<array> * <float>); (<array> / 2); identity(<floats>);
        np.where(<mask>, <floats>, <number>); np.sort(<floats>); <floats>.copy();
        np.tanh(<floats>); s.rng.random(4); (s.A @ <array>); s.A.sum(axis=0);
        np.clip(<floats>, -2, <int>); <floats>[<integers> % 4]; halve(<floats>);
        (<floats> if <bool> else <floats>); np.cumsum(<floats>); s.A[<index>]""",
    ),
    "integers": (
        "s.N; np.arange(4)",
        """(<integers> + <int>); (<mask> * 2); (<integers> % 3); (<integers> // 2);
        np.argsort(<array>); s.rng.permutation(4); np.minimum(<integers>, <int>)""",
    ),
    "mask": (
        "s.M; (s.N < 5)",
        """(<array> > <number>); (<mask> + <mask>); (<mask> & <mask>); ~<mask>;
        (<array> == <array>); np.isfinite(<floats>)""",
    ),
    "array": (
        "s.Q; s.N",
        """<floats>; <integers>; np.full(4, <number>); (<array> * <number>);
        np.array([<number>, <number>, 1, <number>]); (<mask> + <array>)""",
    ),
    "list": (
        "s.L; items; list(s.D)",
        """[<number>, <number>]; (<list> + <list>)[:6]; <array>.tolist(); <list>[::-1];
        [v * <number> for v in s.L]; ([0] * 3);
        [max(v, w) for v, w in zip(s.L, s.N)]""",
    ),
    "statement": (
        "s.i += 1; s.L.reverse()",
        """s.i = <int> % 99; s.x = <float>; s.u = <number>; u = <number>; u += <number>;
        s.maybe = <number> if <bool> else None; a = <floats>; s.Q = <floats>;
        s.R = a = <floats>; a += <array>; s.Q *= 0.5; s.Q[<index>] = <number>;
        s.N[<index>] += <bool>; a[<mask>] = <number>; s.Q[1:] += <array>[:-1];
        s.Q[:] = <array>; s.A[<index>] = <array>; s.A[:, <index>] -= <array>;
        s.M = <mask>; s.Q, s.R = s.R, s.Q; s.rows.append(<floats>); items = <list>;
        s.rows[0] = <floats>; s.L[0] = <number>; s.L = <list>[:5]; items += [<number>];
        s.D.append(<number>); s.log.append((t, <number>)); s.N[:] = <integers> % 9;
        b = <array> * 1\nb[<index>] = <number>\nu = b.sum();
        if <bool>:\n<block>; if <bool>:\n<block>\nelse:\n<block>;
        for j in range(<int> % 4):\n<block>; for u in s.N[:2]:\n<block>;
        for j in range(3):\n<block>\n if <bool>: break; if <bool>: return""",
    ),
    "fault": (
        """s.Q[t] = 1; s.x = 1 / (t - t); s.x = math.log(-t); s.i = s.i + t ** 12;
        s.x = float(s.maybe); s.L.pop(t); s.Q += np.ones(t); s.i = int(math.nan * t)""",
        """s.x = <number> / <number>; s.u = <number> ** <number>; s.u = <int> // <int>;
        s.N += <array>; s.N[0] = <float> * 1e18; s.u = <array>[<int>]; s.u = -<bool>;
        s.x = math.sqrt(<number>); s.u = (<array> ** <int>)[0]; s.u = <bool> - <bool>;
        s.x = s.rng.beta(<number>, 1); s.u = <list>[<number>]; s.u = <int> << <int>;
        s.Q[<index>] = math.inf * <number>; s.u = <number> % <number>;
        s.u = <array>[<mask>].max(); s.x = math.exp(<number> * 300)""",
    ),
}
HELPERS = """
def identity(values):
    return values
def halve(values):
    values /= 2
    return values
class State:
    def __init__(s):
        s.rng = np.random.default_rng(0)
        s.i, s.x, s.u, s.maybe = 3, 0.25, 0, None
        s.Q, s.R, s.A = s.rng.random(4), np.zeros(4), s.rng.normal(size=(4, 4))
        s.N, s.M = np.array([0, 1, 1, 6]), np.array([True, False, True, False])
        s.L, s.D, s.rows, s.log = [0, 2, 1], deque([1], maxlen=3), [np.ones(4)], []
"""


def expand_symbol(symbol, depth, rng):
    if symbol == "block":
        statements = [expand_symbol("statement", depth, rng) for _ in range(2)]
        return indent("\n".join(statements), " ")
    leaves, others = GRAMMAR[symbol]
    is_leaf = rng.random() > depth / 3
    production = rng.choice((leaves if is_leaf else others).split(";")).strip()
    return re.sub(
        r"<(\w+)>", lambda match: expand_symbol(match[1], depth - 1, rng), production
    )


def generate_program(rng):
    """The body of one round. Half of the programs meet a likely fault in round 55."""
    lines = ["u, a, items = 1, s.R, [0]"]
    lines += [expand_symbol("statement", 3, rng) for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.5:
        lines += ["if t == 55: " + expand_symbol("fault", rng.choice([1, 3]), rng)]
    return "\n".join([*lines, "s.last = u, a, len(items)"])


def load_programs(programs):
    """One kernel for all the programs, each of which has a class of its own."""
    source, calls = HELPERS, ""
    for i, program in enumerate(programs):
        source += f"class State{i}(State):\n def step(s, t):\n{indent(program, '  ')}\n"
        calls += f"  if case == {i}: states[{i}].step(t)\n"
    source += f"def play(states, case):\n for t in range(60):\n{calls}"
    module = load_module(source)
    classes = [getattr(module, f"State{i}") for i in range(len(programs))]
    return module.play, classes


def compare_programs(programs, outcomes):
    play, classes = load_programs(programs)
    for i, program in enumerate(programs):
        try:
            outcome = compare_calls(
                play, lambda i=i: [tuple(cls() for cls in classes), i]
            )
        except UnsupportedCodeError as error:
            refused = set(map(int, re.findall(r"State(\d+)\.step", str(error))))
            assert refused, f"{error}\n" + "\n\n".join(programs)
            outcomes["refused"] += len(refused)
            if others := [p for j, p in enumerate(programs) if j not in refused]:
                compare_programs(others, outcomes)
            return
        except AssertionError as error:
            error.add_note(program)
            raise
        outcomes[outcome.partition(":")[0]] += 1


@pytest.mark.slow
def test_random_programs_match_python():
    outcomes = Counter()

    @seed(int(os.environ.get("PROGRAM_SEED", 0)))
    @settings(
        max_examples=PROGRAM_COUNT // PROGRAMS_PER_KERNEL,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # each attempt at shrinking would compile a kernel
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def compare_batch(rng):
        programs = [generate_program(rng) for _ in range(PROGRAMS_PER_KERNEL)]
        with np.errstate(all="ignore"):
            compare_programs(programs, outcomes)

    compare_batch()
    print(dict(outcomes))
    assert outcomes["agreed"] > outcomes.total() / 2 and outcomes["raised"] > 0
