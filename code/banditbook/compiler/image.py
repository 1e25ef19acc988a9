"""Loads Python objects into the memory that a kernel reads.

Objects become records and lists become buffers. Arrays are not copied: the kernel works
on NumPy's own memory. Values are handled a column at a time, one value for each run.
"""

import builtins
import types
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, cycle, repeat
from operator import and_, is_
from typing import Any

import numpy as np

from banditbook.compiler.backend.symbols import get_capsule_address
from banditbook.compiler.frontend import lists
from banditbook.compiler.frontend.emitter import MAX_EXACT_INTEGER
from banditbook.compiler.frontend.facts import (
    MISSING,
    Facts,
    Field,
    Layout,
    get_memory_key,
)
from banditbook.compiler.frontend.objects import get_region
from banditbook.compiler.frontend.types import (
    CLASS_OF_KIND,
    FLOAT,
    INT,
    IS_NONE,
    IS_UNBOUND,
    KIND_OF_CLASS,
    PRESENT,
    ArrayType,
    ConstantType,
    GeneratorType,
    ListType,
    MethodType,
    NumberType,
    ObjectType,
    OptionalType,
    SymbolType,
    TupleType,
    hash_symbol,
)
from banditbook.compiler.ir import F64, WORD_BYTES
from banditbook.compiler.memory import get_address, inspect_arrays

MAX_SPECIALIZED_SIZE = 128
# The bits of an array's flags.
IS_CONTIGUOUS, OWNS_DATA, IS_WRITEABLE = 0x1, 0x4, 0x400


class MismatchError(Exception):
    """A value is not of the type for which the program was translated."""


def require_match(condition: Any, reason: str = "changes its type") -> None:
    if not condition:
        raise MismatchError(reason)


class Image:
    """The memory for one call of a program, or for several in a row."""

    def __init__(self, facts: Facts, arguments: Sequence, streams: Sequence) -> None:
        self.facts, self.streams = facts, streams
        self.addresses: dict[int, int] = {}  # of records and list headers, by `id`
        self.objects: dict[int, Any] = {}  # the inverse
        self.records: list[tuple[Layout, list, np.ndarray]] = []
        self.lists: list[tuple[Any, list, np.ndarray]] = []  # (type, lists, headers)
        self.arrays: list[np.ndarray] = []  # the owner -1 - i stands for `arrays[i]`
        self.mutated_arrays: list[np.ndarray] = []
        self.generators: list[np.random.Generator] = []
        self.memory_keys: dict[frozenset, set[int]] = {}
        self.buffers: list[np.ndarray] = []
        self.encodings: dict[int, Any] = {}  # the layout or element type, by `id`
        self.sizes: dict[str, set] = {}  # the values in each region that holds a size
        self.integers: dict[str, set] = {}
        (self.root_address,) = self._encode_objects(facts.root, [arguments])

    def find_constant_sizes(self) -> dict[str, int]:
        """The small array sizes, and integers equal to them, common to all runs."""
        sizes = {name: min(s) for name, s in self.sizes.items() if len(s) == 1}
        sizes = {name: s for name, s in sizes.items() if s <= MAX_SPECIALIZED_SIZE}
        lengths = set(sizes.values()) - {0, 1}  # a counter may equal these by chance
        return sizes | {
            name: min(values)
            for name, values in self.integers.items()
            if len(values) == 1 and values <= lengths
        }

    def find_mutated_objects(self) -> list:
        """The instances and lists that the kernel may change."""
        found = []
        for layout, instances, _ in self.records:
            if any(field.is_written for field in layout.fields.values()):
                found += instances
        for type, containers, _ in self.lists:
            found += containers if type.origins & self.facts.mutated else []
        return found

    def _register(self, values: Sequence, encoding: Any, width: int) -> tuple:
        """Give each value that has no address a row of a new table."""
        new = dict(zip(map(id, values), values, strict=True))
        for key in new.keys() & self.addresses.keys():
            require_match(
                self.encodings[key] == encoding, "is also used as another type"
            )
            del new[key]
        table = np.zeros((len(new), max(width, 1)), np.int64)
        start = get_address(table)
        addresses = range(start, start + table.nbytes, table.shape[1] * WORD_BYTES)
        self.addresses.update(zip(new, addresses, strict=True))
        self.objects.update(zip(addresses, new.values(), strict=True))
        self.encodings.update(dict.fromkeys(new, encoding))
        return list(new.values()), table

    def _encode_objects(self, layout: Layout, values: Sequence) -> list[int]:
        instances, table = self._register(
            values, layout, layout.get_offset() // WORD_BYTES
        )
        if instances:
            self.records.append((layout, instances, table))
            self._check_instances(layout, instances)
            word = 0
            for field in layout.fields.values():
                try:
                    columns = self._encode_field(layout, field, instances)
                    _fill_table(table[:, word:], field.type, columns)
                except MismatchError as error:
                    raise MismatchError(f"{error} (in `{field.name}`)") from None
                word += len(columns)
        return list(map(self.addresses.__getitem__, map(id, values)))

    def _check_instances(self, layout: Layout, instances: list) -> None:
        require_match(set(map(type, instances)) == {layout.cls})
        if function := layout.function:
            require_match(all(f.__globals__ is function.__globals__ for f in instances))
            require_match(all(f.__code__ is layout.code for f in instances))
        elif layout.methods and hasattr(instances[0], "__dict__"):
            require_match(
                layout.methods.isdisjoint(chain.from_iterable(map(vars, instances)))
            )

    def _encode_field(self, layout: Layout, field: Field, instances: list) -> list:
        values = _drop_repeats(field.fetch_all(instances))
        if field.constant is not None:
            require_match(set(map(id, values)) == {id(field.constant)})
        columns = self.encode(field.type, values)
        if isinstance(field.type, ArrayType):
            region = get_region(layout, field).name
            first_axis = int(layout is self.facts.root)  # which counts runs or rounds
            for axis in range(first_axis, field.type.ndim):
                self.sizes.setdefault(f"{region}.{2 + axis}", set()).update(
                    columns[2 + axis]
                )
        elif (
            layout is not self.facts.root
            and not field.is_written
            and field.type == NumberType(frozenset([INT]))
        ):
            region = get_region(layout, field).name
            self.integers.setdefault(f"{region}.0", set()).update(values)
        return columns

    def encode(self, type: Any, values: Sequence) -> list:
        """A column of words for each part of `type` that is not a constant."""
        classes = set(map(builtins.type, values))
        match type:
            case OptionalType():
                return self._encode_optionals(type, values)
            case NumberType(kinds):
                require_match(classes <= {CLASS_OF_KIND[kind] for kind in kinds})
                if len(kinds) == 1:
                    return [values]
                if max(kinds) >= FLOAT and classes & {int, np.int64}:
                    large = (v for v in values if abs(v) >= MAX_EXACT_INTEGER)
                    require_match(all(isinstance(v, float) for v in large))
                return [
                    values,
                    list(map(KIND_OF_CLASS.get, map(builtins.type, values))),
                ]
            case ArrayType():
                require_match(classes == {np.ndarray})
                return self._encode_arrays(type, values)
            case ObjectType(layout):
                return [self._encode_objects(layout, values)]
            case ListType(cls):
                require_match(classes == {cls})
                return [self._encode_lists(type, values)]
            case TupleType(items, cls):
                require_match(classes == {cls})
                rows = [
                    (v.start, v.stop, v.step) if cls is range else v for v in values
                ]
                require_match(set(map(len, rows)) == {len(items)})
                columns = map(self.encode, items, zip(*rows, strict=True))
                return [column for group in columns for column in group]
            case GeneratorType(None):
                require_match(classes == {np.random.Generator})
                self.generators += values
                return [[get_capsule_address(v.bit_generator.capsule) for v in values]]
            case GeneratorType(int(stream)):
                require_match(set(map(id, values)) == {id(self.streams[stream])})
            case ConstantType(constant):
                require_match(all(is_same_constant(v, constant) for v in values))
            case SymbolType(options):
                require_match(classes <= set(map(builtins.type, options)))
                require_match(options.issuperset(values))
                return [list(map(hash_symbol, values))] if len(options) > 1 else []
            case MethodType(function, owner):
                require_match(classes == {types.MethodType})
                require_match(all(v.__func__ is function for v in values))
                return self.encode(owner, [v.__self__ for v in values])
        return []

    def _encode_optionals(self, type: OptionalType, values: Sequence) -> list:
        states = [
            IS_NONE if v is None else IS_UNBOUND if v is MISSING else PRESENT
            for v in values
        ]
        present = [
            v for v, state in zip(values, states, strict=True) if state == PRESENT
        ]
        require_match(set(states) - {PRESENT} <= type.absent_states)
        require_match(type.inner or not present)
        if len(present) == len(values):
            return [states, *self.encode(type.inner, values)]
        columns = [states] + [[0]] * (type.word_count - 1)
        for i, column in enumerate(self.encode(type.inner, present) if present else []):
            words = cycle(column)
            columns[1 + i] = [next(words) if s == PRESENT else 0 for s in states]
        return columns[: type.word_count]

    def _encode_arrays(self, type: ArrayType, values: Sequence) -> list:
        addresses, models = inspect_arrays(values)
        shapes = [array.shape for array in models]
        common_flags = reduce(and_, (array.flags.num for array in models))
        is_mutated = type.origins & self.facts.mutated
        require_match(all(array.dtype == type.dtype for array in models))
        require_match(set(map(len, shapes)) == {type.ndim})
        require_match(common_flags & IS_CONTIGUOUS or not type.is_contiguous)
        require_match(
            common_flags & IS_WRITEABLE or not is_mutated,
            "is read-only, but is changed",
        )
        if len(type.origins) == 1:  # the kernel assumes that these overlap no others
            keys = set(map(id if common_flags & OWNS_DATA else get_memory_key, values))
            for origins, others in self.memory_keys.items():
                require_match(origins == type.origins or keys.isdisjoint(others))
            self.memory_keys.setdefault(type.origins, set()).update(keys)
        first_owner = -1 - len(self.arrays)
        self.arrays += values
        self.mutated_arrays += values if is_mutated else []
        columns = [
            addresses,
            np.arange(first_owner, first_owner - len(values), -1),
        ]
        if isinstance(type.part_types[2], str):
            columns.append([KIND_OF_CLASS[type.dtype.type]] * len(values))
        columns += zip(*shapes, strict=True)
        if not type.is_contiguous:
            columns += zip(*(array.strides for array in models), strict=True)
        return columns

    def _encode_lists(self, type: ListType, values: Sequence) -> list[int]:
        element = self.facts.widen_elements(type)
        containers, headers = self._register(values, element, len(lists.HEADER))
        lengths = np.array(list(map(len, containers)), np.int64)
        item_count = int(lengths.sum())
        require_match(element or not item_count)
        buffer = np.zeros((item_count, element.word_count if element else 0), np.int64)
        if item_count:
            _fill_table(buffer, element, self.encode(element, _list_items(containers)))
        offsets = (lengths.cumsum() - lengths) * buffer.shape[1] * WORD_BYTES
        headers[:, lists.BUFFER] = get_address(buffer) + offsets
        headers[:, lists.LENGTH] = headers[:, lists.CAPACITY] = lengths
        limits = [getattr(container, "maxlen", None) for container in containers]
        headers[:, lists.MAX_LENGTH] = [
            lists.UNLIMITED if n is None else n for n in limits
        ]
        self.buffers.append(buffer)
        self.lists.append((type, list({id(v): v for v in values}.values()), headers))
        return [self.addresses[id(value)] for value in values]


def is_same_constant(first: Any, second: Any) -> bool:
    """Identity, except for what Python may create anew each time that it is read."""
    if first is second or type(first) is not type(second):
        return first is second
    if type(first) is tuple:
        return len(first) == len(second) and all(map(is_same_constant, first, second))
    if isinstance(first, int | float | str):
        return repr(first) == repr(second)
    return (
        isinstance(first, types.MethodType | types.BuiltinMethodType)
        and first == second
    )


def _drop_repeats(values: list) -> list:
    """One value if all are the same object, since a column of one word is broadcast."""
    return values[:1] if all(map(is_, values, repeat(values[0]))) else values


def _list_items(containers: list) -> list:
    """All the items, or one if they are the same. A delay queue holds many of None."""
    if next(chain.from_iterable(containers)) is None:
        with suppress(TypeError):  # an item cannot be hashed
            if len(set().union(*containers)) == 1:
                return [None]
    return _drop_repeats(list(chain.from_iterable(containers)))


def _fill_table(table: np.ndarray, type: Any, columns: list) -> None:
    machine_types = (part for part in type.part_types if isinstance(part, str))
    for word, (machine_type, column) in enumerate(
        zip(machine_types, columns, strict=True)
    ):
        if isinstance(column, list) and column == [0] and machine_type != F64:
            continue  # the table is new
        try:
            (table.view(float) if machine_type == F64 else table)[:, word] = column
        except OverflowError:
            raise MismatchError("is an integer too large for compiled code") from None
