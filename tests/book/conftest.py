import shutil
from pathlib import Path

import pytest
import yaml

from tools import (
    BUILD_DIRECTORY,
    GENERATED_DIRECTORY,
    ROOT,
    read_text,
    write_if_changed,
)
from tools.pages import read_pages
from tools.pre_render import prepare_project

SAMPLE_DIRECTORY = Path(__file__).parent / "_sample"


@pytest.fixture(scope="session", autouse=True)
def prepared_project():
    if not GENERATED_DIRECTORY.exists():
        prepare_project(read_pages())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A scratch copy of the project, whose book is the small one in _sample/."""
    directory = tmp_path_factory.mktemp("project")
    for name in ("_extensions", "assets", "code", "tools"):
        shutil.copytree(ROOT / name, directory / name)
    for path in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy2(path, directory)
    shutil.copytree(SAMPLE_DIRECTORY, directory, dirs_exist_ok=True)
    shutil.copy(ROOT / "slides/_quarto.yml", directory / "slides")
    (directory / "node_modules").symlink_to(ROOT / "node_modules")
    if (BUILD_DIRECTORY / "wheels").exists():
        shutil.copytree(BUILD_DIRECTORY / "wheels", directory / "_build/wheels")
    config = yaml.safe_load(read_text(ROOT / "_quarto.yml"))
    part = {"part": "Chance", "chapters": ["chapters/01-coins.qmd"]}
    config["book"]["chapters"] = ["index.qmd", part]
    config["book"]["appendices"] = ["chapters/answers.qmd", "chapters/notation.qmd"]
    write_if_changed(directory / "_quarto.yml", yaml.safe_dump(config))
    return directory


@pytest.fixture
def check_sample_page():
    """Asserts what every way of rendering the sample chapter must give."""

    def check_page(site):
        page = read_text(site / "chapters/01-coins.html")
        for expected in ("ShownError", "(b) Falling", "Nudge", "'Giveaway'", ">0.5<"):
            assert expected in page
        for hidden in ("NeverRun", "SilencedWarning", "HiddenOutput", "Pinned", "cdn."):
            assert hidden not in page
        assert (site / "assets/editor/editor.js").exists()

    return check_page
