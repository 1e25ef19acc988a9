"""Has Numba optimize, load and serialize a kernel. No other module imports Numba."""

import hashlib
import platform
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

from banditbook.compiler import cache
from banditbook.compiler.backend.assembly import FUNCTION_NAME, Assembly
from banditbook.compiler.backend.symbols import find_address
from banditbook.compiler.errors import UnsupportedCodeError

Kernel = Callable[[int], int]
OPTIMIZATION_LEVEL = 2  # 3 would copy the whole loop for each setting that it tests
_kernels: dict[str, Kernel] = {}
_lock = Lock()


def load_kernel(assembly: Assembly) -> Kernel:
    """Machine code for `assembly`: from memory, from the cache, or newly compiled."""
    if assembly.text in _kernels:  # without waiting for another kernel's compilation
        return _kernels[assembly.text]
    with _lock:
        if assembly.text not in _kernels:
            try:
                _kernels[assembly.text] = _build_kernel(assembly)
            except UnsupportedCodeError:
                raise
            except Exception as error:
                summary = f"{type(error).__name__}: {str(error).strip()}".splitlines()[
                    0
                ]
                raise UnsupportedCodeError(
                    f"Numba cannot be used ({summary})"
                ) from error
        return _kernels[assembly.text]


def _build_kernel(assembly: Assembly) -> Kernel:
    import llvmlite.binding
    import numba

    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        raise UnsupportedCodeError("NUMBA_DISABLE_JIT is set")
    for symbol in assembly.symbols:
        llvmlite.binding.add_symbol(symbol, find_address(symbol))
    versions = numba.__version__, platform.python_version(), Path(__file__).read_bytes()
    key = hashlib.sha256(f"{versions}{assembly.text}".encode()).hexdigest()[:32]
    name = f"kernel_{key}"
    # Numba caches by a function's qualified name, and reads its globals as constants.
    namespace = {"__name__": __name__, "execute": _create_intrinsic(assembly, name)}
    function = FunctionType(_call_kernel.__code__, namespace)
    function.__qualname__ = name
    options: Any = {"nogil": True, "no_cfunc_wrapper": True}
    level = type(numba.config.OPT)(OPTIMIZATION_LEVEL)  # type: ignore[attr-defined]
    try:
        workspace = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with workspace as directory, _configure(CACHE_DIR=directory, OPT=level):
            cache.restore_entry(key, Path(directory))
            kernel = numba.njit("int64(int64)", cache=True, **options)(function)
            if kernel.stats.cache_misses:
                cache.store_entry(key, Path(directory))
            return kernel
    except (OSError, RuntimeError):  # Numba's files cannot be written
        with _configure(OPT=level):
            return numba.njit("int64(int64)", **options)(function)


def _call_kernel(control: int) -> int:
    return execute(control)  # type: ignore[name-defined]  # noqa: F821


def _create_intrinsic(assembly: Assembly, name: str) -> Any:
    from llvmlite import binding, ir
    from numba import config, extending, int64

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        module = binding.parse_assembly(assembly.text.replace(FUNCTION_NAME, name, 1))
        module.verify()
        # These two calls are the only uses of Numba beyond its documented interface.
        _optimize_module(module, *context.codegen().magic_tuple())
        vars(config)["OPT"] = type(config.OPT)(0)  # or Numba would optimize it again
        context.active_code_library.add_llvm_module(module)
        word = ir.IntType(64)
        declaration = ir.Function(builder.module, ir.FunctionType(word, [word]), name)
        return builder.call(declaration, arguments)

    return extending.intrinsic(lambda typing, control: (int64(int64), generate))


def _optimize_module(module: Any, triple: str, cpu_name: str, features: str) -> None:
    from llvmlite import binding

    target = binding.Target.from_triple(triple)
    machine = target.create_target_machine(cpu_name, features)
    module.triple, module.data_layout = triple, str(machine.target_data)
    options = binding.create_pipeline_tuning_options(OPTIMIZATION_LEVEL)
    options.loop_vectorization = options.slp_vectorization = True
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


@contextmanager
def _configure(**settings: Any) -> Iterator[None]:
    """Override the settings that Numba reads from its environment variables."""
    from numba import config

    config.reload_config()
    saved = {name: getattr(config, name) for name in settings}
    vars(config).update(settings)
    try:
        yield
    finally:
        vars(config).update(saved)
