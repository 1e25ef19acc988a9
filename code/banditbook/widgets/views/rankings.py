"""An explorer of a list being ranked under the cascade model."""

from itertools import count

import numpy as np
from numpy.random import Generator

from banditbook.agents.rankings import CascadeKLUCBAgent, CascadeUCBAgent, RankingAgent
from banditbook.environments.rankings import CascadeBandit
from banditbook.widgets.scene import Axis, Mark, Panel, join_segments
from banditbook.widgets.views.base import UNIT, Frames, view

_ATTRACTIONS = (0.1, 0.5, 0.05, 0.6, 0.15, 0.4)
_ITEM_AXIS = Axis("Item", (1, 2, 3, 4, 5, 6), pad=0.5)


@view(
    "ranking",
    title="A list being ranked",
    description="Six items, each with its attraction probability, its estimate and its "
    "index. The three items of largest index are listed, and the user reads down to "
    "the first click. Bars count the observations of each item.",
    parameter="Agent",
    options={"CascadeKL-UCB": CascadeKLUCBAgent, "CascadeUCB1": CascadeUCBAgent},
    default="CascadeKL-UCB",
    rows=[
        [
            Panel(_ITEM_AXIS, Axis("Attraction", UNIT, 0.04), width=2),
            Panel(Axis("Position", (1, 2, 3), pad=0.5), _ITEM_AXIS._replace(pad=0.9)),
        ],
        [Panel(_ITEM_AXIS, Axis("Observations N", (0, 10), scale="counts"), 7)],
    ],
    rounds=300,
    still_round=300,
)
def _generate_ranking_frames(
    agent_class: type[RankingAgent], bandit_rng: Generator, rng: Generator
) -> Frames:
    bandit = CascadeBandit(_ATTRACTIONS, 3, bandit_rng)
    agent = agent_class(bandit, rng)
    items, positions = np.arange(1, 7), np.arange(1, 4)
    truth = Mark(
        "dashed",
        join_segments(items - 0.35, items + 0.35),
        join_segments(bandit.true_values, bandit.true_values),
        label="true attraction",
    )
    for t in count(1):
        ranking = agent.select_action()
        clicks = bandit.pull(ranking)
        skipped = np.where(clicks.cumsum() == 0, ranking + 1, np.nan)
        chosen = np.where(clicks == 1, ranking + 1, np.nan)
        indices = [min(agent.index(a), 1) if n else 1 for a, n in enumerate(agent.N)]
        estimates = np.where(agent.N, agent.Q, np.nan)
        intervals = join_segments(items, items), join_segments(agent.Q, indices)
        marks = [
            truth,
            Mark("line", *intervals, "red", "up to the index"),
            Mark("dots", items, estimates, "red", "estimate Q"),
            Mark("rings", positions, ranking + 1, label="listed", panel=1),
            Mark("crosses", positions, skipped, "blue", "skipped", panel=1),
            Mark("dots", positions, chosen, "green", "clicked", panel=1),
            Mark("bars", items, agent.N.copy(), "red", panel=2),
        ]
        listed = ", ".join(map(str, ranking + 1))
        clicked = f"item {ranking[clicks.argmax()] + 1}" if clicks.any() else "nothing"
        yield f"Round {t} lists {listed}. The user clicks on {clicked}.", marks
        agent.update(ranking, clicks)
