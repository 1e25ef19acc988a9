"""Prints the intermediate representation as LLVM assembly."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from banditbook.compiler.backend.analysis import (
    TERMINATORS,
    Analysis,
    is_function_of_counts,
    is_pure,
)
from banditbook.compiler.backend.symbols import UFUNC_MODULES
from banditbook.compiler.backend.vectors import VectorSearch
from banditbook.compiler.ir import (
    F64,
    I64,
    LOG_TABLE,
    LOG_TABLE_BITS,
    Block,
    Operand,
    Region,
    Register,
    Variable,
    get_machine_type,
)

FUNCTION_NAME = "KERNEL"  # replaced by a unique name before compiling
INTRINSICS = {"ceil", "copysign", "fabs", "floor", "rint", "sqrt"}
COMPARISONS = {
    I64: {"lt": "icmp slt", "le": "icmp sle", "eq": "icmp eq", "ult": "icmp ult"},
    F64: {"lt": "fcmp olt", "le": "fcmp ole", "eq": "fcmp oeq"},
}
# The 512-bit instructions would slow the processor's clock for little gain.
ATTRIBUTES = (
    'noinline nounwind "prefer-vector-width"="256" "min-legal-vector-width"="0"'
)
PURE_ATTRIBUTES = "noinline nounwind willreturn memory(none) speculatable"
METADATA = [
    '!{!"branch_weights", i32 1000000, i32 1}',
    "!{}",
    '!{!"regions"}',
    '!{!"llvm.loop.unroll.runtime.disable"}',
    '!{!"llvm.loop.interleave.count", i32 1}',
    '!{!"llvm.loop.vectorize.predicate.enable", i1 false}',
]
LIKELY, INVARIANT, ALIAS_ROOT = range(3)
NO_RUNTIME_UNROLLING, NO_INTERLEAVING, NO_MASKING = range(3, 6)
# An index rule takes the log of the same few counts, and of t in each of several runs.
# A key is the argument's bits xor those of 1.0, so that a table of zeros is valid.
MEMOIZED_LOG = f"""\
define internal double @memoized_log(double %x, i64 %control) {PURE_ATTRIBUTES} {{
%bits = bitcast double %x to i64
%key = xor i64 %bits, u0x3FF0000000000000
%product = mul i64 %key, u0x9E3779B97F4A7C15
%index = lshr i64 %product, {64 - LOG_TABLE_BITS}
%base = inttoptr i64 %control to ptr
%key.address = getelementptr [2 x i64], ptr %base, i64 %index, i64 {LOG_TABLE}
%log.address = getelementptr i64, ptr %key.address, i64 1
%stored.key = load volatile i64, ptr %key.address
%is.hit = icmp eq i64 %stored.key, %key
br i1 %is.hit, label %hit, label %miss
hit:
%stored.log = load volatile double, ptr %log.address
ret double %stored.log
miss:
%log = call double @log(double %x)
store volatile i64 %key, ptr %key.address
store volatile double %log, ptr %log.address
ret double %log
}}"""


@dataclass(frozen=True)
class Assembly:
    """A function that returns 0, or i if it deoptimizes for `failures[i - 1]`."""

    text: str
    symbols: tuple[str, ...]
    failures: tuple[str, ...]


def is_record(address: Operand) -> bool:
    return isinstance(address, Register) and address.opcode == "record"


def define_ufunc_caller(symbol: str, name: str, type: str, count: int) -> str:
    """A function that runs a ufunc's inner loop: on arrays, or on `count` floats."""
    lines = [f"%loop = load ptr, ptr @{symbol}"]
    lines += [f"%data = load ptr, ptr getelementptr (ptr, ptr @{symbol}, i64 1)"]
    if type == I64:
        header = "(i64 %arrays, i64 %sizes, i64 %steps) nounwind"
        lines += ["call void %loop(i64 %arrays, i64 %sizes, i64 %steps, ptr %data)"]
        lines += ["ret i64 0"]
    else:
        parameters = ", ".join(f"double %x{i}" for i in range(count))
        header = f"({parameters}) noinline nounwind willreturn memory(none)"
        lines += [f"%{table} = alloca [4 x i64]" for table in ("arrays", "steps")]
        lines += ["%sizes = alloca i64", "store i64 1, ptr %sizes"]
        lines += ["store [4 x i64] [i64 8, i64 8, i64 8, i64 8], ptr %steps"]
        for i in range(count + 1):
            lines += [f"%cell{i} = alloca [8 x double]"]  # apart, or NumPy avoids SIMD
            lines += [f"store double %x{i}, ptr %cell{i}"] * (i < count)
            lines += [f"%slot{i} = getelementptr ptr, ptr %arrays, i64 {i}"]
            lines += [f"store ptr %cell{i}, ptr %slot{i}"]
        lines += ["call void %loop(ptr %arrays, ptr %sizes, ptr %steps, ptr %data)"]
        lines += [f"%result = load double, ptr %cell{count}", "ret double %result"]
    return "\n".join([f"define internal {type} @{name}{header} {{", *lines, "}"])


class Printer:
    """Prints one function, specialized for the content of the regions in `sizes`."""

    def __init__(self, entry: Block, sizes: Mapping[str, int]) -> None:
        self.entry, self.analysis = entry, Analysis(entry, sizes)
        self.names: dict[Register | Variable | Block, str] = {}
        self.allocations: list[str] = []
        self.declarations: dict[str, str] = {}
        self.symbols: set[str] = set()
        self.failures: dict[str, int] = {}
        self.metadata = list(METADATA)
        self.loop_tags: dict[Block, str] = {}
        self.region_indices: dict[str, int] = {}

    def print_function(self) -> Assembly:
        body = []
        for block in self.analysis.blocks:
            body.append(f"{self.get_name(block)[1:]}:")
            for each in block.instructions:
                if each in self.analysis.live:
                    body += self.print_instruction(each)
            if not any(each.opcode in TERMINATORS for each in block.instructions[-1:]):
                body.append(f"br label {self.get_failure_label(block.failure)}")
        lines = [
            f"define i64 @{FUNCTION_NAME}(i64 %control) {ATTRIBUTES} {{",
            *self.allocations,
            f"br label {self.get_name(self.entry)}",
            *body,
            *(f"failure{i}: ret i64 {i}" for i in self.failures.values()),
            "}",
            *self.declarations.values(),
            *(f"!{i} = {node}" for i, node in enumerate(self.metadata)),
        ]
        return Assembly(
            "\n".join(lines), tuple(sorted(self.symbols)), tuple(self.failures)
        )

    def get_name(self, item: Operand) -> str:
        if isinstance(item, float):
            return f"0x{struct.pack('>d', item).hex()}"
        is_operand = isinstance(item, int | Register)
        if is_operand and (constant := self.analysis.get_constant(item)) is not None:
            return str(constant)
        if item not in self.names:
            self.names[item] = f"%v{len(self.names)}"
            if isinstance(item, Variable):
                self.allocations.append(f"{self.names[item]} = alloca {item.type}")
        return self.names[item]

    def get_failure_label(self, message: str) -> str:
        return f"%failure{self.failures.setdefault(message, len(self.failures) + 1)}"

    def get_region_index(self, region: Region) -> int:
        """The index of the region's type in the metadata. Its access tag follows."""
        if region.name not in self.region_indices:
            parent = (
                self.get_region_index(region.parent) if region.parent else ALIAS_ROOT
            )
            index = self.region_indices[region.name] = len(self.metadata)
            self.metadata.append(f'!{{!"{region.name}", !{parent}}}')
            self.metadata.append(f"!{{!{index}, !{index}, i64 0}}")
        return self.region_indices[region.name]

    def get_access_tags(self, region: Region) -> str:
        invariant = f", !invariant.load !{INVARIANT}" if region.is_constant else ""
        return f", !tbaa !{self.get_region_index(region) + 1}{invariant}"

    def get_loop_tag(self, header: Block) -> str:
        """LLVM's options for a loop. Most loops are short, so code is kept small."""
        if header not in self.loop_tags:
            index, unroll = len(self.metadata), f"!{NO_RUNTIME_UNROLLING}"
            if self.analysis.is_triangular(header):
                # `unroll.full` would print a warning wherever LLVM cannot obey it.
                count = max(1, self.analysis.get_trip_count(header) or 0)
                unroll = f'!{{!"llvm.loop.unroll.count", i32 {count}}}'
            options = f"{unroll}, !{NO_INTERLEAVING}, !{NO_MASKING}"
            self.metadata.append(f"distinct !{{!{index}, {options}}}")
            self.loop_tags[header] = f"!llvm.loop !{index}"
        return self.loop_tags[header]

    def print_vector_operation(
        self, each: Register, name: str, typed: list
    ) -> Iterator[str]:
        """Search a short array at once. The operands are address, length and value."""
        region, dtype, operation = each.detail
        length = self.analysis.get_constant(each.operands[1]) or 0
        search = VectorSearch(name, F64 if dtype.kind == "f" else I64, length)
        yield from search.print_loads(typed[0], self.get_access_tags(region))
        if operation == "nan":
            yield from search.print_mask("fcmp uno", "zeroinitializer")
        elif operation == "equal":
            yield from search.print_matches(typed[2])
        else:
            function = search.get_reduction(operation)
            self.declarations[function] = f"declare {function}({search.vector})"
            yield from search.print_extremum(operation)

    def print_instruction(self, each: Register) -> Iterator[str]:
        name, type, detail = self.get_name(each), each.type, each.detail
        values = [self.get_name(operand) for operand in each.operands]
        types = [get_machine_type(operand) for operand in each.operands]
        typed = [f"{t} {value}" for t, value in zip(types, values, strict=True)]
        if each.opcode in ("select", "branch", "require"):
            yield f"{name}.test = icmp ne {typed[0]}, 0"
        match each.opcode:
            case "argument":
                yield f"{name} = add i64 %control, 0"
            case "read":
                yield f"{name} = load {type}, ptr {self.get_name(detail)}"
            case "write":
                yield f"store {typed[0]}, ptr {self.get_name(detail)}"
            case "record":
                size = f"!dereferenceable !{{i64 {max(detail, 1)}}}"
                yield f"{name}.base = inttoptr {typed[0]} to ptr, {size}"
                yield f"{name} = add {typed[0]}, 0"
            case "load" | "store" | "load_element" | "store_element":
                base = f"{values[0]}.base"
                if not is_record(each.operands[0]):
                    base = f"{name}.base"
                    yield f"{base} = inttoptr {typed[0]} to ptr"
                yield f"{name}.address = getelementptr i8, ptr {base}, {typed[1]}"
                yield from self.print_access(each, name, typed[-1])
            case "lt" | "le" | "eq" | "ult":
                comparison = COMPARISONS[types[0]][each.opcode]
                yield f"{name}.bit = {comparison} {typed[0]}, {values[1]}"
                yield f"{name} = zext i1 {name}.bit to i64"
            case "sitofp" | "fptosi":
                yield f"{name} = {each.opcode} {typed[0]} to {type}"
            case "select":
                yield f"{name} = select i1 {name}.test, {typed[1]}, {typed[2]}"
            case "call":
                yield f"{name} = {self.print_call(each, detail, str(type), typed)}"
            case "checked":
                symbol, pair = f"llvm.{detail[0]}.with.overflow.i64", "{i64, i1}"
                yield f"{name}.pair = {self.print_call(each, symbol, pair, typed)}"
                yield f"{name} = extractvalue {pair} {name}.pair, 0"
                yield f"{name}.overflow = extractvalue {pair} {name}.pair, 1"
                yield f"{name}.test = xor i1 {name}.overflow, true"
                yield from self.print_check(name, detail[1])
            case "require":
                yield from self.print_check(name, detail)
            case "jump":
                yield f"br label {self.get_name(detail[0])}"
            case "repeat":
                target = self.get_name(detail[0])
                yield f"br label {target}, {self.get_loop_tag(detail[0])}"
            case "branch" if not values[0].startswith("%"):
                yield f"br label {self.get_name(detail[values[0] == '0'])}"
            case "branch":
                yes, no = map(self.get_name, detail)
                yield f"br i1 {name}.test, label {yes}, label {no}"
            case "barrier":
                yield 'fence syncscope("singlethread") seq_cst'
            case "vector":
                yield from self.print_vector_operation(each, name, typed)
            case "ctpop":
                yield f"{name} = {self.print_call(each, 'llvm.ctpop.i64', I64, typed)}"
            case "return":
                yield "ret i64 0"
            case opcode:
                prefix = "f" if type == F64 and opcode != "fdiv" else ""
                yield f"{name} = {prefix}{opcode} {typed[0]}, {values[1]}"

    def print_check(self, name: str, message: str) -> Iterator[str]:
        failure = self.get_failure_label(message)
        yield f"br i1 {name}.test, label {name}.ok, label {failure}, !prof !{LIKELY}"
        yield f"{name[1:]}.ok:"

    def print_call(self, each: Register, symbol: str, type: str, typed: list) -> str:
        name = f"llvm.{symbol}.f64" if symbol in INTRINSICS else symbol
        if "." in symbol and each.opcode == "call":
            self.symbols.add(symbol)
        if symbol.partition(".")[0] in UFUNC_MODULES:
            name = f"{symbol}.{type}"
            self.declarations[symbol] = f"@{symbol} = external global [2 x ptr]"
            self.declarations[name] = define_ufunc_caller(
                symbol, name, type, len(typed)
            )
        else:
            # Without `nobuiltin`, LLVM would turn pow(10, x) into exp10(x), and so on.
            attributes = "nobuiltin " * (not name.startswith("llvm."))
            attributes += "memory(none) speculatable" * is_pure(each)
            types = ", ".join(argument.split()[0] for argument in typed)
            self.declarations[name] = (
                f"declare {type} @{name}({types}) nounwind willreturn {attributes}"
            )
        if symbol == "log" and is_function_of_counts(each.operands[0]):
            name, typed = "memoized_log", [*typed, "i64 %control"]
            self.declarations[name] = MEMOIZED_LOG
        return f"call {type} @{name}({', '.join(typed)})"

    def print_access(self, each: Register, name: str, value: str) -> Iterator[str]:
        """A load or store, widening an array's element to 64 bits or narrowing it."""
        is_element = each.opcode.endswith("element")
        region, dtype = each.detail if is_element else (each.detail, np.dtype(int))
        # LLVM moves a load only if it can prove the alignment that the load claims.
        alignment = ", align 1" * is_record(each.operands[0])
        address = f"ptr {name}.address{alignment}{self.get_access_tags(region)}"
        is_narrow = dtype.itemsize < 8
        if each.type is None:
            if is_narrow:  # only booleans are stored
                yield f"{name}.byte = trunc {value} to i8"
            yield f"store {f'i8 {name}.byte' if is_narrow else value}, {address}"
        elif is_narrow:
            stored = "float" if dtype.kind == "f" else f"i{8 * dtype.itemsize}"
            widen = {"f": "fpext", "i": "sext"}.get(dtype.kind, "zext")
            yield f"{name}.narrow = load {stored}, {address}"
            yield f"{name} = {widen} {stored} {name}.narrow to {each.type}"
        else:
            yield f"{name} = load {each.type}, {address}"
