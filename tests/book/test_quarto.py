"""Which inputs a staged project renders. A copy of each input stands for its output."""

import pytest

from tools import quarto, read_text, write_if_changed

CONFIG = {"project": {"output-dir": "_output"}}


class CopyingProject(quarto.StagedProject):
    rendered_files = ()

    def render_files(self, files):
        self.rendered_files = files
        texts = {file: read_text(self.directory / file) for file in files}
        for file, text in texts.items():
            write_if_changed(self.output_directory / file, text)
        return [file for file, text in texts.items() if text == "wrong"]


@pytest.fixture
def render(tmp_path, monkeypatch):
    """Renders pages given as keywords, and returns the names of those it rendered."""
    monkeypatch.setattr(quarto, "ROOT", tmp_path)
    monkeypatch.setattr(quarto, "SHARED_DIRECTORIES", [tmp_path / "assets"])
    write_if_changed(tmp_path / "assets/style.css", "old")

    def render_texts(**texts):
        inputs = {f"{name}.md": {f"{name}.md": text} for name, text in texts.items()}
        project = CopyingProject(tmp_path / "staged", CONFIG, inputs, {})
        project.render()
        return [file.removesuffix(".md") for file in project.rendered_files]

    assert render_texts(a="1", b="1") == ["a", "b"]
    return render_texts


def test_render_skips_unchanged_inputs(render):
    assert render(a="1", b="1") == []
    assert render(a="1", b="2") == ["b"]


def test_render_repeats_only_an_input_that_had_errors(render):
    assert render(a="1", b="wrong") == ["b"]
    assert render(a="1", b="wrong") == ["b"]
    assert render(a="1", b="1") == ["b"]


def test_render_drops_the_files_of_a_renamed_input(render, tmp_path):
    render(a="1", c="1")
    assert not list(tmp_path.rglob("b.md"))
    assert (tmp_path / "staged/_output/c.md").exists()


def test_render_starts_again_after_a_shared_file_changes_or_is_renamed(
    render, tmp_path
):
    write_if_changed(tmp_path / "assets/style.css", "new")
    assert render(a="1", b="1") == ["a", "b"]
    (tmp_path / "assets/style.css").rename(tmp_path / "assets/theme.css")
    assert render(a="1", b="1") == ["a", "b"]
    assert not list(tmp_path.rglob("style.css"))
