"""The library reference, from the signatures and docstrings that Griffe parses."""

import logging
from functools import cache
from typing import Any

import griffe

import bandits
from tools import ROOT

SECTION_TITLES = {
    "environments": "Bandits",
    "agents": "Agents",
    "simulation": "Simulation",
    "theory": "Bounds and exact solutions",
    "inference": "Logs and experiments",
    "plotting": "Figures, games and exercises",
    "widgets": "Figures, games and exercises",
    "grading": "Figures, games and exercises",
}
FIRST_NAMES = ("Bandit", "Agent", "simulate")


@cache
def load_public_objects() -> dict[str, Any]:
    """Griffe's object for each public name, in the order of the reference."""
    logging.getLogger("griffe").setLevel(logging.ERROR)
    package = griffe.load(
        "banditbook", search_paths=[ROOT / "code"], docstring_parser="numpy"
    )
    names = sorted(bandits.__all__, key=lambda n: (n not in FIRST_NAMES, n.lower()))
    modules = {name: getattr(bandits, name).__module__ for name in names}
    return {
        name: package[f"{modules[name].partition('.')[2]}.{name}"] for name in names
    }


def format_reference() -> str:
    sections: dict[str, list[Any]] = {title: [] for title in SECTION_TITLES.values()}
    for item in load_public_objects().values():
        sections[SECTION_TITLES[item.path.split(".")[1]]].append(item)
    parts = ["## Index of names {.unnumbered}"]
    for title, items in sections.items():
        links = ", ".join(_format_link(item.name) for item in items)
        parts.append(f"::: {{.entry}}\n**{title}.** {links}\n:::")
    for title, items in sections.items():
        parts += [f"## {title} {{.unnumbered}}", *map(_format_entry, items)]
    return "\n\n".join(parts)


def list_public_members(item: Any) -> list[Any]:
    """A class's documented methods and properties, with those of its private bases."""
    members: dict[str, Any] = {}
    for owner in [item, *item.mro()] if item.is_class else []:
        if owner is not item and owner.name in bandits.__all__:
            break
        for name, member in owner.members.items():
            is_method = member.is_function or "property" in member.labels
            if is_method and member.docstring and not name.startswith("_"):
                members.setdefault(name, member)
    return list(members.values())


def list_parameters(item: Any) -> list[Any]:
    """The parameters that a caller passes. A dataclass is only ever returned."""
    if item.is_attribute or "dataclass" in item.labels:
        return []
    return [p for p in item.parameters if p.name not in ("self", "cls")]


def _format_link(name: str) -> str:
    return f"[`{name}`](#bandits-{name})"


def _format_entry(item: Any) -> str:
    signature = _format_signature(item, item.name)
    parents = item.mro() if item.is_class else []
    if public := [parent.name for parent in parents if parent.name in bandits.__all__]:
        signature += f" [extends {_format_link(public[0])}]{{.about}}"
    parts = [f"::: {{.signature}}\n{signature}\n:::", _format_docstring(item)]
    for member in list_public_members(item):
        parts.append(
            f"::: {{.member #bandits-{item.name}-{member.name}}}\n::: {{.signature}}\n"
            f"{_format_signature(member, f'.{member.name}')}\n:::\n\n"
            f"{_format_docstring(member)}\n:::"
        )
    return f"::: {{.entry #bandits-{item.name}}}\n" + "\n\n".join(parts) + "\n:::"


def _format_signature(item: Any, name: str) -> str:
    """The call as one would type it. The parameters' types are listed below it."""
    words: list[str] = []
    kinds = griffe.ParameterKind
    for parameter in list_parameters(item):
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(parameter.kind)
        is_starred = any(word.startswith("*") for word in words)
        if parameter.kind == kinds.keyword_only and not is_starred:
            words.append("*")
        has_default = parameter.default is not None and not stars
        default = f"={parameter.default}" if has_default else ""
        words.append(f"{stars or ''}{parameter.name}{default}")
    suffix = f"({', '.join(words)})" if words or item.is_function else ""
    if item.is_function and str(item.returns) != "None":
        suffix += f" → {item.returns}"
    elif item.is_attribute and item.annotation:
        suffix = f": {item.annotation}"
    return f"[`{name}`]{{.name}}" + (f"`{suffix}`" if suffix else "")


def _format_docstring(item: Any) -> str:
    parts = []
    for section in item.docstring.parsed if item.docstring else []:
        kind = section.kind.value
        if kind == "text":
            parts.append(section.value)
        elif kind == "admonition":
            parts.append(f"[{section.title}]{{.about}} {section.value.description}")
        elif kind == "examples":
            examples = [
                f"```pycon\n{text}\n```" if part.value == "examples" else text
                for part, text in section.value
            ]
            parts += ["::: {.examples}\n[Examples]{.about}", *examples, ":::"]
        elif kind == "returns" and not section.value[0].description.strip():
            # Griffe reads each line of a description with no type as a type.
            text = " ".join(str(field.annotation) for field in section.value)
            parts.append(f"[Returns]{{.about}}\n\n- {text}")
        else:
            parts.append(f"[{kind.capitalize()}]{{.about}}")
            parts.append("\n".join(_format_field(f, item) for f in section.value))
    return "\n\n".join(parts)


def _format_field(field: Any, item: Any) -> str:
    """One parameter, attribute, returned value or exception, as an item of a list."""
    name, annotation = getattr(field, "name", ""), field.annotation
    if annotation is None and item.is_class and name in item.all_members:
        annotation = getattr(item.all_members[name], "annotation", None)
    words = [f"**`{name}`**"] if name else []
    if annotation is not None:
        words.append(f"(`{annotation}`)" if name else f"`{annotation}`")
    return f"- {' '.join(words)}: " + field.description.replace("\n", "\n  ")
