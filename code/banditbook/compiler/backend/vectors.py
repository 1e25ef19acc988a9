"""LLVM assembly that searches a short array with vector instructions.

LLVM splits a vector of odd length badly. So the array is read in groups of
`LANE_COUNT`, and the last group is filled by repeating its elements.
"""

from collections.abc import Iterator

from banditbook.compiler.ir import F64

LANE_COUNT = 4


class VectorSearch:
    """Prints the instructions that compute `name`, from an array of `length`."""

    def __init__(self, name: str, element: str, length: int) -> None:
        self.name, self.element, self.length = name, element, length
        self.vector = f"<{LANE_COUNT} x {element}>"
        self.groups = {i: f"{name}.{i}" for i in range(0, length, LANE_COUNT)}

    def print_loads(self, address: str, tags: str) -> Iterator[str]:
        base = f"{self.name}.base"
        yield f"{base} = inttoptr {address} to ptr"
        for start, group in self.groups.items():
            count = min(LANE_COUNT, self.length - start)
            loaded = f"<{count} x {self.element}>"
            lanes = ", ".join(f"i32 {i % count}" for i in range(LANE_COUNT))
            yield f"{group}.address = getelementptr i64, ptr {base}, i64 {start}"
            yield f"{group}.read = load {loaded}, ptr {group}.address, align 8{tags}"
            sources = f"{loaded} {group}.read, {loaded} poison"
            yield f"{group} = shufflevector {sources}, <{LANE_COUNT} x i32> <{lanes}>"

    def get_reduction(self, operation: str) -> str:
        """The type and name of LLVM's function for the "max" or "min" of a group."""
        kind, suffix = ("f", "f64") if self.element == F64 else ("s", "i64")
        name = f"llvm.vector.reduce.{kind}{operation}.v{LANE_COUNT}{suffix}"
        return f"{self.element} @{name}"

    def print_extremum(self, operation: str) -> Iterator[str]:
        """The "max" or "min", which is arbitrary if an element is NaN."""
        name, vector, is_float = self.name, self.vector, self.element == F64
        comparison = "fcmp o" if is_float else "icmp s"
        comparison += "gt" if operation == "max" else "lt"
        best, *others = self.groups.values()
        for group in others:
            yield f"{group}.wins = {comparison} {vector} {group}, {best}"
            choices = f"{vector} {group}, {vector} {best}"
            yield f"{group}.best = select <{LANE_COUNT} x i1> {group}.wins, {choices}"
            best = f"{group}.best"
        function = self.get_reduction(operation)
        yield f"{name}.raw = call {'nnan ' * is_float}{function}({vector} {best})"
        yield f"{name} = freeze {self.element} {name}.raw"

    def print_matches(self, value: str) -> Iterator[str]:
        """A bit for each element that equals `value`, a typed operand."""
        name, vector = self.name, self.vector
        yield f"{name}.first = insertelement {vector} poison, {value}, i64 0"
        sources = f"{vector} {name}.first, {vector} poison"
        lanes = f"<{LANE_COUNT} x i32> zeroinitializer"
        yield f"{name}.copies = shufflevector {sources}, {lanes}"
        comparison = "fcmp oeq" if self.element == F64 else "icmp eq"
        yield from self.print_mask(comparison, f"{name}.copies")

    def print_mask(self, comparison: str, other: str) -> Iterator[str]:
        """A bit for each element, from its comparison with the vector `other`."""
        mask, bits = "0", f"i{LANE_COUNT}"
        for start, group in self.groups.items():
            yield f"{group}.test = {comparison} {self.vector} {group}, {other}"
            yield f"{group}.bits = bitcast <{LANE_COUNT} x i1> {group}.test to {bits}"
            yield f"{group}.word = zext {bits} {group}.bits to i64"
            yield f"{group}.shifted = shl i64 {group}.word, {start}"
            yield f"{group}.mask = or i64 {mask}, {group}.shifted"
            mask = f"{group}.mask"
        yield f"{self.name} = and i64 {mask}, {2**self.length - 1}"
