"""Imports point one way, and `import bandits` stays light."""

import ast
import graphlib
import subprocess
import sys
from functools import cache
from pathlib import Path

import banditbook

PACKAGE = Path(banditbook.__file__).parent
LAYERS = [
    {"validation"},
    {"environments"},
    {"agents"},
    {"theory", "compiler", "inference", "plotting"},
    {"simulation"},
    {"grading", "widgets"},
    {"cli"},
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}


@cache
def list_imports():
    """Each (importing file, its layer, imported module), inside functions too."""
    imports = []
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imports += [(path, layer, prefix + name.name) for name in node.names]
    return imports


def test_imports_point_down():
    upward = [
        (path.name, module)
        for path, layer, module in list_imports()
        if module.startswith("banditbook.")
        and (target := module.split(".")[1]) != layer
        and HEIGHT[target] >= HEIGHT[layer]
    ]
    assert upward == []


def test_modules_form_no_import_cycle():
    modules = {
        path: ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for path in PACKAGE.rglob("*.py")
    }
    graph = {name: set() for name in modules.values()}
    for path, _, imported in list_imports():
        graph[modules[path]] |= graph.keys() & {imported, imported.rpartition(".")[0]}
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError


def test_agents_and_environments_need_only_numpy():
    used = {
        module.split(".")[0]
        for _, layer, module in list_imports()
        if HEIGHT[layer] <= HEIGHT["agents"]
    }
    assert used - sys.stdlib_module_names == {"numpy", "banditbook"}


def test_only_the_backend_imports_numba():
    directories = {
        path.parent.relative_to(PACKAGE).as_posix()
        for path, _, module in list_imports()
        if module.startswith(("numba", "llvmlite"))
    }
    assert directories == {"compiler/backend"}


def test_importing_bandits_loads_only_numpy():
    script = (
        "import sys; before = set(sys.modules); import bandits; "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    libraries = {name for name in loaded if not name.startswith(("_", "cython"))}
    assert libraries - sys.stdlib_module_names == {"bandits", "banditbook", "numpy"}
