"""The kernel cache, and what happens when it or Numba cannot be used."""

import os

import numba
import numpy as np
import pytest

from banditbook.compiler import cache
from banditbook.compiler.backend import native
from banditbook.compiler.errors import UnsupportedCodeError
from banditbook.compiler.program import Call


def double_values(values):
    values *= 2


@pytest.fixture
def run_kernel(tmp_path, monkeypatch):
    """Run a kernel as a new process would, and return whether it was compiled."""
    monkeypatch.setattr(cache, "get_cache_directory", lambda: tmp_path / "kernels")

    def run():
        monkeypatch.setattr(native, "_kernels", {})
        values = np.ones(3)
        call = Call(double_values, [values])
        call.prepare_kernel(0)
        call.execute()
        assert values.tolist() == [2, 2, 2]
        return bool(call.kernel.stats.cache_misses)

    return run


def test_kernel_is_compiled_once(run_kernel):
    assert [run_kernel(), run_kernel()] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["truncated", "flipped", "empty"])
def test_damaged_entry_is_rebuilt(run_kernel, damage):
    run_kernel()
    (path,) = cache.get_cache_directory().iterdir()
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(
        {"truncated": content[:99], "flipped": content, "empty": b""}[damage]
    )
    assert [run_kernel(), run_kernel()] == [True, False]


@pytest.mark.slow
def test_unwritable_cache_only_costs_time(run_kernel):
    cache.get_cache_directory().write_text("a file in place of the directory")
    assert [run_kernel(), run_kernel()] == [True, True]


def test_store_entry_evicts_least_recently_used(run_kernel, tmp_path, monkeypatch):
    files, directory = tmp_path / "files", cache.get_cache_directory()
    files.mkdir()
    for age, key in enumerate(["oldest", "old"]):
        cache.store_entry(key, files)
        os.utime(directory / key, (age, age))
    monkeypatch.setattr(
        cache, "MAX_CACHE_BYTES", 2 * (directory / "old").stat().st_size
    )
    cache.restore_entry("oldest", files)
    cache.store_entry("new", files)
    assert {path.name for path in directory.iterdir()} == {"oldest", "new"}


def test_disabled_numba_is_named(run_kernel, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(UnsupportedCodeError, match="NUMBA_DISABLE_JIT is set"):
        run_kernel()


def test_missing_numba_name_is_named(run_kernel, monkeypatch):
    monkeypatch.delattr(numba.extending, "intrinsic")
    with pytest.raises(UnsupportedCodeError, match="Numba cannot be used.*intrinsic"):
        run_kernel()
