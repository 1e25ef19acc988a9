"""The intermediate representation: basic blocks of typed instructions.

Every operand is a 64-bit integer or a 64-bit float. Addresses and truth values are
integers. An operand is a `Register` or, if it is known when compiling, a Python number,
so that `index * stride + offset` either emits instructions or folds to a constant.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

I64, F64 = "i64", "double"
WORD_BYTES = 8
# The kernel's only argument is the address of a control block with these words.
SCRATCH_START, SCRATCH_END, HEAP_TOP, HEAP_END, ROOT_ADDRESS = range(5)
# Those words are followed by a hash table of logarithms, with two words to an entry.
LOG_TABLE, LOG_TABLE_BITS = 8, 9
CONTROL_WORDS = LOG_TABLE + 2 * 2**LOG_TABLE_BITS
DEFERRED_FAILURE = "Python raises an arithmetic error"

Operand = Any  # Register | int | float


def _define_operator(opcode: str, reflected: bool = False) -> Callable:
    def apply(left: "Register", right: Operand) -> Operand:
        if type(right) is int and right == {"add": 0, "mul": 1, "or": 0}.get(opcode):
            return left
        operands = [left, float(right) if _needs_float(left, right) else right]
        result_type = I64 if opcode in ("lt", "le") else left.type
        return left.builder.emit(
            opcode, result_type, *(reversed(operands) if reflected else operands)
        )

    return apply


def _needs_float(left: "Register", right: Operand) -> bool:
    return left.type == F64 and isinstance(right, int)


@dataclass(eq=False, slots=True)
class Register:
    """An instruction, and the value that it computes."""

    builder: "Builder"
    opcode: str
    type: str | None
    operands: tuple[Operand, ...]
    detail: Any = None  # a variable, memory region, symbol, message or jump targets

    __add__ = __radd__ = _define_operator("add")
    __mul__ = __rmul__ = _define_operator("mul")
    __and__ = __rand__ = _define_operator("and")
    __or__ = __ror__ = _define_operator("or")
    __xor__ = __rxor__ = _define_operator("xor")
    __sub__, __rsub__ = _define_operator("sub"), _define_operator("sub", True)
    __lt__, __gt__ = _define_operator("lt"), _define_operator("lt", True)
    __le__, __ge__ = _define_operator("le"), _define_operator("le", True)
    __lshift__, __rshift__ = _define_operator("shl"), _define_operator("lshr")

    def __bool__(self) -> bool:
        raise TypeError("the value of a register is not known when compiling")


@dataclass(eq=False, slots=True)
class Variable:
    """A mutable machine word, which carries a value from one block to another."""

    type: str


@dataclass(eq=False, slots=True)
class Block:
    """Instructions up to a jump. A block that has no jump ends in deoptimization."""

    failure: str
    instructions: list[Register] = field(default_factory=list)
    body: "list[Block]" = field(default_factory=list)  # if this is a loop's header


@dataclass(frozen=True)
class Region:
    """A class of memory accesses. Accesses in unrelated regions never overlap."""

    name: str
    is_constant: bool = False
    parent: "Region | None" = None  # a region overlaps its own parts


def get_machine_type(operand: Operand) -> str:
    if isinstance(operand, Register):
        return str(operand.type)
    return F64 if isinstance(operand, float) else I64


def is_constant(*operands: Operand) -> bool:
    return not any(isinstance(operand, Register) for operand in operands)


def is_equal(left: Operand, right: Operand) -> Operand:
    if is_constant(left, right):
        return left == right
    if left is right and left.type == I64:
        return True
    if is_constant(left):
        left, right = right, left
    right = float(right) if _needs_float(left, right) else right
    return left.builder.emit("eq", I64, left, right)


def negate(condition: Operand) -> Operand:
    return is_equal(condition, 0)


def select(condition: Operand, if_true: Operand, if_false: Operand) -> Operand:
    if is_constant(condition):
        return if_true if condition else if_false
    if if_true is if_false:
        return if_true
    result_type = get_machine_type(if_true)
    return condition.builder.emit("select", result_type, condition, if_true, if_false)


class Builder:
    """Appends instructions to the current block of one kernel."""

    def __init__(self) -> None:
        self.location = ""  # the source line that is being translated
        self.blocks: list[Block] = []
        self.block = self.create_block()
        self.control = self.emit("argument", I64)
        self.has_failed = self.create_variable(0)

    def emit(
        self, opcode: str, type: str | None, *operands: Operand, detail: Any = None
    ) -> Register:
        instruction = Register(self, opcode, type, operands, detail)
        self.block.instructions.append(instruction)
        return instruction

    def create_block(self) -> Block:
        self.blocks.append(Block(self.describe_failure("the code cannot continue")))
        return self.blocks[-1]

    def describe_failure(self, reason: str) -> str:
        return f"{self.location}: {reason}" if self.location else reason

    def create_variable(self, initial: Operand) -> Variable:
        variable = Variable(get_machine_type(initial))
        self.write(variable, initial)
        return variable

    def read(self, variable: Variable) -> Register:
        return self.emit("read", variable.type, detail=variable)

    def write(self, variable: Variable, operand: Operand) -> None:
        self.emit("write", None, operand, detail=variable)

    def load(
        self, type: str, base: Operand, offset: Operand, region: Region
    ) -> Operand:
        return self.emit("load", type, base, offset, detail=region)

    def store(
        self, operand: Operand, base: Operand, offset: Operand, region: Region
    ) -> None:
        self.emit("store", None, base, offset, operand, detail=region)

    def call(self, symbol: str, type: str | None, *operands: Operand) -> Register:
        """Call a C function. `symbols.py` finds its address."""
        return self.emit("call", type, *operands, detail=symbol)

    def require(self, condition: Operand, reason: str) -> None:
        """Deoptimize at once unless `condition` holds."""
        if not is_constant(condition) or not condition:
            self.emit("require", None, condition, detail=self.describe_failure(reason))

    def require_later(self, condition: Operand) -> None:
        """A check without a branch, which lets a loop be vectorized.

        It is only for cases in which Python raises and going on is harmless.
        """
        if not is_constant(condition) or not condition:
            self.write(self.has_failed, self.read(self.has_failed) | negate(condition))

    def check_deferred(self) -> None:
        has_passed = negate(self.read(self.has_failed))
        self.emit("require", None, has_passed, detail=DEFERRED_FAILURE)
        self.write(self.has_failed, 0)

    def jump(self, target: Block) -> None:
        self.emit("jump", None, detail=(target,))

    def repeat_loop(self, header: Block) -> None:
        self.emit("repeat", None, detail=(header,))
        header.body = self.blocks[self.blocks.index(header) + 1 :]

    def branch(self, condition: Operand) -> tuple[Block, Block]:
        targets = self.create_block(), self.create_block()
        self.emit("branch", None, condition, detail=targets)
        return targets

    @contextmanager
    def emit_if(self, condition: Operand) -> Iterator[None]:
        self.block, after = self.branch(condition)
        yield
        self.jump(after)
        self.block = after

    @contextmanager
    def emit_loop(self, count: Operand) -> Iterator[Operand]:
        """Repeat the instructions of the `with` body for each index below `count`."""
        counter, header = self.create_variable(0), self.create_block()
        self.jump(header)
        self.block = header
        index = self.read(counter)
        self.block, after = self.branch(index < count)
        yield index
        self.write(counter, index + 1)
        self.repeat_loop(header)
        self.block = after
