"""Moves typed values between representations, variables and memory."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NoReturn

from banditbook.compiler import ir
from banditbook.compiler.errors import UnsupportedCodeError
from banditbook.compiler.frontend.facts import Facts
from banditbook.compiler.frontend.types import (
    PRESENT,
    ArrayType,
    InvalidType,
    NumberType,
    ObjectType,
    OptionalType,
    TupleType,
    Value,
    get_items,
    join_all,
)
from banditbook.compiler.ir import F64, I64, WORD_BYTES, Operand, Region

MAX_EXACT_INTEGER = 2**53  # of those that a float can hold
TOO_LARGE = "an integer is too large for compiled code"
CONTROL, HEAP = Region("control", is_constant=True), Region("heap")


class UnreachableError(Exception):
    """Translation has reached a point at which the compiled code always stops."""


class Emitter(ir.Builder):
    """A builder that knows the types of values, and where each allocation lives."""

    def __init__(self, facts: Facts) -> None:
        super().__init__()
        self.facts = facts
        self.position: Hashable = None  # the call stack and the syntax node
        self.visit_counts: Counter[Hashable] = Counter()
        self.allocations: list[Hashable] = []
        self.list_writes: list[tuple[Any, Any]] = []  # (list type, element type)
        self.effects: list[Hashable] = []  # what is changed: origins, fields, streams
        self.uses_heap = False
        self.is_trusted = False  # library code, whose indices need no check
        self.scratch_top = self.create_variable(self.load_control(ir.SCRATCH_START))
        self.stream_table = self.create_variable(0)
        root_address = self.load_control(ir.ROOT_ADDRESS)
        self.root = self.declare_record(ObjectType(facts.root), root_address)

    def load_control(self, index: int) -> Operand:
        return self.load(I64, self.control, WORD_BYTES * index, CONTROL)

    def declare_record(self, type: ObjectType, address: Operand) -> Value:
        """The object at a valid address, whose fields may be read before they are due.

        That lets LLVM move `log(self.t)` out of a loop even from inside an `if`.
        """
        size = type.layout.get_offset()
        return Value(type, (self.emit("record", I64, address, detail=size),))

    def create_site(self, purpose: Hashable) -> int:
        """A number for this point of the inlined program, the same in every pass."""
        key = self.position, purpose
        self.visit_counts[key] += 1
        sites = self.facts.sites
        return sites.setdefault((key, self.visit_counts[key]), len(sites))

    def stop(self, reason: str) -> NoReturn:
        self.block.failure = self.describe_failure(reason)
        raise UnreachableError

    def allocate(self, size: Operand, origins: frozenset) -> Operand:
        """The address of `size` new bytes, which follow a word that holds `size`.

        Scratch memory is reclaimed by loops, and the heap between calls of the kernel.
        """
        self.allocations += origins
        on_heap = not origins or bool(origins & self.facts.escaping)
        self.uses_heap |= on_heap
        if on_heap:
            top = self.load(I64, self.control, WORD_BYTES * ir.HEAP_TOP, HEAP)
        else:
            top = self.read(self.scratch_top)
        new_top = top + (size + WORD_BYTES)
        end = self.load_control(ir.HEAP_END if on_heap else ir.SCRATCH_END)
        self.require(new_top <= end, "compiled code has run out of memory")
        if on_heap:
            self.store(new_top, self.control, WORD_BYTES * ir.HEAP_TOP, HEAP)
            self.store(size, top, 0, HEAP)
        else:
            self.write(self.scratch_top, new_top)
        return top + WORD_BYTES

    def to_float(self, operand: Operand) -> Operand:
        if ir.is_constant(operand):
            return float(operand)
        return operand if operand.type == F64 else self.emit("sitofp", F64, operand)

    def require_exact(self, integer: Operand, unless: Operand = False) -> None:
        """Require that a float can hold this integer."""
        fits = (integer < MAX_EXACT_INTEGER) & (integer > -MAX_EXACT_INTEGER)
        self.require(fits | unless, TOO_LARGE)

    def get_strides(self, array: Value) -> list[Operand]:
        ndim = array.type.ndim
        if not array.type.is_contiguous:
            return list(array.parts[3 + ndim :])
        strides = [array.type.dtype.itemsize]
        for size in reversed(array.parts[4:]):
            strides.insert(0, strides[0] * size)
        return strides

    def convert(self, value: Value, target: Any) -> Value:
        """The same Python value, represented as the wider type `target`."""
        source, parts = value
        if source == target:
            return value
        if isinstance(target, InvalidType) or isinstance(source, InvalidType):
            return make_placeholder(target)
        match target:
            case OptionalType(inner):
                state = PRESENT
                if isinstance(source, OptionalType):
                    state, value = parts[0], Value(source.inner, parts[1:])
                if inner is None:
                    parts = (state,)
                elif value.type is None:
                    parts = (state, *make_placeholder(inner).parts)
                else:
                    parts = (state, *self.convert(value, inner).parts)
            case NumberType() if source.part_types[0] != target.part_types[0]:
                self.require_exact(parts[0])
                parts = self.to_float(parts[0]), parts[1]
            case ArrayType() if source.is_contiguous != target.is_contiguous:
                parts = (*parts, *self.get_strides(value))
            case TupleType(items):
                converted = map(self.convert, get_items(value), items)
                parts = tuple(part for item in converted for part in item.parts)
        return Value(target, parts)

    def unwrap(self, value: Value) -> Value:
        """The value itself, for an operation that raises on None."""
        if isinstance(value.type, InvalidType):
            reason = value.type.reason
            raise UnsupportedCodeError(reason and f"a value {reason}")
        if not isinstance(value.type, OptionalType):
            return value
        if value.type.inner is None:
            self.stop("a value is None")
        self.require(ir.is_equal(value.parts[0], PRESENT), "a value is None")
        return Value(value.type.inner, value.parts[1:])

    def create_variables(self, type: Any) -> list:
        return [ir.Variable(p) if isinstance(p, str) else p for p in type.part_types]

    def read_value(self, type: Any, variables: list) -> Value:
        parts = (self.read(v) if isinstance(v, ir.Variable) else v for v in variables)
        return Value(type, tuple(parts))

    def write_value(self, value: Value, variables: list) -> None:
        for variable, part in zip(variables, value.parts, strict=True):
            if isinstance(variable, ir.Variable):
                self.write(variable, part)

    def merge_values(
        self, blocks: Sequence[ir.Block], values: Sequence[Value], target: ir.Block
    ) -> Value:
        """The value in `target`, given its value in each block that jumps there."""
        if all(_is_same(value, values[0]) for value in values):
            return values[0]
        joined = join_all(value.type for value in values)
        variables = self.create_variables(joined)
        for self.block, value in zip(blocks, values, strict=True):
            self.write_value(self.convert(value, joined), variables)
        self.block = target
        return self.read_value(joined, variables)

    def load_value(
        self, type: Any, base: Operand, offset: Operand, region: Region
    ) -> Value:
        parts, word = [], 0
        for part in type.part_types:
            if isinstance(part, str):
                subregion = Region(f"{region.name}.{word}", region.is_constant)
                part = self.load(part, base, offset + WORD_BYTES * word, subregion)
                word += 1
            parts.append(part)
        if isinstance(type, ObjectType):
            return self.declare_record(type, parts[0])
        return Value(type, tuple(parts))

    def store_value(
        self, value: Value, base: Operand, offset: Operand, region: Region
    ) -> None:
        typed_parts = zip(value.type.part_types, value.parts, strict=True)
        stored = [part for part_type, part in typed_parts if isinstance(part_type, str)]
        for word, part in enumerate(stored):
            subregion = Region(f"{region.name}.{word}")
            self.store(part, base, offset + WORD_BYTES * word, subregion)


def make_placeholder(type: Any) -> Value:
    """A value of this type that is never read."""
    zeros: dict[Any, Operand] = {I64: 0, F64: 0.0}
    return Value(type, tuple(zeros.get(part, part) for part in type.part_types))


def _is_same(first: Value, second: Value) -> bool:
    """Whether two values are the same registers or constants. 0.0 is not -0.0."""
    if first is second:
        return True
    return first.type == second.type and all(
        a is b or (ir.is_constant(a, b) and repr(a) == repr(b))
        for a, b in zip(first.parts, second.parts, strict=True)
    )
