"""The sizes of W1 to W6, and the timer. The peers' environment imports this too."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

RARE_REWARDS = [0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01]
GAMMA = 0.03661
# The steps and runs of each workload. A slow peer gets fewer runs.
SIZES = {
    "W1": (1000, 2000),
    "W2": (1000, 2000),
    "W3": (10_000, 200),
    "W4": (10_000, 100),
    "W5": (10_000, 200),
    "W6": (2000, 200),
}
MAX_TIMING_COUNT = 5
MIN_TIMING_COUNT = 3
TIMING_BUDGET_SECONDS = 2.0


def measure_seconds(
    job: Callable[[], object], clock: Callable[[], float] = time.process_time
) -> float:
    """Return the median of five timings (three if slow), after a warm-up call."""
    job()
    timings: list[float] = []
    while len(timings) < MAX_TIMING_COUNT:
        start_time = clock()
        job()
        timings.append(clock() - start_time)
        if len(timings) >= MIN_TIMING_COUNT and sum(timings) > TIMING_BUDGET_SECONDS:
            break
    return median(timings)


def measure_script_seconds(environment: Path, script: str, *arguments: str) -> float:
    """Time the function `job` that `script` defines, in another virtual environment."""
    timer = "from workloads import measure_seconds; print(measure_seconds(job))"
    output = subprocess.check_output(
        [environment / "bin" / "python", "-c", f"{script}\n{timer}", *arguments],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parent)},
    )
    return float(output.split()[-1])
