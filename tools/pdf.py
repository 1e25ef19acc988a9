"""Convert each page to Typst by itself, then join the pages and compile the PDF."""

import json
import os
import posixpath
import re
import shutil
import subprocess
from pathlib import Path

import yaml

from tools import BUILD_DIRECTORY, read_text, write_if_changed
from tools.cache import compute_digest
from tools.page_inputs import BookData, format_page_inputs, read_bibliography
from tools.pages import Page, read_config
from tools.quarto import StagedProject, find_quarto_directories, find_quarto_program

STAGING_DIRECTORY = BUILD_DIRECTORY / "typst"
# typst-page.typ and generated.lua divide a converted page with these comments.
SEGMENT_START = re.compile(r"^// segment: (\w+)$", re.MULTILINE)
HINTS_AND_SOLUTIONS = "// hints and solutions\n"
PLACEHOLDER = "\ue000"
APPENDICES_OPENING = """\
#show: appendices.with("Appendices")
#heading(level: 1, numbering: none)[Appendices]
"""


def render_pdf(site_directory: Path, pages: list[Page], book: BookData) -> list[str]:
    """Write the PDF to `site_directory`, and return the warnings and errors."""
    config = read_config()
    outline = config.pop("book")
    options = config["format"]["typst"]
    del options["template-partials"]
    options |= {"output-ext": "typ", "template": "_extensions/book/typst-page.typ"}
    config["format"] = {"typst": options}
    config["project"] = {"type": "default"}
    # Without a title, Quarto would take a page's first heading for one.
    titles = yaml.safe_dump(
        {key: outline.get(key, "") for key in ("title", "subtitle")}
    )
    inputs = format_page_inputs(pages, book, front_matter=titles)
    project = StagedProject(STAGING_DIRECTORY, config, inputs, read_bibliography())
    errors = project.render()

    # After a mere warning the pages exist, and Typst may have more errors to report.
    if not errors or all(_get_converted_path(page).exists() for page in pages):
        pdf_path = STAGING_DIRECTORY / f"{outline['output-file']}.pdf"
        labels = json.dumps(book["labels"])
        write_if_changed(STAGING_DIRECTORY / "labels.json", labels)
        source = _join_pages(pages) + '#check-numbers(json("labels.json"))\n'
        if PLACEHOLDER in source:
            errors.append(f"hidden-text.lua left a placeholder, {PLACEHOLDER!r}")
        # The figures are files of their own, which change only with `inputs`.
        digest = compute_digest((source, labels, inputs))
        errors += _compile_if_changed(source, pdf_path, options["font-paths"], digest)
        if pdf_path.exists():
            site_directory.mkdir(exist_ok=True)
            shutil.copy(pdf_path, site_directory)
    return [f"typst: {error}" for error in errors]


def _get_converted_path(page: Page) -> Path:
    return (STAGING_DIRECTORY / page.file).with_suffix(".typ")


def _read_segments(page: Page) -> dict[str, str]:
    """The preamble, body, hints and solutions of a converted page."""
    _, *parts = SEGMENT_START.split(read_text(_get_converted_path(page)))
    segments = dict(zip(parts[::2], parts[1::2], strict=True))
    # Typst would look for a figure beside the joined file, and not beside its page.
    directory = posixpath.join("/", posixpath.dirname(page.file), "")
    prefix = f'#let image(path, ..options) = std.image("{directory}" + path, ..options)'
    return {name: prefix + text for name, text in segments.items()}


def _join_pages(pages: list[Page]) -> str:
    """What Quarto writes for a whole book: parts, chapters and appendices."""
    outline = read_config()["book"]
    parts = [entry for entry in outline["chapters"] if isinstance(entry, dict)]
    openings = {part["chapters"][0]: f"#part[{part['part']}]\n" for part in parts}
    openings[outline["appendices"][0]] = APPENDICES_OPENING
    segments = {page.file: _read_segments(page) for page in pages}
    source = segments[pages[0].file]["preamble"] + "".join(
        openings.get(file, "") + segments[file]["body"] for file in segments
    )
    moved = "".join(
        segments[file].get(name, "")
        for name in ("hints", "solutions")
        for file in segments
    )
    return source.replace(HINTS_AND_SOLUTIONS, moved)


def _compile_if_changed(
    source: str, pdf_path: Path, font_directory: str, digest: str
) -> list[str]:
    """Compile `source`, unless the last clean compilation had the same `digest`."""
    digest_path, source_path = map(pdf_path.with_suffix, (".digest", ".typ"))
    if digest_path.exists() and read_text(digest_path) == digest:
        return []
    digest_path.unlink(missing_ok=True)
    pdf_path.unlink(missing_ok=True)
    write_if_changed(source_path, source)
    resources = find_quarto_directories()[1] / "formats/typst"
    typst = subprocess.run(
        [find_quarto_program("typst"), "compile", source_path.name]
        + [f"--font-path={path}" for path in (resources / "fonts", font_directory)]
        + [f"--package-cache-path={resources / 'packages'}"],
        cwd=STAGING_DIRECTORY,
        # Typst allocates over a gigabyte, which on Linux is faster in huge pages.
        env={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"} | dict(os.environ),
        capture_output=True,
        encoding="utf-8",
    )
    if typst.returncode or typst.stderr:
        return [typst.stderr or f"Typst exited with status {typst.returncode}"]
    write_if_changed(digest_path, digest)
    return []
