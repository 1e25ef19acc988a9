"""Imported once by the server from which the kernels of `make book` are forked.

These imports and the compiler's start-up would take five seconds in each kernel.
"""

import ctypes
import gc
import importlib
import os
import platform
import sys

from threadpoolctl import threadpool_limits

from tools.kernels import KERNEL_ENVIRONMENT

MODULES = (
    *("ipykernel.kernelapp", "ipykernel.debugger", "IPython.core.completerlib"),
    *("matplotlib.pyplot", "matplotlib.backends.backend_svg", "pandas"),
    *("scipy.optimize", "scipy.stats", "sklearn.datasets", "sklearn.linear_model"),
)
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # parameters of glibc's `mallopt`

if platform.libc_ver()[0] == "glibc":
    # Reuse the memory of freed arrays, which saves a page fault for every 4 kB.
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_MMAP_THRESHOLD, 2**25)
    mallopt(M_TRIM_THRESHOLD, 2**29)
os.environ.update(KERNEL_ENVIRONMENT)
threadpool_limits(1)  # NumPy has read the environment already
for module in MODULES:
    importlib.import_module(module)
# multiprocessing runs the main module again in each kernel, so load what it imports.
importlib.import_module("tools.book")
del sys.modules["tools.book"]
bandits = importlib.import_module("bandits")
bandits.simulate(
    lambda rng: bandits.BernoulliBandit([0.4, 0.6], rng),
    {"Thompson": bandits.BernoulliThompsonAgent},
    steps=1,
    runs=1,
)
gc.freeze()  # or each full collection would traverse, and so copy, all these objects
