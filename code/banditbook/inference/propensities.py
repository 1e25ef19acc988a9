"""The probability with which an agent plays each arm, and logs that record it."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from banditbook.agents.base import Agent, IdentificationAgent, request_action
from banditbook.agents.bayesian import BayesOptimalAgent, GittinsAgent
from banditbook.agents.delayed import AdvertAgent, AdvertThompsonAgent, CopiesAgent
from banditbook.agents.exp4 import Exp4Agent
from banditbook.agents.forgetting import RestartingUCBAgent
from banditbook.agents.gaussian_thompson import (
    GaussianThompsonAgent,
    KnownVarianceThompsonAgent,
)
from banditbook.agents.greedy import EpsilonGreedyAgent, ExploreThenCommitAgent
from banditbook.agents.identification import RacingAgent
from banditbook.agents.linear import LinearAgent, LinearThompsonAgent
from banditbook.agents.thompson import BernoulliThompsonAgent
from banditbook.agents.tracking import TrackAndStopAgent
from banditbook.agents.ucb import IndexAgent
from banditbook.inference.largest_draw import (
    compute_beta_win_probabilities,
    compute_normal_win_probabilities,
    compute_student_win_probabilities,
)
from banditbook.inference.log_format import format_probability_column
from banditbook.validation import Array, validate_integer

if TYPE_CHECKING:
    import pandas as pd

Indices = NDArray[np.intp]
Rule = Callable[[Any, Indices], Array]  # from an agent and arms to their probabilities


def action_probabilities(agent: Any) -> Array:
    """Return the probability that the agent plays each arm in the coming round.

    For Thompson sampling with independent arms, the probabilities come from numerical
    integration. An agent whose probabilities are not known, such as
    `SharedThompsonAgent`, is refused with a `TypeError`. So is an agent of your own
    that overrides `select_action`, or whose `index` or `score` is random, unless it
    also defines `probabilities()`.

    Parameters
    ----------
    agent
        The agent, in its current state.

    Returns
    -------
    An array of k probabilities that add up to 1.

    References
    ----------
    @eq-thompson-propensity.

    Examples
    --------
    >>> import bandits, numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.BernoulliBandit([0.3, 0.5], rng)
    >>> agent = bandits.BernoulliThompsonAgent(bandit, rng, [2, 1], [1, 2])
    >>> bandits.action_probabilities(agent).round(4)
    array([0.8333, 0.1667])
    """
    return compute_probabilities(agent, None)


def record_log(
    agent: Agent, steps: int, all_probabilities: bool = False
) -> "pd.DataFrame":
    """Let the agent play its bandit, and return a log with a row for each round.

    Parameters
    ----------
    agent
        An agent that `action_probabilities` supports.
    steps
        The number of rounds. An identification agent may stop sooner.
    all_probabilities
        Whether to add every arm's probability, in columns `probability[0]`,
        `probability[1]` and so on. `estimate_effect` needs them if k > 2.

    Returns
    -------
    A DataFrame with the context, if any (`x0`, `x1`, ...), `action`, `reward` and
    `propensity`, which is that action's entry in `action_probabilities`.

    Examples
    --------
    >>> import bandits, numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.UCBAgent(bandits.BernoulliBandit([0.3, 0.5], rng), 1.0, rng)
    >>> bandits.record_log(agent, 2).propensity.tolist()
    [0.5, 1.0]
    """
    import pandas as pd

    rows = []
    for _ in range(validate_integer("steps", steps)):
        if isinstance(agent, IdentificationAgent) and agent.should_stop():
            break
        context = np.ravel(getattr(agent.bandit, "context", ()))
        row: dict[str, Any] = {f"x{i}": float(x) for i, x in enumerate(context)}
        probabilities = action_probabilities(agent)
        action = request_action(agent, agent.bandit)
        reward = agent.bandit.pull(action)
        if probabilities[action] == 0:
            raise _make_refusal(agent, f"it played arm {action} at probability 0")
        agent.update(action, reward)
        row.update(action=action, reward=reward, propensity=probabilities[action])
        if all_probabilities:
            row |= {
                format_probability_column(a): p for a, p in enumerate(probabilities)
            }
        rows.append(row)
    return pd.DataFrame(rows)


def compute_probabilities(agent: Any, arms: Indices | None) -> Array:
    """Return the probability of each of `arms`, if the agent may play only those.

    `None` means all arms.
    """
    rule = _find_rule(type(agent))
    if "probabilities" in getattr(agent, "__dict__", ()):
        rule = _read_declared_probabilities
    elif "select_action" in getattr(agent, "__dict__", ()):
        rule = None
    if rule is None:
        raise _make_refusal(agent, "it has its own way to select an action")
    return rule(agent, np.arange(agent.k) if arms is None else arms)


def is_library_method(agent_class: type, name: str) -> bool:
    """Return whether the class takes this method, if it has one, from the library."""
    method = getattr(agent_class, name, None)
    module = getattr(method, "__module__", "")
    return method is None or module.startswith("banditbook.agents")


def _find_rule(agent_class: type) -> Rule | None:
    """Return the rule of the nearest base class that determines how arms are chosen."""
    for base in agent_class.__mro__:
        if "probabilities" in vars(base):
            return _read_declared_probabilities
        if base in _RULES:
            has_random_score = base in (LinearThompsonAgent, AdvertThompsonAgent)
            if has_random_score and not is_library_method(agent_class, "score"):
                return None
            return _RULES[base]
        if "select_action" in vars(base):
            return None
    return None


def _make_refusal(agent: Any, reason: str) -> TypeError:
    return TypeError(
        f"the propensities of {type(agent).__name__} are not known, because {reason}: "
        "give it a method probabilities() that returns one for each arm"
    )


def _evaluate_per_arm(
    agent: Any, method: str, arms: Indices, evaluate: Callable[[int], Any]
) -> Array:
    """Return `evaluate(a)` for each arm, and refuse a `method` that is random."""
    if is_library_method(type(agent), method) and method not in vars(agent):
        return np.array([evaluate(a) for a in arms.tolist()])
    state = repr(agent.rng.bit_generator.state)
    values, repeated = ([evaluate(a) for a in arms.tolist()] for _ in range(2))
    is_repeatable = np.array_equal(values, repeated, equal_nan=True)
    if not is_repeatable or state != repr(agent.rng.bit_generator.state):
        raise _make_refusal(agent, f"its {method} is random")
    return np.array(values)


def _split_ties(scores: Array) -> Array:
    """Return the distribution of `random_argmax(scores)`."""
    is_best = scores == scores.max()
    if not is_best.any():
        raise ValueError(f"the agent's scores must not hold NaN, as {scores} does")
    return is_best / is_best.sum()


def _mix_with_uniform(probabilities: Array, epsilon: float) -> Array:
    return epsilon / len(probabilities) + (1 - epsilon) * probabilities


def _read_declared_probabilities(agent: Any, arms: Indices) -> Array:
    declared = np.array(agent.probabilities(), dtype=float)
    is_valid = declared.shape == (agent.k,) and declared.min() >= 0
    if not (is_valid and abs(declared.sum() - 1) < 1e-6):
        raise ValueError(
            f"{type(agent).__name__}.probabilities() must return {agent.k} "
            f"probabilities that add up to 1, not {declared}"
        )
    weights = declared[arms] if declared[arms].any() else np.ones(len(arms))
    return weights / weights.sum()


def _make_score_rule(attribute: str) -> Rule:
    """Make the rule of an agent whose `select_action` stores a score for each arm."""

    def compute_from_scores(agent: Any, arms: Indices) -> Array:
        rng, agent.rng = agent.rng, np.random.default_rng(0)  # to break ties with
        try:
            agent.select_action()
        finally:
            agent.rng = rng
        return _split_ties(getattr(agent, attribute)[arms])

    return compute_from_scores


def _compute_epsilon_greedy(agent: EpsilonGreedyAgent, arms: Indices) -> Array:
    return _mix_with_uniform(_split_ties(agent.Q[arms]), agent.epsilon)


def _compute_explore_then_commit(agent: ExploreThenCommitAgent, arms: Indices) -> Array:
    if agent.choice < 0:
        return _split_ties(-1.0 * agent.N[arms])
    return _split_ties(np.where(arms == agent.choice, np.inf, agent.Q[arms]))


def _compute_index(agent: IndexAgent, arms: Indices) -> Array:
    is_unplayed = agent.N[arms] == 0
    if is_unplayed.any():
        return is_unplayed / is_unplayed.sum()
    return _split_ties(_evaluate_per_arm(agent, "index", arms, agent.index))


def _compute_restarting_ucb(agent: RestartingUCBAgent, arms: Indices) -> Array:
    return _mix_with_uniform(_compute_index(agent, arms), agent.epsilon)


def _compute_linear(agent: LinearAgent, arms: Indices) -> Array:
    def compute_score(a: int) -> float:
        return agent.score(*agent.models.predict(a, agent.bandit.context))

    return _split_ties(_evaluate_per_arm(agent, "score", arms, compute_score))


def _compute_linear_thompson(agent: LinearThompsonAgent, arms: Indices) -> Array:
    predictions = [agent.models.predict(a, agent.bandit.context) for a in arms.tolist()]
    estimates, widths = np.transpose(predictions)
    if not widths.any():  # a context of zeros, in which every draw is 0
        return _split_ties(estimates)
    return compute_normal_win_probabilities(estimates, agent.sigma * widths)


def _compute_bernoulli_thompson(agent: BernoulliThompsonAgent, arms: Indices) -> Array:
    alpha, beta = agent.alpha[arms].tolist(), agent.beta[arms].tolist()
    return _compute_cached_beta_wins(tuple(alpha), tuple(beta)).copy()


@lru_cache(maxsize=16)  # with late rewards, many decisions share one posterior
def _compute_cached_beta_wins(
    alpha: tuple[float, ...], beta: tuple[float, ...]
) -> Array:
    return compute_beta_win_probabilities(np.array(alpha), np.array(beta))


def _compute_known_variance(agent: KnownVarianceThompsonAgent, arms: Indices) -> Array:
    scale = agent.sigma[arms] / np.sqrt(agent.count[arms])
    return compute_normal_win_probabilities(agent.rho[arms], scale)


def _compute_gaussian_thompson(agent: GaussianThompsonAgent, arms: Indices) -> Array:
    m, nu, alpha, beta = _evaluate_per_arm(agent, "posterior", arms, agent.posterior).T
    return compute_student_win_probabilities(2 * alpha, m, np.sqrt(beta / (alpha * nu)))


def _reset_replaced_adverts(agent: AdvertAgent) -> None:
    """Forget the adverts that were replaced, as the next `select_action` would."""
    is_replaced = agent.adverts != agent.bandit.adverts
    agent.clicks[is_replaced] = agent.views[is_replaced] = 0.0
    agent.adverts[:] = agent.bandit.adverts


def _compute_advert(agent: AdvertAgent, arms: Indices) -> Array:
    _reset_replaced_adverts(agent)
    return _split_ties(_evaluate_per_arm(agent, "score", arms, agent.score))


def _compute_advert_thompson(agent: AdvertThompsonAgent, arms: Indices) -> Array:
    _reset_replaced_adverts(agent)
    clicks, views = agent.clicks[arms], agent.views[arms]
    return compute_beta_win_probabilities(1 + clicks, 1 + views - clicks)


def _compute_exp4(agent: Exp4Agent, arms: Indices) -> Array:
    p = (agent.weights @ agent.read_advice())[arms]
    return p / p.sum() if p.any() else np.full(len(arms), 1 / len(arms))


def _compute_copies(agent: CopiesAgent, arms: Indices) -> Array:
    if not agent.free:  # make the copy that the next select_action would make
        agent.free.append(len(agent.copies))
        agent.copies.append(agent.make_agent(agent.bandit, agent.rng))
    return compute_probabilities(agent.copies[agent.free[0]], arms)


_RULES: dict[type, Rule] = {
    EpsilonGreedyAgent: _compute_epsilon_greedy,
    ExploreThenCommitAgent: _compute_explore_then_commit,
    IndexAgent: _compute_index,
    RestartingUCBAgent: _compute_restarting_ucb,
    LinearAgent: _compute_linear,
    LinearThompsonAgent: _compute_linear_thompson,
    BernoulliThompsonAgent: _compute_bernoulli_thompson,
    KnownVarianceThompsonAgent: _compute_known_variance,
    GaussianThompsonAgent: _compute_gaussian_thompson,
    AdvertAgent: _compute_advert,
    AdvertThompsonAgent: _compute_advert_thompson,
    Exp4Agent: _compute_exp4,
    CopiesAgent: _compute_copies,
    BayesOptimalAgent: _make_score_rule("optimal"),
    GittinsAgent: _make_score_rule("indices"),
    RacingAgent: _make_score_rule("scores"),
    TrackAndStopAgent: _make_score_rule("scores"),
}
