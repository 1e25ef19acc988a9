import numpy as np
import pandas as pd
import pytest

import bandits

MEANS = np.array([0.2, 0.5, 0.7])


def simulate_log(row_count):
    rng = np.random.default_rng(0)
    action = rng.integers(3, size=row_count)
    reward = rng.random(row_count) < MEANS[action]
    labels = np.array(list("abc"))[action]
    return pd.DataFrame({"action": labels, "reward": reward, "propensity": 1 / 3})


AGENTS = {
    "greedy": lambda bandit, rng: bandits.EpsilonGreedyAgent(bandit, 0, rng),
    "Thompson": bandits.BernoulliThompsonAgent,
    "EXP3": lambda bandit, rng: bandits.Exp3Agent(bandit, 0.3, rng),
}


@pytest.mark.slow
@pytest.mark.parametrize("make_agent", AGENTS.values(), ids=AGENTS)
def test_replay_agent_matches_live_runs(make_agent):
    result = bandits.replay_agent(simulate_log(30_000), make_agent, steps=30)
    rng = np.random.default_rng(1)
    live = [
        make_agent(bandits.BernoulliBandit(MEANS, rng), rng).run(30).mean()
        for _ in range(300)
    ]
    noise = np.hypot(result.se, np.std(live) / np.sqrt(300))
    assert abs(result.value - np.mean(live)) < 4 * noise
    assert {len(run) for run in result.rewards} == {30}
    assert result.effective_rows == pytest.approx(10_000, rel=0.04)


class ContextAgent(bandits.Agent):
    def select_action(self):
        return int(self.bandit.context[0])

    def update(self, action, reward):
        assert action == self.bandit.context[0]


def test_replay_agent_keeps_rows_that_match_context():
    log = simulate_log(300).assign(x=np.arange(300) % 3)
    result = bandits.replay_agent(log, ContextAgent, features=["x"], arms="cba")
    is_kept = log.action == np.array(list("cba"))[log.x]
    assert result.rewards[0].tolist() == log.reward[is_kept].tolist()


def test_replay_agent_with_linear_agent():
    rng = np.random.default_rng(0)
    x, action = rng.normal(size=1000), rng.integers(2, size=1000)
    log = pd.DataFrame({"x": x, "action": action, "reward": x * (2 * action - 1)})
    result = bandits.replay_agent(
        log, bandits.LinearThompsonAgent, features=["x"], uniform=True
    )
    assert abs(result.value - np.sqrt(2 / np.pi)) < 4 * result.se


def test_replay_agent_ends_run_when_agent_stops():
    def make_agent(bandit, rng):
        return bandits.SequentialHalvingAgent(bandit, 60, rng)

    result = bandits.replay_agent(simulate_log(3000), make_agent, steps=100)
    assert len(result.rewards) > 10 and max(map(len, result.rewards)) <= 60


@pytest.mark.parametrize("column", ["action", "reward"])
def test_replay_agent_requires_shuffle_for_sorted_log(column):
    log = simulate_log(3000).sort_values(column, kind="stable")
    with pytest.raises(ValueError, match="shuffle=True"):
        bandits.replay_agent(log, AGENTS["Thompson"])
    result = bandits.replay_agent(log, AGENTS["Thompson"], shuffle=True)
    assert result.value == pytest.approx(0.68, abs=0.06)


def test_replay_agent_rejects_unusable_logs():
    log, make_agent = simulate_log(300), AGENTS["Thompson"]
    with pytest.raises(ValueError, match="replay is biased"):
        bandits.replay_agent(log.assign(propensity=0.5), make_agent)
    with pytest.raises(ValueError, match="ended before the agent had played 200"):
        bandits.replay_agent(log, make_agent, steps=200)


def test_replay_agent_accepts_open_bandit_log():
    log = bandits.open_bandit_log("men", "random")
    result = bandits.replay_agent(log, bandits.BernoulliThompsonAgent)
    assert result.effective_rows == pytest.approx(10_000 / 34, rel=0.25)
