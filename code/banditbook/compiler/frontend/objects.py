"""Attributes, globals and captured values: constants, or fields of records."""

import math
import types
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from banditbook.compiler import ir
from banditbook.compiler.errors import UnsupportedCodeError
from banditbook.compiler.frontend.emitter import Emitter
from banditbook.compiler.frontend.facts import (
    MISSING,
    Field,
    Layout,
    is_compile_time_constant,
)
from banditbook.compiler.frontend.lists import require_storable
from banditbook.compiler.frontend.scalars import make_literal
from banditbook.compiler.frontend.types import (
    BOOL,
    IS_UNBOUND,
    KIND_OF_CLASS,
    NONE,
    UNBOUND,
    ConstantType,
    InvalidType,
    NumberType,
    ObjectType,
    OptionalType,
    Value,
    make_number,
    make_symbol,
    make_tuple,
)

FLAG = NumberType(frozenset([BOOL]))


def make_constant(value: Any) -> Value | None:
    """A Python value that needs no memory, or None if it does."""
    if value is None or value is MISSING:
        return NONE if value is None else UNBOUND
    if type(value) in KIND_OF_CLASS:
        return make_literal(value)
    if type(value) is str:
        return make_symbol(value)
    if type(value) is tuple:
        items = [make_constant(item) for item in value]
        return make_tuple(items) if all(items) and len(items) <= 16 else None
    if is_compile_time_constant(value) or isinstance(value, types.FunctionType):
        return Value(ConstantType(value))
    return None


def find_in_class(classes: tuple[type, ...], name: str) -> Any:
    for cls in classes:
        if name in vars(cls):
            return vars(cls)[name]
    return MISSING


def fetch_attribute(name: str, instance: Any) -> Any:
    """An attribute, without a call of `__getattr__`."""
    try:
        return object.__getattribute__(instance, name)
    except AttributeError:
        return MISSING


def fetch_captured(name: str, function: Any) -> Any:
    """A function's closure value or default argument."""
    code = function.__code__
    try:
        if name in code.co_freevars:
            return function.__closure__[code.co_freevars.index(name)].cell_contents
        if name in code.co_varnames[: code.co_argcount]:
            index = code.co_varnames.index(name) - code.co_argcount
            return function.__defaults__[index]
        return function.__kwdefaults__[name]
    except (LookupError, TypeError, ValueError):
        return MISSING


def fetch_global(name: str, function: Any) -> Any:
    return function.__globals__.get(name, function.__builtins__.get(name, MISSING))


def load_external(
    out: Emitter, key: Hashable, name: str, fetch: Callable[[], Any], is_fixed: bool
) -> Value:
    """A value from outside the runs' objects.

    A reader's global number is data, so that a sweep over it compiles once. With
    `is_fixed`, a number is a constant of the kernel.
    """
    value = fetch()
    is_data = type(value) in KIND_OF_CLASS and type(value) is not bool and not is_fixed
    if not is_data and (constant := make_constant(value)):
        if not out.is_trusted:
            out.facts.assume(key, fetch)
        return constant
    root = out.facts.root
    field = out.facts.get_field(root, key, name, lambda arguments: fetch())
    return load_field(out, out.root, field)


def load_constant_attribute(out: Emitter, owner: Any, name: str) -> Value:
    fetch = partial(getattr, owner, name, MISSING)
    return load_external(
        out, (id(owner), name), name, fetch, owner is math or owner is np
    )


def get_attribute_field(out: Emitter, layout: Layout, name: str) -> Field:
    field = out.facts.get_field(layout, name, name, partial(fetch_attribute, name))
    field.is_plain_attribute = not hasattr(layout.cls, "__getattr__")
    return field


def get_region(layout: Layout, field: Field) -> ir.Region:
    name = f"field{layout.index}.{layout.get_offset(field)}"
    return ir.Region(name, is_constant=not field.is_written)


def load_field(out: Emitter, instance: Value, field: Field) -> Value:
    layout = instance.type.layout
    if isinstance(field.type, InvalidType):
        raise UnsupportedCodeError(f"`{field.name}` {field.type.reason}")
    field.constant = None
    if field.type == FLAG and not field.is_written:
        # A setting such as `verbose` removes the code that it switches off.
        values = set(map(field.fetch, layout.samples.values()))
        if len(values) == 1:
            field.constant = values.pop()
            return make_number(field.constant, BOOL)
    offset, region = layout.get_offset(field), get_region(layout, field)
    return out.load_value(field.type, instance.parts[0], offset, region)


def store_field(out: Emitter, instance: Value, field: Field, value: Value) -> None:
    require_storable(value.type)
    layout = instance.type.layout
    out.facts.has_changed |= not field.is_written
    field.is_written = True
    out.effects.append(field)
    out.facts.widen_field(field, value.type)
    if isinstance(field.type, InvalidType):
        raise UnsupportedCodeError(f"`{field.name}` {field.type.reason}")
    offset, region = layout.get_offset(field), get_region(layout, field)
    out.store_value(out.convert(value, field.type), instance.parts[0], offset, region)


def create_instance(out: Emitter, cls: type) -> Value:
    """`object.__new__(cls)`, on the heap."""
    layout = out.facts.get_layout(cls)
    address = out.allocate(layout.get_offset(), frozenset())
    instance = Value(ObjectType(layout), (address,))
    for field in list(layout.fields.values()):
        default = find_in_class(cls.__mro__, field.name)
        if default is MISSING or isinstance(default, types.MemberDescriptorType):
            store_field(out, instance, field, UNBOUND)
        else:
            value = load_constant_attribute(out, cls, field.name)
            store_field(out, instance, field, value)
    return instance


def test_bound(value: Value) -> ir.Operand:
    if IS_UNBOUND not in getattr(value.type, "absent_states", ()):
        return True
    return ir.negate(ir.is_equal(value.parts[0], IS_UNBOUND))


def require_bound(out: Emitter, value: Value, name: str) -> Value:
    """The value of a variable or attribute, which Python requires to be set."""
    if isinstance(value.type, InvalidType):
        reason = value.type.reason
        raise UnsupportedCodeError(reason and f"`{name}` {reason}")
    if IS_UNBOUND not in getattr(value.type, "absent_states", ()):
        return value
    if value.type == UNBOUND.type:
        out.stop(f"`{name}` is not set")
    out.require(test_bound(value), f"`{name}` is not set")
    if states := value.type.absent_states - {IS_UNBOUND}:
        type = OptionalType(value.type.inner, states)
        return Value(type, value.parts) if type.inner else NONE
    return Value(value.type.inner, value.parts[1:])
