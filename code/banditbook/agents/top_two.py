"""Top-two Thompson sampling, for identifying the best Bernoulli arm."""

import math

import numpy as np

from banditbook.agents.base import random_argmax
from banditbook.agents.beta_integrals import compute_log_best_probabilities
from banditbook.agents.tracking import TrackAndStopAgent
from banditbook.environments.base import Bandit
from banditbook.validation import Array, validate_positive


class TopTwoThompsonAgent(TrackAndStopAgent):
    """Play Thompson sampling's choice or a challenger, until a GLR test stops.

    Rewards must be 0 or 1, and the priors are uniform. The stopping and recommendation
    rules are those of `TrackAndStopAgent`. It need not stop if several arms are tied
    for best.

    Parameters
    ----------
    bandit
        A stationary bandit with at least two arms and no context.
    delta
        The largest probability of recommending a suboptimal arm, in (0, 1).
    rng
        The source of all its random numbers.
    proved
        Whether to use the threshold ln(2t(k - 1) / δ). With `False` it stops sooner, at
        ln((ln t + 1) / δ), for which the error probability is not proved.
    leader_probability
        The probability β of playing the leader, in (0, 1]. With 1, the sampling rule is
        Thompson sampling.

    Attributes
    ----------
    Q, N
        As for `RacingAgent`.
    alpha, beta
        The parameters of each arm's Beta posterior.

    References
    ----------
    @alg-top-two and @thm-top-two-posterior; @russo2020simple and @shang2020fixed.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.BernoulliBandit([0.2, 0.8, 0.3], rng)
    >>> agent = bandits.TopTwoThompsonAgent(bandit, delta=0.01, rng=rng)
    >>> rewards = agent.run(1000)
    >>> agent.should_stop(), agent.recommend()
    (True, 1)
    """

    def __init__(
        self,
        bandit: Bandit,
        delta: float,
        rng: np.random.Generator,
        proved: bool = True,
        leader_probability: float = 0.5,
    ) -> None:
        super().__init__(bandit, delta, rng, proved)
        self.leader_probability = validate_positive(
            "leader_probability", leader_probability, high=1
        )
        self.alpha, self.beta = np.ones(self.k), np.ones(self.k)

    def select_action(self) -> int:
        """Draw a leader from the posterior, and play it or a challenger.

        Returns
        -------
        An arm, in 0..k-1.
        """
        for a in range(self.k):
            self.scores[a] = self.rng.beta(self.alpha[a], self.beta[a])
        leader = random_argmax(self.scores, self.rng)
        if self.rng.random() < self.leader_probability:
            return leader
        return draw_challenger(self.alpha, self.beta, leader, self.rng)

    def update(self, action: int, reward: float) -> None:
        """Update the arm's sample average and its posterior.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        super().update(action, reward)
        self.alpha[action] += reward
        self.beta[action] += 1 - reward

    def compute_log_posterior_error(self) -> float:
        """Return the log probability that the most probable best arm is not the best.

        Returns
        -------
        A natural logarithm, accurate even where the probability itself underflows.
        """
        log_best = compute_log_best_probabilities(self.alpha, self.beta)
        return float(np.logaddexp.reduce(np.sort(log_best)[:-1]))

    def probabilities(self) -> Array:
        """Return the distribution of `select_action`, by numerical integration.

        Returns
        -------
        The probability of playing each arm in the coming round, to about 0.0001.
        """
        log_best = compute_log_best_probabilities(self.alpha, self.beta)
        # Row b is the distribution of the challenger, given that b is the leader.
        log_weights = np.where(np.eye(self.k, dtype=bool), -np.inf, log_best)
        challengers = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
        challengers /= challengers.sum(axis=1, keepdims=True)
        leaders = np.exp(log_best)
        share = self.leader_probability
        return share * leaders + (1 - share) * leaders @ challengers


def draw_challenger(
    alpha: Array, beta: Array, leader: int, rng: np.random.Generator
) -> int:
    """Draw the best arm from Beta posteriors, given that it is not `leader`.

    Redrawing until `leader` loses would take exponentially long in the number of
    rewards. This rejection sampler has the same distribution. It proposes a rival in
    proportion to a Chernoff bound on its beating `leader`, and draws both values from
    exponentially tilted posteriors that have equal means (@sec-top-two-challenger).
    """
    k = len(alpha)
    counts = alpha + beta
    tilts, log_bounds = np.zeros(k), np.full(k, -math.inf)
    for a in range(k):
        if a != leader:
            pooled_mean = (alpha[a] + alpha[leader]) / (counts[a] + counts[leader])
            tilts[a] = max(pooled_mean * counts[a] - alpha[a], 0.0)
            log_bounds[a] = _compute_log_odds_moment(alpha[a], beta[a], tilts[a])
            log_bounds[a] += _compute_log_odds_moment(
                alpha[leader], beta[leader], -tilts[a]
            )
    cumulative_bounds = np.exp(log_bounds - log_bounds.max()).cumsum()
    while True:
        threshold, rival = rng.random() * cumulative_bounds[-1], 0
        while cumulative_bounds[rival] <= threshold:
            rival += 1
        tilt = tilts[rival]
        x = rng.beta(alpha[rival] + tilt, beta[rival] - tilt)
        y = rng.beta(alpha[leader] - tilt, beta[leader] + tilt)
        if x <= y or rng.random() >= (y * (1 - x) / (x * (1 - y))) ** tilt:
            continue
        for a in range(k):
            if a != leader and a != rival and rng.beta(alpha[a], beta[a]) > x:
                break
        else:
            return rival


def _compute_log_odds_moment(alpha: float, beta: float, power: float) -> float:
    """Return ln E[(X / (1 - X))^power] for X ~ Beta(alpha, beta)."""
    alpha_term = math.lgamma(alpha + power) - math.lgamma(alpha)
    return alpha_term + math.lgamma(beta - power) - math.lgamma(beta)
