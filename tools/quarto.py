"""Run Quarto on a staged project, rendering only the inputs that have changed."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from tools import ANSI_COLOUR, GENERATED_DIRECTORY, ROOT, read_text, write_if_changed
from tools.cache import compute_digest

# The contents of files, by their paths from a project's directory.
Files = dict[str, str]

WARNING = re.compile(r"(?im)^.*?\bwarn(?:ing)?\b.*(?:\n[ \t]+\S.*)*")
# The other formats join the site later, and all links are checked then.
LATER_LINK = re.compile(r"target: (notebooks/|slides/|\S+\.pdf)")
# Larger generations make garbage collections rarer, in Pandoc and in Quarto itself.
# V8 accepts them only once Quarto's limit on the whole heap is reset.
HEAP_SETTINGS = {
    "GHCRTS": "-A32m -O256m",
    "QUARTO_DENO_V8_OPTIONS": "--max-heap-size=0,--initial-old-space-size=1024,"
    "--min-semi-space-size=128,--max-semi-space-size=128",
}
SHARED_DIRECTORIES = (
    ROOT / "_extensions",
    ROOT / "assets",
    GENERATED_DIRECTORY / "fonts",
)


@cache
def find_quarto_directories() -> tuple[Path, Path]:
    """The directories of Quarto's programs and of its resources."""
    paths = subprocess.check_output(["quarto", "--paths"], text=True).splitlines()
    return Path(paths[0]), Path(paths[1])


def find_quarto_program(name: str) -> str:
    """Quarto's own `pandoc` or `typst`. `quarto NAME` takes longer to start."""
    bundled = find_quarto_directories()[0].glob(f"tools/**/{name}*")
    fallback = next(filter(Path.is_file, bundled), name)
    return os.environ.get(f"QUARTO_{name.upper()}") or str(fallback)


def read_shared_files() -> dict[str, bytes]:
    """The filters, styles and fonts, by their paths from the book's root."""
    return {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for directory in SHARED_DIRECTORIES
        for path in sorted(directory.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


class StagedProject:
    """A copy of a Quarto project under _build/, which remembers what it has rendered.

    `inputs` maps each file to render to all the files that only its render reads,
    itself included. `shared` holds what every render reads besides `config` and the
    `SHARED_DIRECTORIES`. The project is in `subdirectory` of the copy's `root`.
    """

    def __init__(
        self,
        root: Path,
        config: dict[str, Any],
        inputs: dict[str, Files],
        shared: Files,
        subdirectory: str = ".",
    ) -> None:
        self.root, self.directory = root, root / subdirectory
        self.config, self.inputs, self.shared = config, inputs, shared
        self.output_directory = self.directory / config["project"].get("output-dir", "")
        self.state_path = root / "rendered.json"

    def render(self) -> list[str]:
        """Bring the outputs up to date, and return Quarto's warnings and errors."""
        shared_files = read_shared_files()
        version = read_text(find_quarto_directories()[1] / "version")
        shared_digest = compute_digest(
            (version, self.config, self.shared, shared_files, list(self.inputs))
        )
        digests = {
            file: compute_digest((shared_digest, files))
            for file, files in self.inputs.items()
        }
        state = (
            json.loads(read_text(self.state_path)) if self.state_path.exists() else {}
        )
        current = {f: digest for f, digest in digests.items() if state.get(f) == digest}
        changed = [file for file in digests if file not in current]
        if not changed:
            return []
        if self.should_render_all(changed):
            shutil.rmtree(self.root, ignore_errors=True)
            current, changed = {}, list(digests)
        else:
            self.remove_outputs(changed)
        write_if_changed(self.state_path, json.dumps(current))
        for file, content in shared_files.items():
            write_if_changed(self.root / file, content)
        for files in [self.shared, *(self.inputs[file] for file in changed)]:
            for file, text in files.items():
                write_if_changed(self.directory / file, text)
        errors = self.render_files(changed)
        if not errors:
            write_if_changed(self.state_path, json.dumps(digests))
        return errors

    def should_render_all(self, changed: list[str]) -> bool:
        return len(changed) == len(self.inputs)

    def remove_outputs(self, files: list[str]) -> None:
        """Delete what Quarto wrote for `files`, since it might leave some of it."""
        for file in map(Path, files):
            for directory in (self.directory, self.output_directory):
                figures = directory / file.with_name(f"{file.stem}_files")
                shutil.rmtree(figures, ignore_errors=True)
            for path in (self.output_directory / file.parent).glob(f"{file.stem}.*"):
                path.unlink()

    def render_files(self, files: list[str]) -> list[str]:
        project = self.config["project"] | {"render": files}
        return self.run_quarto(self.config | {"project": project})

    def run_quarto(self, config: dict[str, Any], *arguments: str) -> list[str]:
        config_text = yaml.safe_dump(config, sort_keys=False)
        write_if_changed(self.directory / "_quarto.yml", config_text)
        quarto = subprocess.run(
            ["quarto", "render", *arguments],
            cwd=self.directory,
            env=_make_environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        log = ANSI_COLOUR.sub("", quarto.stdout)
        errors = [e for e in WARNING.findall(log) if not LATER_LINK.search(e)]
        if quarto.returncode:
            reason = log[max(0, log.find("ERROR")) :]
            errors.append(f"Quarto failed in {self.directory}:\n{reason}")
        return errors


def _make_environment() -> dict[str, str]:
    # Under `quarto render` these would point at the book's own project.
    environment = {k: v for k, v in os.environ.items() if "QUARTO_PROJECT" not in k}
    # conda-forge's Quarto is given a wrong path to its native HTML parser, and so
    # falls back on a slower one.
    if "DENO_DOM_PLUGIN" in environment:
        environment["QUARTO_DENO_DOM"] = environment["DENO_DOM_PLUGIN"]
    return HEAP_SETTINGS | environment
