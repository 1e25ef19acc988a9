"""Products of 32-bit integers give the values that 64-bit ones give."""

import ast

import numpy as np
import pytest

from banditbook.grading.loading.integers import widen_products


def evaluate_widened(expression, n):
    namespace = {"np": np, "n": n}
    [node] = ast.parse(f"result = {expression}").body
    module = ast.Module([widen_products(node, namespace)], [])
    exec(compile(module, "answer.py", "exec"), namespace)
    return namespace["result"]


@pytest.mark.parametrize(
    "expression",
    [
        "n**3",
        "4 * n * (n + 1) * n / 0.05",
        "n[-1] ** 4",
        "n @ n",
        "(n * n).sum(dtype=(n * n).dtype)",
        "1 << n[:40]",
        "[2**i for i in n[:40]]",
        "[0] * n[3] + ['a' * 2]",
    ],
)
def test_widen_products_matches_64_bit_arithmetic(expression):
    n = np.arange(3000, dtype=np.int64)
    expected = eval(expression, {"n": n})
    result = evaluate_widened(expression, n.astype(np.int32))
    assert np.array_equal(result, expected)


def test_widen_products_keeps_small_indices_narrow():
    assert evaluate_widened("3 * n + 1", np.arange(9, dtype=np.int32)).dtype == np.int32
