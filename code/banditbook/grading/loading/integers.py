"""Keep an answer's products from wrapping around where NumPy's integer has 32 bits.

That size is compiled into NumPy for WebAssembly. Replacing it by `int64` throughout
would break `np.bincount` and `np.repeat`, which refuse wider indices there.
"""

import ast
import operator
from typing import Any

import numpy as np

HAS_NARROW_INTEGERS = np.dtype(int).itemsize < 8
MAX_NARROW_SUM = 2**30
FUNCTION_NAME = "__apply_widened__"
OPERATORS = {
    "Mult": operator.mul,
    "Pow": operator.pow,
    "MatMult": operator.matmul,
    "LShift": operator.lshift,
}


def widen_products(node: ast.stmt, namespace: dict[str, Any]) -> ast.stmt:
    """Rewrite `node` so that, when run in `namespace`, it does OPERATORS in 64 bits."""
    namespace[FUNCTION_NAME] = _apply_widened
    return ast.fix_missing_locations(_ProductRewriter().visit(node))


class _ProductRewriter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if (name := type(node.op).__name__) not in OPERATORS:
            return node
        arguments = [ast.Constant(name), node.left, node.right]
        call = ast.Call(ast.Name(FUNCTION_NAME, ast.Load()), arguments, [])
        return ast.copy_location(call, node)


def _apply_widened(operator_name: str, left: Any, right: Any) -> Any:
    apply_operator = OPERATORS[operator_name]
    if type(left) is float or type(right) is float:  # the usual case, first
        return apply_operator(left, right)
    wide_left, wide_right = _widen_value(left), _widen_value(right)
    result = apply_operator(wide_left, wide_right)
    is_widened = wide_left is not left or wide_right is not right
    if is_widened and isinstance(result, np.ndarray) and result.dtype == np.int64:
        # An array that is safe to sum returns to 32 bits, to serve as indices.
        is_small = np.abs(result).sum(dtype=float) <= MAX_NARROW_SUM
        return result.astype(np.int32) if is_small else result
    return result


def _widen_value(value: Any) -> Any:
    is_narrow = isinstance(value, np.ndarray | np.integer) and value.dtype == np.int32
    return value.astype(np.int64) if is_narrow else value
