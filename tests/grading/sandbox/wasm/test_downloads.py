"""Obtaining the runtime. No test here reaches a registry."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from banditbook.grading.sandbox.wasm import downloads
from tools import ROOT, editor


@pytest.fixture
def local_index(monkeypatch, tmp_path):
    """Restrict pip to a directory, which is empty at first."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    return tmp_path / "index"


@pytest.mark.slow
def test_install_runtime_explains_failed_download(local_index, tmp_path):
    with pytest.raises(ValueError, match="Could not download deno==.*the network"):
        downloads.install_runtime(tmp_path / "runtime")


@pytest.mark.slow
def test_install_runtime_discards_wheel_with_wrong_digest(local_index, tmp_path):
    name = f"deno-{downloads.DENO_VERSION}"
    with zipfile.ZipFile(local_index / f"{name}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.data/scripts/{downloads.DENO_FILE}", "")
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0")
        wheel.writestr(
            f"{name}.dist-info/METADATA",
            f"Metadata-Version: 2.1\nName: deno\nVersion: {downloads.DENO_VERSION}",
        )
    with pytest.raises(ValueError, match="expected SHA-256"):
        downloads.install_runtime(tmp_path / "runtime")
    assert list((tmp_path / "runtime").iterdir()) == []


def test_versions_match_those_of_the_site():
    dependencies = json.loads((ROOT / "package.json").read_text())["dependencies"]
    assert dependencies["pyodide"] == downloads.PYODIDE_VERSION
    assert editor.NUMPY_VERSION == downloads.NUMPY_VERSION


def test_pyodide_version_matches_package_json():
    package = json.loads((Path(__file__).parents[4] / "package.json").read_bytes())
    versions = package.get("dependencies", {}) | package.get("devDependencies", {})
    assert versions["pyodide"] == downloads.PYODIDE_VERSION
