"""Times the library beside its peers, and prints the table of docs/speed.md."""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import rivals
from problems import (
    WORKLOADS,
    create_job,
    make_greedy,
    make_linear_bandit,
    make_linucb,
    make_rare_bandit,
    make_testbed,
    measure_rate,
    simulate_three_epsilons,
)
from table import format_rate, print_comparison, print_row
from workloads import SIZES, measure_seconds

DIRECTORY = Path(__file__).parent
PEER_PACKAGES = ["reinforced-lib==2.0.4", "pymab==2.0.1"]


@cache
def measure_workload(key: str) -> float:
    return measure_rate(*WORKLOADS[key][1:], *SIZES[key])


@cache
def measure_numpy_loop() -> float:
    return 20_000 / measure_seconds(partial(rivals.run_numpy_loop, 0.1, 1000, 20))


def measure_in_new_process(job: str, cache_directory: str = "") -> list[float]:
    """Return the CPU seconds and peak megabytes of a job in cold.py.

    The kernel cache starts empty, unless `cache_directory` is given.
    """
    with tempfile.TemporaryDirectory() as empty_directory:
        variables = "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"
        overrides = dict.fromkeys(variables, cache_directory or empty_directory)
        command = [sys.executable, str(DIRECTORY / "cold.py"), job]
        output = subprocess.check_output(command, env=os.environ | overrides)
    return [float(word) for word in output.split()]


@cache
def install_peers(directory: Path) -> Path:
    """Return the Python of a virtual environment that holds the peers."""
    python = directory / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not directory.exists():
        venv.create(directory, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *PEER_PACKAGES], check=True)
    return python


def report_workload(key: str, peers_directory: Path) -> None:
    one_thread = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "RAYON")}
    output = subprocess.check_output(
        [install_peers(peers_directory), DIRECTORY / "peers.py", key],
        env=os.environ | one_thread | {"WANDB_MODE": "disabled"},
    )
    name = f"{key} {WORKLOADS[key][0]}"
    print_comparison(name, measure_workload(key), *json.loads(output))


def report_kernels() -> None:
    for key in "W1", "W2":
        steps, runs = SIZES[key]
        rng = np.random.default_rng(0)
        job = partial(rivals.run_kernel, key == "W2", steps, runs, rng)
        rate = steps * runs / measure_seconds(job)
        print_comparison(key, measure_workload(key), "a hand-written kernel", rate)


def report_testbed() -> None:
    rate = 6e6 / measure_seconds(simulate_three_epsilons)
    print_comparison("Three-ε testbed", rate, "a NumPy loop", measure_numpy_loop())
    with tempfile.TemporaryDirectory() as directory:
        for state in "empty cache", "kernel on disk":
            seconds, _ = measure_in_new_process("three-epsilons", directory)
            print_row(f"Three-ε testbed, new process, {state}", f"{seconds:.2f} s")


def report_own_classes() -> None:
    rate = measure_rate(make_testbed, rivals.BookStyle, *SIZES["W1"])
    print_comparison("Your class, book style", rate, "W1", measure_workload("W1"))
    for name, make_bandit, make_agent in [
        ("ε-greedy", make_testbed, rivals.EverydayNumPy),
        ("Thompson", make_rare_bandit, rivals.EverydayThompson),
    ]:
        rate = measure_rate(make_bandit, make_agent, 1000, 500)
        rival_rate = measure_rate(make_bandit, make_agent, 1000, 10, compiled=False)
        print_comparison(
            f"Your {name}, everyday NumPy", rate, "interpreted", rival_rate
        )


def report_agent_run() -> None:
    seconds, _ = measure_in_new_process("agent-run")
    name = "6,000 × `agent.run(1000)`, with compilation"
    print_comparison(name, 6e6 / seconds, "a NumPy loop", measure_numpy_loop())
    rng = np.random.default_rng(0)
    seconds = measure_seconds(lambda: make_greedy(make_testbed(rng), rng).run(10))
    print_row("A new agent and one `agent.run(10)`", f"{1e6 * seconds:.0f} µs")


def report_own_loop() -> None:
    rng = np.random.default_rng(0)
    seconds = measure_seconds(
        lambda: rivals.OwnLoopAgent(make_testbed(rng), rng).run(30_000)
    )
    rate = measure_rate(make_testbed, rivals.OwnLoopAgent, 1000, 500, compiled=None)
    name = "A class with its own `run`, in `simulate`"
    print_comparison(name, rate, "its own loop", 30_000 / seconds)


def report_manual_steps() -> None:
    rng, steps = np.random.default_rng(0), 1000

    def measure_stepping(make_bandit: Callable, make_agent: Callable) -> float:
        bandit = make_bandit(rng)
        agent = make_agent(bandit, rng)

        def step_agent() -> None:
            for _ in range(steps):
                action = agent.select_action()
                agent.update(action, bandit.pull(action))

        return steps / measure_seconds(step_agent)

    rate = measure_stepping(partial(make_linear_bandit, d=40), make_linucb)
    theta = rng.normal(0, 40**-0.5, (10, 40))
    seconds = measure_seconds(partial(rivals.run_numpy_linucb, theta, steps))
    print_comparison("LinUCB stepped by hand, d = 40", rate, "NumPy", steps / seconds)
    for name, make_bandit, make_agent in list(WORKLOADS.values())[:-1]:
        rate = measure_stepping(make_bandit, make_agent)
        print_row(f"{name} stepped by hand", format_rate(rate))


def report_sweeps() -> None:
    for job, name in ("sweep-k", "values of k"), ("sweep-window", "windows"):
        seconds, _ = measure_in_new_process(job)
        print_row(f"A sweep over twelve {name}, empty cache", f"{seconds:.1f} s")


def report_compilation() -> None:
    seconds, _ = measure_in_new_process("compile")
    print_row("Compiling an agent, mean of three", f"{seconds / 3:.2f} s")


def report_memory(job: str, name: str) -> None:
    seconds, megabytes = measure_in_new_process(job)
    print_row(name, f"{seconds:.1f} s, {megabytes:,.0f} MB")


def report_two_cores() -> None:
    jobs = (
        create_job(make_testbed, make_greedy, 20_000, 2000, workers=n) for n in (1, 2)
    )
    one, two = (4e7 / measure_seconds(job, time.perf_counter) for job in jobs)
    print_comparison("A long job on two cores (wall time)", two, "one core", one)


def report_shapes() -> None:
    for name, k, steps, runs in [
        ("1 run of 10⁷ steps", 10, 10**7, 1),
        ("10⁵ runs of 100 steps", 10, 100, 10**5),
        ("2 arms", 2, 1000, 2000),
        ("1,000 arms", 1000, 10_000, 100),
    ]:
        rate = measure_rate(partial(make_testbed, k=k), make_greedy, steps, runs)
        print_row(name, format_rate(rate))
    rate = measure_rate(make_testbed, make_greedy, 1000, 20, compiled=False)
    print_row("`compiled=False`", format_rate(rate))


def report_overheads() -> None:
    import matplotlib.pyplot as plt

    seconds = measure_seconds(create_job(make_testbed, make_greedy, 1, 1))
    print_row("A second call, of one pull", f"{1e3 * seconds:.1f} ms")
    seconds = measure_seconds(create_job(make_testbed, make_greedy, 1, 10_000))
    print_row("Building and storing one run", f"{1e6 * seconds / 10_000:.1f} µs")
    command = [sys.executable, "-c", "import bandits"]
    seconds = measure_seconds(
        partial(subprocess.check_call, command), time.perf_counter
    )
    print_row("`import bandits`, with Python's start (wall time)", f"{seconds:.2f} s")
    results = create_job(make_testbed, make_greedy, 10**6, 8)()
    seconds = measure_seconds(
        lambda: (results.plot().figure.canvas.draw(), plt.close())
    )
    print_row("Plotting 10⁶ steps", f"{seconds:.2f} s")


BENCHMARKS: dict[str, Callable[[], None]] = {
    "kernels": report_kernels,
    "testbed": report_testbed,
    "own-classes": report_own_classes,
    "agent-run": report_agent_run,
    "own-loop": report_own_loop,
    "manual-steps": report_manual_steps,
    "sweeps": report_sweeps,
    "compilation": report_compilation,
    "classification": partial(
        report_memory,
        "classification",
        "A 60,000 × 784 `ClassificationBandit`, 20 runs",
    ),
    "many-runs": partial(report_memory, "many-runs", "10⁴ runs of 10⁵ steps"),
    "many-workers": partial(report_memory, "many-workers", "5 × 10⁶ steps, 8 workers"),
    "two-cores": report_two_cores,
    "shapes": report_shapes,
    "overheads": report_overheads,
}
AGENT_MODULES = sorted(path.stem for path in DIRECTORY.glob("agents/*.py"))


def main() -> None:
    names = [*WORKLOADS, *BENCHMARKS, *AGENT_MODULES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="benchmarks to run; by default all")
    parser.add_argument("--list", action="store_true", help="print their names")
    parser.add_argument(
        "--peers",
        type=Path,
        default=DIRECTORY.parent / "_build" / "peers",
        help="the peers' virtual environment, which is created if it is missing",
    )
    parser.add_argument(
        "--rivals",
        type=Path,
        help="a virtual environment with the packages that a file in agents/ names",
    )
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in names:
            parser.error(f"a name must be one of {', '.join(names)}, not {name!r}")
    if arguments.list:
        print(*names, sep="\n")
        return
    os.environ["TQDM_DISABLE"] = "1"
    print_row("Job", "Measured", "Against", "Measured", "Ratio")
    print_row(*["---"] * 5)
    for name in arguments.names or names:
        if name in WORKLOADS:
            report_workload(name, arguments.peers)
        elif name in AGENT_MODULES:
            importlib.import_module(f"agents.{name}").report_rates(arguments.rivals)
        else:
            BENCHMARKS[name]()


if __name__ == "__main__":
    main()
