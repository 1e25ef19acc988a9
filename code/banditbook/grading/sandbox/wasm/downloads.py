"""Download Deno, Pyodide and NumPy once, verify them, and cache them.

pip and Deno do the downloading, each from the registry that it is configured to use.
Deno is not a dependency of the package, because its wheel would overwrite the `deno`
that Quarto needs in a conda environment.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection
from pathlib import Path

from platformdirs import user_cache_path

# The book's editor uses these too, but npm reads its Pyodide from package.json.
DENO_VERSION, PYODIDE_VERSION, NUMPY_VERSION = "2.9.10", "314.0.8", "2.6.0"
# These two follow PYODIDE_VERSION.
PYTHON_VERSION, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
DENO_FILE = "deno.exe" if sys.platform == "win32" else "deno"
NUMPY_FILE = "numpy.whl"

# SHA-256 digests. Deno has a wheel for Linux and macOS, on x86-64 and Arm, and Windows.
DENO_WHEEL_DIGESTS = (
    "566703b777f84e58031c46df743d02f98d76ddd25af11081b65ee103599a8dee",
    "6dcde5c5c489a82498b476d1ae05e2fab320f87d2f6cad87863576f9927f9007",
    "8b3e3cb5d3fa7dd004b70c2762788a90f2084f8c5373b29fc076d505f8d05746",
    "20287722931cebd2c08783ae781fb798d54a96b8d0d982e732e6aa609ae8a3fb",
    "d3adbccdb1e5e33d3ba738f75ae9ad690957dd82da461510a87cee5131042b66",
)
NUMPY_DIGEST = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
PYODIDE_DIGESTS = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": (
        "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972"
    ),
    "pyodide.asm.wasm": (
        "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329"
    ),
    "pyodide-lock.json": (
        "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010"
    ),
    "python_stdlib.zip": (
        "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28"
    ),
}
DENO_SETTINGS = {
    "DENO_NO_PACKAGE_JSON": "1",
    "DENO_NO_UPDATE_CHECK": "1",
    "NO_COLOR": "1",
}


def get_runtime_directory() -> Path:
    """Return the cache directory for these versions of the runtime."""
    name = f"deno-{DENO_VERSION}-pyodide-{PYODIDE_VERSION}-numpy-{NUMPY_VERSION}"
    return user_cache_path("bandit-book") / "wasm" / name


def install_runtime(directory: Path) -> None:
    """Download into `directory` whatever is absent from it or has the wrong digest."""
    steps = []
    if not (directory / DENO_FILE).is_file():
        steps.append(_install_deno)
    if not all(_has_digest(directory / f, [d]) for f, d in PYODIDE_DIGESTS.items()):
        steps.append(_install_pyodide)
    if not _has_digest(directory / NUMPY_FILE, [NUMPY_DIGEST]):
        steps.append(_install_numpy)
    if steps:
        print(f"Downloading the wasm runtime, once, to {directory}", file=sys.stderr)
        directory.mkdir(parents=True, exist_ok=True)
    for step in steps:
        # Each file is renamed into `directory`, so that none is left incomplete.
        with tempfile.TemporaryDirectory(
            dir=directory.parent, ignore_cleanup_errors=True
        ) as staging_directory:
            step(directory, Path(staging_directory))


def _install_deno(directory: Path, staging_directory: Path) -> None:
    wheel = _download_wheel(f"deno=={DENO_VERSION}", staging_directory)
    _verify_digest(wheel, DENO_WHEEL_DIGESTS)
    with zipfile.ZipFile(wheel) as archive:
        member = f"deno-{DENO_VERSION}.data/scripts/{DENO_FILE}"
        program = Path(archive.extract(member, staging_directory))
    program.chmod(0o755)
    program.replace(directory / DENO_FILE)


def _install_pyodide(directory: Path, staging_directory: Path) -> None:
    package = f"npm:pyodide@{PYODIDE_VERSION}"
    command = [str(directory / DENO_FILE), "cache", "--quiet", "--no-config"]
    environment = {**os.environ, **DENO_SETTINGS, "DENO_DIR": str(staging_directory)}
    _run_download(package, [*command, "--no-lock", package], environment)
    for name, digest in PYODIDE_DIGESTS.items():
        file = next(staging_directory.rglob(name), staging_directory / name)
        _verify_digest(file, [digest])
        file.replace(directory / name)


def _install_numpy(directory: Path, staging_directory: Path) -> None:
    options = [f"--python-version={PYTHON_VERSION}", f"--platform={PLATFORM}"]
    wheel = _download_wheel(f"numpy=={NUMPY_VERSION}", staging_directory, *options)
    _verify_digest(wheel, [NUMPY_DIGEST])
    wheel.replace(directory / NUMPY_FILE)


def _download_wheel(requirement: str, output_directory: Path, *options: str) -> Path:
    command = [sys.executable, "-P", "-m", "pip", "download", requirement, *options]
    command += ["--no-deps", "--only-binary=:all:", "--retries=1", "--quiet"]
    command += ["--disable-pip-version-check", f"--dest={output_directory}"]
    _run_download(requirement, command, dict(os.environ))
    return next(output_directory.glob("*.whl"))


def _run_download(
    package: str, command: list[str], environment: dict[str, str]
) -> None:
    process = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment
    )
    if process.returncode:
        reason = process.stderr.strip().rpartition("\n")[2].strip()
        raise ValueError(
            f"Could not download {package}, which --isolation wasm needs ({reason}). "
            "Connect to the network and run the command again; later runs work "
            f"offline. Or copy {get_runtime_directory()} from a computer of the same "
            "kind that has graded this way."
        )


def _verify_digest(file: Path, digests: Collection[str]) -> None:
    if not _has_digest(file, digests):
        raise ValueError(
            f"The download of {file.name} does not have the expected SHA-256 digest, "
            "so it was discarded. Check which registries pip and npm are set to use."
        )


def _has_digest(file: Path, digests: Collection[str]) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() in digests
