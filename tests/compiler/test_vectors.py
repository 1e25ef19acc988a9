"""The vector instructions that search an array of constant length."""

import numpy as np
import pytest

from banditbook.compiler import program
from tests.compiler.differential import compare_calls


def search_array(rows, found):
    values = rows[0]  # a kernel is not specialized for an argument's first axis
    found[:4] = values.max(), values.min(), values.argmax(), values.argmin()
    found[4] = np.count_nonzero(values == values[-1])


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [float, int])
@pytest.mark.parametrize("length", [2, 3, 4, 5, 6, 7, 13, 32])
def test_vector_search_matches_numpy(length, dtype, monkeypatch):
    monkeypatch.setattr(program, "MIN_WORK_TO_SPECIALIZE", 0)
    rng = np.random.default_rng(length)
    special_values = [-9, 9, np.nan, np.inf] if dtype is float else [-9, 9]
    for index in range(length):
        for special in special_values:
            values = rng.integers(-2, 3, length).astype(dtype)
            values[index] = special
            outcome = compare_calls(
                search_array, lambda values=values: [np.array([values]), np.zeros(5)]
            )
            assert outcome == "agreed"
    assert any(
        "shufflevector" in a.text for a in program._programs[0].assemblies.values()
    )
