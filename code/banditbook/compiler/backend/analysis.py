"""Finds the constants, the reachable blocks and the live instructions of a kernel."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from banditbook.compiler.ir import F64, I64, Block, Operand, Register

MAX_VECTOR_LENGTH = 32
TERMINATORS = {"jump", "repeat", "branch", "return"}
SIDE_EFFECTS = {"store", "store_element", "require", "barrier", *TERMINATORS}
FOLDERS: dict[str, Callable] = {
    **{
        name: getattr(operator, name)
        for name in ("add", "sub", "mul", "lt", "le", "eq")
    },
    "and": operator.and_,
    "or": operator.or_,
    "ult": lambda a, b: a % 2**64 < b % 2**64,
    "is_short": lambda length: 1 < length <= MAX_VECTOR_LENGTH,
}
VARYING = "varying"


def is_pure(call: Register) -> bool:
    """Whether a call's only effect is its result: a function of libm, or a ufunc."""
    return call.type == F64 and not call.detail.startswith("random.")


def is_function_of_counts(value: Operand, depth: int = 4) -> bool:
    """Whether a float is a short formula in integers and settings, and so may recur."""
    if not isinstance(value, Register) or value.type == I64:
        return True
    if value.opcode == "load":
        return value.detail.is_constant
    return (
        value.opcode in ("add", "sub", "mul", "fdiv", "sitofp")
        and depth > 0
        and all(is_function_of_counts(each, depth - 1) for each in value.operands)
    )


class Analysis:
    """Conditional constant propagation over integers, then dead code elimination.

    `sizes` gives the initial content of some regions. Such a region is a constant if
    every store that can be reached writes that same value.
    """

    def __init__(self, entry: Block, sizes: Mapping[str, int]) -> None:
        # An `is_short` must be a constant, and 0 is always safe. One whose length turns
        # out to vary is fixed at 0, and the propagation starts again.
        self.not_short: set[Register] = set()
        self._propagate_constants(entry, sizes)
        while varying := [
            key
            for key, value in self.values.items()
            if value is VARYING and getattr(key, "opcode", None) == "is_short"
        ]:
            self.not_short.update(varying)
            self._propagate_constants(entry, sizes)
        self.live = self._find_live_instructions()

    def _propagate_constants(self, entry: Block, sizes: Mapping[str, int]) -> None:
        # By register, variable or region. A missing value has not been computed yet.
        self.values: dict[Any, Any] = dict(sizes)
        self.blocks = [entry]
        self.has_changed, seen = True, {entry}
        while self.has_changed:
            self.has_changed = False
            for block in self.blocks:
                for each in block.instructions:
                    self._visit(each)
                for target in self.get_targets(block):
                    if target not in seen:
                        seen.add(target)
                        self.blocks.append(target)

    def get_constant(self, operand: Operand) -> int | None:
        value = self._get_value(operand)
        return None if value is VARYING else value

    def get_targets(self, block: Block) -> tuple[Block, ...]:
        if not block.instructions or block.instructions[-1].opcode not in TERMINATORS:
            return ()
        last = block.instructions[-1]
        is_branch = last.opcode == "branch"
        if is_branch and (condition := self.get_constant(last.operands[0])) is not None:
            return (last.detail[not condition],)
        return last.detail

    def _get_value(self, operand: Operand) -> Any:
        if isinstance(operand, Register):
            return self.values.get(operand, VARYING)
        return VARYING if isinstance(operand, float) else int(operand)

    def _merge(self, key: Any, value: Any) -> None:
        if self.values.setdefault(key, value) not in (value, VARYING):
            self.values[key], self.has_changed = VARYING, True

    def _visit(self, each: Register) -> None:
        opcode = each.opcode
        if opcode == "write":
            self._merge(each.detail, self._get_value(each.operands[0]))
        elif opcode == "store" and each.detail.name in self.values:
            self._merge(each.detail.name, self._get_value(each.operands[2]))
        elif each.type == I64 and self.values.get(each) is not VARYING:
            self._merge(each, self._fold(each))

    def _fold(self, each: Register) -> Any:
        if each.opcode in ("read", "load"):
            return self.values.get(getattr(each.detail, "name", each.detail), VARYING)
        operands = [self._get_value(operand) for operand in each.operands]
        if each.opcode == "select":
            condition, if_true, if_false = operands
            if condition is VARYING:
                return if_true if if_true == if_false else VARYING
            return if_true if condition else if_false
        if each.opcode == "is_short" and (
            VARYING in operands or each in self.not_short
        ):
            return 0
        name = each.detail[0][1:] if each.opcode == "checked" else each.opcode
        if name not in FOLDERS or VARYING in operands:
            return VARYING
        result = int(FOLDERS[name](*operands))
        return result if abs(result) < 2**63 else VARYING

    def _find_live_instructions(self) -> set[Register]:
        """Those that have a side effect, or on which such an instruction depends."""
        pending, writes = [], defaultdict(list)
        for each in (each for block in self.blocks for each in block.instructions):
            if each.opcode == "write":
                writes[each.detail].append(each)
            elif each.opcode == "require" and self.get_constant(each.operands[0]):
                continue
            elif each.opcode in SIDE_EFFECTS or (
                each.opcode == "call" and not is_pure(each)
            ):
                pending.append(each)
        live: set[Register] = set()
        while pending:
            each = pending.pop()
            if each not in live and self.get_constant(each) is None:
                live.add(each)
                pending += [x for x in each.operands if isinstance(x, Register)]
                pending += writes.pop(each.detail, []) if each.opcode == "read" else []
        return live

    def get_trip_count(self, header: Block) -> int | None:
        """The number of iterations of a counted loop, if that is a constant."""
        last = header.instructions[-1]
        condition = last.operands[0] if last.opcode == "branch" else None
        is_counted = isinstance(condition, Register) and condition.opcode == "lt"
        return self.get_constant(condition.operands[1]) if is_counted else None  # type: ignore[union-attr]

    def is_triangular(self, header: Block) -> bool:
        """Whether this is a short loop whose inner loops may depend on its index.

        Unrolling it gives them constant bounds, which LLVM does not foresee.
        """
        body = [block for block in header.body if block in self.blocks]
        inner_counts = {self.get_trip_count(block) for block in body if block.body}
        size = sum(each in self.live for block in body for each in block.instructions)
        count = self.get_trip_count(header)
        return count is not None and inner_counts == {None} and count * size <= 2500
