"""Times chapter 22's agents.

Two rows need `open_spiel` and `rlberry-scool` in --rivals.
"""

from functools import partial
from pathlib import Path

import numpy as np
from problems import measure_rate
from table import print_comparison
from workloads import measure_script_seconds, measure_seconds

import bandits

STEPS, EPISODE_LENGTH, SIMULATIONS, SEARCHES = 10_000, 20, 1000, 200
RIVER = bandits.make_river_swim(np.random.default_rng(0))
OPEN_SPIEL_SCRIPT = f"""
import pyspiel
game = pyspiel.load_game("tic_tac_toe")
evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
# Its outcomes span [-1, 1], so its c = 2 is the library's c = 1.
bot = pyspiel.MCTSBot(game, evaluator, 2.0, {SIMULATIONS}, 1000, False, 0, False)
def job():
    for _ in range({SEARCHES}):
        bot.step(game.new_initial_state())
"""
RLBERRY_SCRIPT = f"""
import numpy as np
from rlberry.envs.finite_mdp import FiniteMDP
from rlberry_scool.agents.ucbvi import UCBVIAgent
mdp = FiniteMDP(
    np.array({RIVER.rewards.tolist()}), np.array({RIVER.transitions.tolist()})
)
def job():
    UCBVIAgent(mdp, horizon={EPISODE_LENGTH}).fit({STEPS // EPISODE_LENGTH})
"""


def run_numpy(algorithm: str) -> None:
    """Play RiverSwim in a loop with vectorised planning and no checks."""
    rng = np.random.default_rng(0)
    S, k = RIVER.rewards.shape
    cumulative = RIVER.transitions.cumsum(axis=2)
    counts, reward_sums = np.zeros((S, k, S)), np.zeros((S, k))
    epsilon = 0.1 if algorithm == "ε-greedy" else 0
    for _ in range(STEPS // EPISODE_LENGTH):
        N = counts.sum(axis=2)
        if algorithm == "PSRL":
            P = rng.standard_gamma(1 / S + counts)
            P /= P.sum(axis=2, keepdims=True)
            r = rng.beta(1 + reward_sums, 1 + N - reward_sums)
        else:
            N = np.maximum(N, 1e-9)
            P, r = counts / N[:, :, None], reward_sums / N
            if algorithm == "UCBVI":
                r += 1 / np.sqrt(N)
        V, policy = np.zeros(S), []
        for steps_left in range(1, EPISODE_LENGTH + 1):
            Q = r + P @ V
            V = np.minimum(Q.max(axis=1), steps_left)
            policy.append(Q.argmax(axis=1))
        state = 0
        for actions in reversed(policy):
            is_random = epsilon and rng.random() < epsilon
            action = rng.integers(k) if is_random else actions[state]
            next_state = cumulative[state, action].searchsorted(rng.random())
            counts[state, action, next_state] += 1
            reward_sums[state, action] += RIVER.rewards[state, action]
            state = next_state


def compare_uct(environment: Path) -> None:
    rate = measure_rate(
        partial(bandits.GameBandit, bandits.make_tic_tac_toe()),
        lambda bandit, rng: bandits.UCTAgent(bandit, 1.0, rng),
        SIMULATIONS,
        SEARCHES,
    )
    seconds = measure_script_seconds(environment, OPEN_SPIEL_SCRIPT)
    job = "UCT on noughts and crosses, simulations"
    print_comparison(job, rate, "OpenSpiel (C++)", SEARCHES * SIMULATIONS / seconds)


def report_rates(environment: Path | None) -> None:
    factories = {
        "ε-greedy": lambda mdp, rng: bandits.EpisodicEpsilonGreedyAgent(mdp, 0.1, rng),
        "UCBVI": lambda mdp, rng: bandits.UCBVIAgent(mdp, 1.0, rng),
        "PSRL": bandits.PSRLAgent,
    }
    for name, make_agent in factories.items():
        job = f"{name} on RiverSwim, steps"
        rate = measure_rate(bandits.make_river_swim, make_agent, STEPS, 100)
        seconds = measure_seconds(partial(run_numpy, name))
        print_comparison(job, rate, "NumPy", STEPS / seconds)
        if name == "UCBVI" and environment:
            seconds = measure_script_seconds(environment, RLBERRY_SCRIPT)
            print_comparison(job, rate, "rlberry", STEPS / seconds)
    if environment:
        compare_uct(environment)
