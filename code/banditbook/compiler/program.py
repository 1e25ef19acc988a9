"""The compiler's interface: a Python function, bound to its arguments, as a kernel."""

import mmap
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import itemgetter
from typing import Any

import numpy as np

from banditbook.compiler import ir
from banditbook.compiler.backend.assembly import Assembly, Printer
from banditbook.compiler.backend.native import load_kernel
from banditbook.compiler.decoding import Decoder
from banditbook.compiler.errors import (
    DeoptimizationError,
    UnsupportedCodeError,
)
from banditbook.compiler.frontend import objects
from banditbook.compiler.frontend.emitter import UnreachableError
from banditbook.compiler.frontend.facts import Facts
from banditbook.compiler.frontend.library import (  # noqa: F401  (they register)
    builtin_functions,
    distributions,
    elementwise,
    linear_algebra,
)
from banditbook.compiler.frontend.statements import Translator
from banditbook.compiler.image import (
    Image,
    MismatchError,
    is_same_constant,
)
from banditbook.compiler.memory import get_address

MAX_PASSES = 50
# Of address space: pages are committed only when they are used.
SCRATCH_BYTES, HEAP_BYTES = 2**27, 2**29
MIN_WORK_TO_SPECIALIZE = 3 * 10**6  # rounds, in which that saves the time to compile

_programs: deque["Program"] = deque(maxlen=64)  # the most recently used first
_translation_lock = threading.Lock()
_thread_state = threading.local()


@contextmanager
def report_internal_errors() -> Iterator[None]:
    """Turn a fault of the compiler into a reason to interpret."""
    try:
        yield
    except UnsupportedCodeError:
        raise
    except MismatchError as error:
        raise UnsupportedCodeError(f"a value {error}") from error
    except Exception as error:
        raise UnsupportedCodeError(f"the compiler failed with {error!r}") from error


class Program:
    """A function, translated for arguments like the given ones.

    The loops nested up to `long_loop_depth` are those over rounds.
    """

    def __init__(
        self,
        function: Callable,
        arguments: Sequence,
        streams: Sequence,
        long_loop_depth: int,
    ) -> None:
        self.function, self.long_loop_depth = function, long_loop_depth
        self.facts = Facts(arguments, streams)
        translator = self._translate(len(arguments))
        obstacles = translator.obstacles
        reused = [
            c for c, origins in self.facts.instance_origins.items() if len(origins) > 1
        ]
        if obstacles and reused:  # their instances may need different types
            self.facts = Facts(arguments, streams, reused)
            translator = self._translate(len(arguments))
            obstacles = min(translator.obstacles, obstacles, key=len)
        if obstacles:
            lines = [line for line in obstacles if obstacles[line]] or list(obstacles)
            separator = "\n  " if len(lines) > 1 else ""
            raise UnsupportedCodeError("".join(separator + line for line in lines))
        self.facts.release_samples()
        self.entry = translator.blocks[0]
        self.uses_heap = translator.uses_heap
        self.assemblies: dict[frozenset, Assembly] = {}
        self.work_counts: Counter[frozenset] = Counter()

    def _translate(self, argument_count: int) -> Translator:
        facts = self.facts
        for _ in range(MAX_PASSES):
            facts.has_changed = False
            out = Translator(facts, self.long_loop_depth)
            fields = [
                facts.get_field(facts.root, i, "an argument", itemgetter(i))
                for i in range(argument_count)
            ]
            with suppress(UnreachableError):
                values = [objects.load_field(out, out.root, f) for f in fields]
                out.call_function(self.function, *values)
                out.check_deferred()
                out.emit("return", None, detail=())
            if not facts.has_changed:
                return out
        raise UnsupportedCodeError("the types of the variables cannot be inferred")

    def is_current(self) -> bool:
        """Whether the globals, classes and functions are still those translated."""
        for fetch, expected in self.facts.assumptions.values():
            if (value := fetch()) is not expected and not is_same_constant(
                value, expected
            ):
                return False
        return True

    def select_assembly(self, sizes: dict[str, int], work: int) -> Assembly:
        """Specialize for the first sizes, and for others only if `work` repays it.

        Until then they share a kernel for the sizes that have never differed, so a
        sweep over one size compiles twice. The results are the same.
        """
        key = frozenset(sizes.items())
        self.work_counts[key] += work
        if (
            key not in self.assemblies
            and self.work_counts[key] < MIN_WORK_TO_SPECIALIZE
        ):
            fitting = (other for other in self.assemblies if other < key)
            key = max(fitting, key=len, default=key.intersection(*self.assemblies))
        if key not in self.assemblies:
            self.assemblies[key] = Printer(self.entry, dict(key)).print_function()
        return self.assemblies[key]


class Call:
    """A compiled function with its arguments loaded into memory.

    `streams` are generators whose states the function supplies with `select_streams`.
    A thread can use only its latest call, since they all have the same heap.
    """

    def __init__(
        self,
        function: Callable,
        arguments: Sequence,
        streams: Sequence = (),
        long_loop_depth: int = 1,
    ) -> None:
        if "raise" in np.geterr().values():
            raise UnsupportedCodeError("np.seterr asks for floating-point exceptions")
        with report_internal_errors():
            self.program, self.image = _load(
                function, tuple(arguments), streams, long_loop_depth
            )
        self.control = np.zeros(ir.CONTROL_WORDS, np.int64)
        self.heap_start = 0

    def prepare_kernel(self, work: int) -> None:
        """Compile or load the kernel, which is about to play `work` rounds."""
        with report_internal_errors():
            with _translation_lock:
                sizes = self.image.find_constant_sizes()
                self.assembly = self.program.select_assembly(sizes, work)
            self.kernel = load_kernel(self.assembly)
            scratch = _reserve_arena("scratch", SCRATCH_BYTES)
            heap = _reserve_arena("heap", HEAP_BYTES) if self.program.uses_heap else 0
        self.heap_start, root = heap, self.image.root_address
        self.control[: ir.ROOT_ADDRESS + 1] = (
            scratch,
            scratch + SCRATCH_BYTES,
            heap,
            heap + HEAP_BYTES,
            root,
        )

    def execute(self) -> None:
        """Run the function. Arrays change at once, and other state on `write_back`."""
        if status := self.kernel(get_address(self.control)):
            raise DeoptimizationError(self.assembly.failures[status - 1])

    def write_back(self, only: Any = None) -> None:
        with report_internal_errors():
            Decoder(self.image).write_back(only)

    @property
    def heap_bytes(self) -> int:
        return int(self.control[ir.HEAP_TOP]) - self.heap_start


def _reserve_arena(name: str, size: int) -> int:
    """The address of this thread's arena."""
    if not hasattr(_thread_state, name):
        options: Any = (
            {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        )
        setattr(
            _thread_state, name, np.frombuffer(mmap.mmap(-1, size, **options), np.uint8)
        )
    return get_address(getattr(_thread_state, name))


def _load(
    function: Callable, arguments: tuple, streams: Sequence, long_loop_depth: int
) -> tuple[Program, Image]:
    """Reuse a translation that fits the arguments, or else make one."""
    for program in list(_programs):
        if program.function is function:
            with suppress(MismatchError):
                image = Image(program.facts, arguments, streams)
                if program.is_current():
                    _mark_most_recent(program)
                    return program, image
    with _translation_lock:
        program = Program(function, arguments, streams, long_loop_depth)
    _mark_most_recent(program)
    return program, Image(program.facts, arguments, streams)


def _mark_most_recent(program: Program) -> None:
    """Have `_load` try this program first: each that does not fit costs a load."""
    with _translation_lock:
        if program in _programs:
            _programs.remove(program)
        _programs.appendleft(program)
