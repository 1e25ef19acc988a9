"""The games by name, and the two that are played on slot machines."""

from functools import partial
from typing import Any

import numpy as np

from banditbook.agents.greedy import EpsilonGreedyAgent
from banditbook.environments.base import Bandit
from banditbook.environments.stationary import GaussianBandit
from banditbook.validation import validate_integer
from banditbook.widgets.duel_game import make_duel_game
from banditbook.widgets.output import Playable, get_option
from banditbook.widgets.scales import fit_axes
from banditbook.widgets.scene import Axis, Mark, Panel, format_number, render_still
from banditbook.widgets.tic_tac_toe import make_uct_game

EPSILON = 0.1
COMPARISON_RUNS = 100  # the runs of ε-greedy that the reader is ranked among
MACHINES = {"A": "green", "B": "orange"}
PAYOUT = Axis("Payout", (0, 1), 0.04, "payout")
STILL_PULLS = 5  # of each machine, in the still of the warm-up

Deal = dict[str, Any]


def game(name: str, seed: int = 0) -> Playable:
    """Return one of the book's games, to play in a notebook.

    End a notebook's cell with this call. In print it is a still figure.

    Parameters
    ----------
    name
        "warm-up" to play two slot machines alone, "epsilon-greedy" to play them against
        that agent, "duels" to judge the duels that RMED chooses, or "uct" to play
        noughts and crosses against UCT.
    seed
        A non-negative integer. Another seed gives another instance of the game.

    Returns
    -------
    :
        An object that a notebook displays. Its `description` is the alternative text.

    Examples
    --------
    >>> import bandits
    >>> bandits.game("warm-up").description[:26]
    'Two slot machines, A and B'
    """
    factories = {
        "warm-up": _make_warm_up,
        "epsilon-greedy": _make_epsilon_greedy_game,
        "duels": make_duel_game,
        "uct": make_uct_game,
    }
    make = get_option(name, factories)
    return make(np.random.default_rng(validate_integer("seed", seed, low=0)))


class _PayoutTableBandit(Bandit):
    """The nth pull of a machine pays the same, whoever makes it."""

    def __init__(self, deal: Deal, rng: np.random.Generator) -> None:
        super().__init__(deal["means"], rng)
        self.payouts = [iter(row) for row in deal["payouts"]]

    def pull(self, action: int) -> float:
        return next(self.payouts[action])


def _draw_deal(pulls: int, rng: np.random.Generator) -> Deal:
    # A smaller gap could not be found in so few pulls, and a larger one is obvious.
    worse, gap = rng.uniform(-0.5, 0.8), rng.uniform(0.3, 1)
    means = rng.permutation([round(worse, 2), round(worse, 2) + round(gap, 2)]).round(2)
    bandit = GaussianBandit(means, rng)
    payouts = [[round(bandit.pull(a), 2) for _ in range(pulls)] for a in range(2)]
    return {"means": means.tolist(), "payouts": payouts}


def _play_epsilon_greedy(
    bandit: Bandit, pulls: int, rng: np.random.Generator
) -> list[list[Any]]:
    """ε-greedy's moves: the machine, its payout, and whether it was a greedy choice."""
    agent, moves = EpsilonGreedyAgent(bandit, EPSILON, rng), []
    for _ in range(pulls):
        action = agent.select_action()
        greedy = bool(agent.Q[action] >= agent.Q[1 - action])
        moves.append([action, bandit.pull(action), greedy])
        agent.update(action, moves[-1][1])
    return moves


def _make_warm_up(rng: np.random.Generator) -> Playable:
    deals = [_draw_deal(30, rng) for _ in range(60)]
    return Playable(
        "game",
        {"title": "Two slot machines", "machines": MACHINES, "deals": deals},
        "Two slot machines, A and B, with hidden average payouts. The first five "
        "payouts of each are widely scattered. The distributions behind them overlap "
        "heavily, although one machine is better on average.",
        partial(_render_warm_up, max(deals, key=_rank_dilemma)),
    )


def _make_epsilon_greedy_game(rng: np.random.Generator) -> Playable:
    pulls = 40
    deals = [_draw_deal(pulls, rng) for _ in range(60)]
    for deal in deals:
        deal["rival"] = _play_epsilon_greedy(_PayoutTableBandit(deal, rng), pulls, rng)
        bandit = GaussianBandit(deal["means"], rng)
        agents = [
            EpsilonGreedyAgent(bandit, EPSILON, rng) for _ in range(COMPARISON_RUNS)
        ]
        for agent in agents:
            agent.run(pulls)
        worse = np.argmin(deal["means"])
        deal["mistakes"] = [int(agent.N[worse]) for agent in agents]
    title = f"You against ε-greedy (ε\N{NBSP}=\N{NBSP}{EPSILON})"
    return Playable(
        "game",
        {"title": title, "machines": MACHINES, "deals": deals},
        "ε-greedy plays two slot machines for 40 pulls. Most of its choices are greedy "
        "and a few are exploratory. Over 100 more runs on the same machines, its "
        "number of pulls of the worse machine varies widely.",
        partial(_render_epsilon_greedy, deals[0]),
    )


def _rank_dilemma(deal: Deal) -> tuple[bool, float]:
    """A sort key: whether the worse machine leads in the still, and then the gap."""
    averages = [np.mean(payouts[:STILL_PULLS]) for payouts in deal["payouts"]]
    worse = int(np.argmin(deal["means"]))
    is_misleading = averages[worse] > averages[1 - worse] + 0.2  # a visible lead
    return bool(is_misleading), float(np.ptp(deal["means"]))


def _render_warm_up(deal: Deal, image_format: str) -> bytes:
    pulls, marks, averages = np.arange(1, STILL_PULLS + 1), [], []
    z = np.linspace(-3, 3, 101)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    for a, (name, colour) in enumerate(MACHINES.items()):
        mean, payouts = deal["means"][a], deal["payouts"][a][:STILL_PULLS]
        averages.append(float(np.mean(payouts)))
        outline = np.pad(density, 1), np.pad(mean + z, 1, mode="edge")
        marks += [
            Mark("dots", pulls + 0.1 * a - 0.05, payouts, colour, f"machine {name}"),
            Mark("dashed", (0, STILL_PULLS + 1), [averages[a]] * 2, colour),
            Mark("area", *outline, colour, panel=1),
            Mark("dashed", (0, 0.4), (mean, mean), colour, panel=1),
        ]
    marks.append(Mark("dashed", np.nan, np.nan, label="average"))
    seen = "Seen: A averages {}, B {}".format(*map(format_number, averages))
    truth = "The truth: A averages {}, B {}".format(*map(format_number, deal["means"]))
    panels = [
        Panel(Axis("Pull", pulls.tolist(), 0.5), PAYOUT._replace(label=seen)),
        Panel(Axis("Density", (0, 0.2, 0.4)), PAYOUT._replace(label=truth)),
    ]
    note = "Five pulls of each machine. From the left alone, which would you pull next?"
    return render_still(fit_axes([panels], marks), marks, note, 3.4, image_format)


def _render_epsilon_greedy(deal: Deal, image_format: str) -> bytes:
    action, payout, greedy = np.array(deal["rival"]).T
    t = np.arange(1, len(action) + 1)
    marks = [
        Mark("dots", t[action == a], payout[action == a], c, f"machine {n}", trail=True)
        for a, (n, c) in enumerate(MACHINES.items())
    ]
    marks.append(
        Mark("rings", t[greedy == 0], payout[greedy == 0], label="exploratory")
    )
    runs, edges = np.histogram(deal["mistakes"], np.arange(0, 41, 4))
    outline = np.repeat(edges, 2), np.r_[0, np.repeat(runs, 2), 0]
    marks.append(Mark("area", *outline, "blue", panel=1))
    ticks = range(0, 41, 10)
    one = Panel(Axis("Pull", ticks, 1), PAYOUT._replace(label="Payouts in one run"))
    many = Panel(
        Axis("Pulls of the worse machine", ticks),
        Axis(f"Runs, out of {COMPARISON_RUNS}", (0, 10), scale="runs"),
    )
    a, b = map(format_number, deal["means"])
    note = (
        f"ε-greedy with ε = {EPSILON}. Machine A pays {a} on average, and B pays {b}."
    )
    return render_still(fit_axes([[one, many]], marks), marks, note, 3.4, image_format)
