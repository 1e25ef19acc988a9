import numpy as np
import pytest

import bandits


@pytest.mark.parametrize("k", [1, 2, 8, 1000])
@pytest.mark.parametrize("scale", [0, 1e-6, 1, 100, 1e6])
def test_compute_tsallis_probabilities_takes_root_below_least_loss(k, scale, rng):
    losses, eta = scale * rng.exponential(size=k), 0.1
    p = bandits.compute_tsallis_probabilities(losses, eta)
    assert p.sum() == pytest.approx(1) and p[losses.argmin()] == p.max()
    # The condition for a minimum: every arm implies the same normaliser.
    normalisers = losses - 1 / (eta * np.sqrt(p))
    np.testing.assert_allclose(normalisers, normalisers[0], atol=1e-7 * (1 + scale))


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        ([10, 15], [0.64, 0.36]),
        ([10**15 + 5, 10**15], [0.36, 0.64]),
        ([-1e308, 1e308], [1, 0]),
    ],
)
def test_compute_tsallis_probabilities_matches_exact_values(losses, expected):
    p = bandits.compute_tsallis_probabilities(losses, 1 / 12)
    np.testing.assert_allclose(p, expected)


@pytest.mark.parametrize(
    ("losses", "eta", "name"),
    [([0, np.nan], 1, "losses"), ([], 1, "losses"), ([0, 1], 0, "eta")],
)
def test_compute_tsallis_probabilities_rejects_invalid_input(losses, eta, name):
    with pytest.raises(ValueError, match=name):
        bandits.compute_tsallis_probabilities(losses, eta)


def test_update_uses_noted_probability_and_inverse_root_learning_rate(rng):
    agent = bandits.TsallisINFAgent(bandits.BernoulliBandit([0.5, 0.5], rng), rng)
    agent.update(1, 0.5, 0.1)
    for _ in range(142):
        agent.update(0, 1)
    assert agent.t == 144 and agent.losses.tolist() == [0, 5]
    np.testing.assert_allclose(agent.probabilities(), [0.64, 0.36])


@pytest.mark.parametrize("reward", [-0.1, 1.1, np.nan])
def test_update_rejects_invalid_reward_without_changing_state(reward, rng):
    agent = bandits.TsallisINFAgent(bandits.BernoulliBandit([0.5, 0.5], rng), rng)
    with pytest.raises(ValueError, match="reward must be"):
        agent.update(0, reward)
    assert agent.t == 1 and not agent.losses.any()


def test_experiment_weights_late_rewards_by_logged_propensity():
    experiment = bandits.Experiment(["a", "b"], bandits.TsallisINFAgent, 0.1, seed=0)
    for _ in range(5):
        for decision in [experiment.select_arm() for _ in range(4)][::-1]:
            experiment.record_reward(decision.id, 0.5)
    log = experiment.to_frame()
    expected = (0.5 / log.propensity).groupby(log.action).sum()
    restarted = bandits.Experiment.from_frame(log, bandits.TsallisINFAgent, 0.1)
    np.testing.assert_allclose(experiment.agent.losses, expected)
    np.testing.assert_allclose(restarted.agent.losses, expected)


def simulate_eight_arms(steps, runs, **options):
    return bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.5625] + [0.4375] * 7, rng),
        {"": bandits.TsallisINFAgent},
        steps,
        runs,
        **options,
    )[""]


@pytest.mark.slow
def test_simulate_matches_reference_regret():
    result = simulate_eight_arms(10_000, 100, compiled=True)
    # Figure 1 of Zimmert and Seldin (2019) shows about 290, read to about 10%. A
    # separate program gave 268 ± 6.
    tolerance = 3 * np.hypot(6, result.regret_se[-1])
    assert result.regret[-1] == pytest.approx(268, abs=tolerance)


@pytest.mark.slow
def test_simulate_with_delay_matches_interpreter():
    compiled, interpreted = (
        simulate_eight_arms(100, 2, delay=5, keep=["losses"], compiled=is_compiled)
        for is_compiled in (True, False)
    )
    np.testing.assert_allclose(compiled.kept["losses"], interpreted.kept["losses"])
