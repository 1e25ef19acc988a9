"""Put "Edit and run" under each listing of an agent, from the kernel's records.

_extensions/book/experiment_recorder.py describes the records.
"""

import hashlib
import html
import importlib
import json
import re
from pathlib import Path
from typing import Any

import bandits
from banditbook.plotting.palette import choose_line_styles
from tools import BUILD_DIRECTORY, BuildError, read_text, write_if_changed
from tools.cells import Cell
from tools.editor import EDITOR_DIRECTORY, SCRIPT_TAG
from tools.pages import Page

Record = dict[str, Any]

METADATA_KEY = "bandit-book"
RECORD_DIRECTORY = BUILD_DIRECTORY / "records"
NUMBER = re.compile(r"\d+(\.\d+)?")
HEADING = re.compile(r"^#{2,3} .*\{#(sec-[\w-]+)", re.MULTILINE)


def insert_experiments(site_directory: Path, pages: list[Page]) -> None:
    """Add the buttons to the rendered `pages`, and write the data that each loads."""
    for page in pages:
        if records := read_records(page):
            insert_page_experiments(site_directory, page.url, page.cells, records)


def read_records(page: Page) -> list[Record]:
    """The records of `page`: in its outputs or, if Quarto executed it, in a file."""
    path = RECORD_DIRECTORY / f"{Path(page.file).stem}.json"
    if path.exists() and not any(cell.outputs for cell in page.cells):
        return list(json.loads(read_text(path)))
    return list_records(page.cells)


def list_records(cells: list[Cell]) -> list[Record]:
    """The records in the outputs of `cells`, in the order in which they were made."""
    return [
        record
        for cell in cells
        for output in cell.outputs
        for record in output.get("metadata", {}).get(METADATA_KEY, [])
    ]


def insert_page_experiments(
    site_directory: Path, url: str, cells: list[Cell], records: list[Record]
) -> None:
    path = site_directory / url
    if not path.exists():  # Quarto failed, which the build reports
        return
    text = read_text(path)
    for index, listing in enumerate(records):
        if listing["kind"] != "listing":
            continue
        digest = hashlib.sha1(listing["text"].encode()).hexdigest()
        name = f"{path.stem}/{'+'.join(listing['class_names'])}"
        try:
            experiment = select_experiment(listing, records[index:])
        except BuildError as reason:
            print(f'no "Edit and run" for {name}: {reason}', flush=True)
            continue
        data = describe_experiment(listing, experiment)
        data_file = f"experiments/{path.stem}-{digest[:8]}.json"
        write_if_changed(
            site_directory / EDITOR_DIRECTORY / data_file,
            json.dumps(data, separators=(",", ":")),
        )
        attributes = {
            "data-listing": name,
            "data-experiment": data_file,
            "data-section": _find_section(cells, experiment["cell"]),
        }
        markup = _format_editor(listing, attributes)
        text = text.replace(f"<!-- listing {digest} -->", markup)
    write_if_changed(path, text)


def select_experiment(listing: Record, records: list[Record]) -> Record:
    """The first experiment that best shows the listed classes beside their rivals."""

    def get_sort_key(experiment: Record) -> tuple:
        agents = _list_editable_agents(listing, experiment)
        return (
            -_count_listed_classes(listing, agents[0]),
            not any(_is_listed_class(listing, agent) for agent in agents),
            experiment["is_truncated"],
            experiment["runs"] < 2,
            len(experiment["agents"]) < 2,
        )

    experiments = [record for record in records if record["kind"] == "experiment"]
    if usable := [e for e in experiments if _list_editable_agents(listing, e)]:
        return min(usable, key=get_sort_key)
    reasons = (
        agent["unavailable_reason"]
        for experiment in experiments
        for agent in experiment["agents"]
        if _count_listed_classes(listing, agent)
    )
    raise BuildError(next(reasons, "no later call of simulate on its page uses it"))


def describe_experiment(listing: Record, experiment: Record) -> Record:
    """What the browser needs to play the listed classes and draw the book's curves."""
    editable = _list_editable_agents(listing, experiment)
    styles = choose_line_styles([a["class_names"] for a in experiment["agents"]])
    agents = [
        {
            "name": _format_agent_name(agent, experiment),
            "colour": "#" + bytes(round(255 * c) for c in style["color"]).hex(),
            "mean": agent["mean"],
            "standard_error": agent["standard_error"],
            "setup": agent["setup"] if agent in editable else None,
        }
        for agent, style in zip(experiment["agents"], styles, strict=True)
    ]
    # A subclass may override the very method that the reader edits.
    candidates = [a for a in editable if _is_listed_class(listing, a)] or editable
    if experiment["quantity"] == "regret":
        best = min(candidates, key=lambda agent: agent["mean"][-1])
    else:
        best = max(candidates, key=lambda agent: sum(agent["mean"]))
    fields = ("quantity", "steps", "is_truncated", "runs", "seed", "rounds")
    return {field: experiment[field] for field in fields} | {
        "definitions": listing["definitions"],
        "agents": agents,
        "default_index": experiment["agents"].index(best),
    }


def _format_agent_name(agent: Record, experiment: Record) -> str:
    """The chapter's name, unless that names a problem or is a parameter's value."""
    if len(experiment["agents"]) == 1:
        return str(agent["class_names"][0])
    if NUMBER.fullmatch(agent["name"]):
        return f"{agent['class_names'][0]} ({float(agent['name']):,.5g})"
    return str(agent["name"])


def _list_editable_agents(listing: Record, experiment: Record) -> list[Record]:
    """The agents that the browser can build and that use most of the listed classes."""
    agents = [agent for agent in experiment["agents"] if "setup" in agent]
    counts = [_count_listed_classes(listing, agent) for agent in agents]
    required_count = max([1, *counts])
    return [
        a for a, count in zip(agents, counts, strict=True) if count == required_count
    ]


def _is_listed_class(listing: Record, agent: Record) -> bool:
    return agent["class_names"][0] in listing["class_names"]


def _count_listed_classes(listing: Record, agent: Record) -> int:
    return len(set(listing["class_names"]) & set(agent["class_names"]))


def _find_section(cells: list[Cell], cell_source: str) -> str:
    """The label of the section that holds the cell, or "" if it has none."""
    label = ""
    for cell in cells:
        if not cell.is_code:
            label = [label, *HEADING.findall(cell.text)][-1]
        elif cell.text == cell_source:
            return label
    return ""


def _format_editor(listing: Record, attributes: dict[str, str]) -> str:
    definitions = [
        getattr(importlib.import_module(module_name), name)
        for name, module_name in listing["definitions"].items()
    ]
    # Functions come first, then each base class before its subclasses.
    definitions.sort(key=lambda definition: len(getattr(definition, "__mro__", ())))
    attributes = attributes | {"data-code": bandits.source(*definitions).text + "\n"}
    formatted = " ".join(f'{k}="{html.escape(v)}"' for k, v in attributes.items())
    return f"<div {formatted}></div>\n{SCRIPT_TAG}"
