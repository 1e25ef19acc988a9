"""Optimism under a budget: put a price on cost, and adjust it to pace the spending."""

import math

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.knapsack import KnapsackBandit
from banditbook.validation import Array, require_unit, validate_number


class PrimalDualAgent(Agent):
    """Play the best optimistic reward minus price times cost, and adapt the price.

    Parameters
    ----------
    bandit
        A `KnapsackBandit`, or another bandit with a `budget` and a `horizon` whose
        feedback is a reward and a cost, both in [0, 1].
    rng
        The generator that breaks ties.
    c
        The confidence radius after n pulls is c sqrt(ln T / n). The theorem has c = 1.
    eta
        The step size of the price, at least 0. The default is 1 / sqrt(budget). With
        0 the price stays at 0, and the agent ignores costs.

    Attributes
    ----------
    price
        The reward that one unit of cost is taken to be worth.
    Q, C, N
        The average reward, the average cost and the number of results of each arm.
    upper, lower
        The upper confidence bound on each arm's reward, and the lower on its cost.

    References
    ----------
    @thm-primal-dual; @badanidiyuru2018bandits and @agrawal2014bandits.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.KnapsackBandit([0.5, 1], [0, 1], 250, 1000, rng)
    >>> agent = bandits.PrimalDualAgent(bandit, rng)
    >>> rewards = agent.run(1000)
    >>> bandit.spent <= 250, int(agent.N.argmax())
    (True, 0)
    """

    def __init__(
        self,
        bandit: KnapsackBandit,
        rng: np.random.Generator,
        c: float = 1.0,
        eta: float | None = None,
    ) -> None:
        super().__init__(bandit, rng)
        require_bandit(
            self,
            bandit,
            hasattr(bandit, "budget") and hasattr(bandit, "horizon"),
            "a bandit with a budget, a horizon and costs, such as KnapsackBandit",
        )
        self.rho = min(bandit.budget / bandit.horizon, 1.0)
        self.width = validate_number("c", c, 0) * math.sqrt(math.log(bandit.horizon))
        self.eta = validate_number(
            "eta", bandit.budget**-0.5 if eta is None else eta, 0
        )
        self.Q, self.C = np.zeros(self.k), np.zeros(self.k)
        self.N = np.zeros(self.k, dtype=int)
        self.upper, self.lower = np.ones(self.k), np.zeros(self.k)
        self.price = 0.0

    def select_action(self) -> int:
        """Return the arm with the largest optimistic reward, net of its priced cost.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        return random_argmax(self.upper - self.price * self.lower, self.rng)

    def update(self, action: int, reward: Array) -> None:
        """Update the arm's bounds, and raise the price if it cost more than ρ.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The feedback: an array of the reward and the cost.
        """
        a, cost = action, reward[1]
        require_unit(a, reward[0], self.k)
        if not 0 <= cost <= 1:
            raise ValueError(f"cost must be in [0, 1], not {cost}")
        self.N[a] += 1
        self.Q[a] += (reward[0] - self.Q[a]) / self.N[a]
        self.C[a] += (cost - self.C[a]) / self.N[a]
        u = self.width / math.sqrt(self.N[a])
        self.upper[a] = min(self.Q[a] + u, 1.0)
        self.lower[a] = max(self.C[a] - u, 0.0)
        price = self.price + self.eta * (cost - self.rho)
        self.price = min(max(price, 0.0), self.compute_max_price())

    def compute_max_price(self) -> float:
        """Return the highest price, up to 1/ρ, at which some arm may be worth its cost.

        Returns
        -------
        :
            The smaller of 1/ρ and the largest ratio of `upper` to `lower`.
        """
        if self.lower.min() == 0:
            return 1 / self.rho
        return min((self.upper / self.lower).max(), 1 / self.rho)
