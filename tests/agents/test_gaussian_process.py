import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

import bandits

POINTS = np.linspace(0, 1, 30)[:, None]
PRIOR = bandits.GaussianProcess(RBF(0.15), POINTS)
AGENTS = [bandits.GPUCBAgent, bandits.ExpectedImprovementAgent]


def create_agent(agent_class=bandits.GPUCBAgent, prior=PRIOR, sigma=0.2, **options):
    rng = np.random.default_rng(0)
    bandit = bandits.GaussianBandit(prior.draw_values(rng), rng, sigma)
    return agent_class(bandit, prior, sigma, rng, **options)


def play_rounds(agent, round_count):
    actions, rewards = [], []
    for _ in range(round_count):
        actions.append(agent.select_action())
        rewards.append(agent.bandit.pull(actions[-1]))
        agent.update(actions[-1], rewards[-1])
    return actions, rewards


@pytest.mark.parametrize("kernel", [RBF(0.15), 4 * Matern(0.2, nu=0.5)])
def test_update_matches_scikit_learn(kernel):
    agent = create_agent(prior=bandits.GaussianProcess(kernel, POINTS))
    actions, rewards = play_rounds(agent, 60)
    regressor = GaussianProcessRegressor(kernel, alpha=0.2**2, optimizer=None)
    mean, std = regressor.fit(POINTS[actions], rewards).predict(POINTS, return_std=True)
    np.testing.assert_allclose(agent.mean, mean, atol=1e-8)
    np.testing.assert_allclose(agent.std, std, atol=1e-8)


@pytest.mark.parametrize("agent_class", AGENTS)
def test_information_gain_equals_half_the_log_determinant(agent_class):
    agent = create_agent(agent_class)
    actions, _ = play_rounds(agent, 80)
    matrix = np.eye(80) + RBF(0.15)(POINTS[actions]) / 0.2**2
    assert agent.information_gain == pytest.approx(np.linalg.slogdet(matrix)[1] / 2)


@pytest.mark.slow
@pytest.mark.parametrize("agent_class", AGENTS)
def test_update_keeps_variances_valid_with_tiny_noise(agent_class):
    agent = create_agent(agent_class, sigma=1e-9)
    actions, _ = play_rounds(agent, 500)
    assert (agent.std >= 0).all()
    assert actions[-1] == agent.bandit.true_values.argmax()


def test_update_gives_the_sample_average_under_a_very_broad_prior():
    agent = create_agent(prior=bandits.GaussianProcess([[1e18]]), sigma=1.0)
    for reward in 1.0, 2.0, 3.0, 6.0:
        agent.update(0, reward)
    np.testing.assert_allclose([agent.mean[0], agent.std[0]], [3, 0.5], rtol=1e-5)


@pytest.mark.parametrize(("action", "reward"), [(30, 0.0), (-1, 0.0), (0, np.nan)])
def test_update_rejects_bad_input_and_keeps_the_posterior(action, reward):
    agent = create_agent()
    with pytest.raises(ValueError, match="must be"):
        agent.update(action, reward)
    assert agent.t == 1 and not agent.mean.any()


def test_gp_ucb_scores_use_the_square_root_of_beta_from_round_one():
    prior = bandits.GaussianProcess(np.diag([4.0, 9.0]), mean=[1, 0])
    width = np.sqrt(2 * np.log(2 * np.pi**2 / (6 * 0.05)))
    scores = create_agent(prior=prior, delta=0.05).compute_scores()
    np.testing.assert_allclose(scores, [1 + 2 * width, 3 * width])
    np.testing.assert_allclose(
        create_agent(prior=prior, beta=4).compute_scores(), [5, 6]
    )


def test_expected_improvement_scores_match_numerical_integration():
    agent = create_agent(bandits.ExpectedImprovementAgent)
    play_rounds(agent, 4)
    incumbent = agent.mean.max()
    expected = [
        stats.norm(mean - incumbent, std).expect(lb=0)
        for mean, std in zip(agent.mean[::5], agent.std[::5], strict=True)
    ]
    np.testing.assert_allclose(agent.compute_scores()[::5], expected, atol=1e-7)


@pytest.mark.parametrize("agent_class", AGENTS)
def test_select_action_handles_an_arm_of_zero_variance(agent_class):
    prior = bandits.GaussianProcess(np.diag([0.0, 1.0]))
    assert create_agent(agent_class, prior).select_action() == 1


@pytest.mark.parametrize("agent_class", AGENTS)
def test_probabilities_split_ties_between_symmetric_arms(agent_class):
    agent = create_agent(agent_class, bandits.GaussianProcess(RBF(1.0), [0, 1, 2]))
    np.testing.assert_allclose(agent.probabilities(), 1 / 3)
    agent.update(1, 0.0)
    assert agent.probabilities().tolist() == [0.5, 0, 0.5]
    assert {agent.select_action() for _ in range(40)} == {0, 2}


def test_probabilities_split_ties_when_the_best_score_is_zero():
    agent = create_agent(prior=bandits.GaussianProcess(RBF(0.05), POINTS), beta=0)
    agent.update(0, -1.0)
    assert (agent.probabilities()[15:] > 0).all()  # too distant to be affected


def test_probabilities_rejects_random_scores():
    class RandomScoreAgent(bandits.GaussianProcessAgent):
        def compute_scores(self):
            return self.rng.random(self.k)

    with pytest.raises(TypeError, match="RandomScoreAgent"):
        bandits.action_probabilities(create_agent(RandomScoreAgent))


@pytest.mark.parametrize("agent_class", AGENTS)
def test_experiment_restricts_the_choice_and_restores_the_posterior(agent_class):
    def make_agent(bandit, rng):
        return agent_class(bandit, PRIOR, 0.2, rng)

    experiment = bandits.Experiment(range(30), make_agent, seed=0)
    decisions = [experiment.select_arm(available=[arm]) for arm in (0, 29)]
    experiment.record_reward(decisions[1].id, -2.0)
    experiment.record_reward(decisions[0].id, 2.0)
    decision = experiment.select_arm(available=[20, 28])
    assert (decision.arm, decision.propensity) == (20, 1.0)
    restored = bandits.Experiment.from_frame(experiment.to_frame(), make_agent)
    np.testing.assert_array_equal(restored.agent.mean, experiment.agent.mean)
    with pytest.raises(ValueError, match=agent_class.__name__):
        experiment.add_arm(30)


@pytest.mark.parametrize("agent_class", AGENTS)
def test_experiment_ranks_available_arms_far_below_an_unavailable_arm(agent_class):
    def make_agent(bandit, rng):
        return agent_class(bandit, bandits.GaussianProcess(np.eye(3)), 0.01, rng)

    experiment = bandits.Experiment(range(3), make_agent, seed=0)
    for arm in range(3):
        experiment.record_reward(experiment.select_arm(available=[arm]).id, arm)
    decision = experiment.select_arm(available=[0, 1])
    assert (decision.arm, decision.propensity) == (1, 1.0)


@pytest.mark.slow
@pytest.mark.parametrize("agent_class", AGENTS)
def test_simulate_learns_from_delayed_rewards(agent_class):
    result = bandits.simulate(
        lambda rng: bandits.GaussianBandit(np.sin(5 * POINTS[:, 0]), rng, 0.05),
        {"": lambda bandit, rng: agent_class(bandit, PRIOR, 0.05, rng)},
        steps=150,
        runs=2,
        delay=4,
        compiled=False,
    )[""]
    assert result.regret[-1] - result.regret[-51] < 2  # uniform choices cost 43


def test_constructor_rejects_bad_input():
    rng = np.random.default_rng(0)
    bandit = bandits.GaussianBandit([0, 1], rng)
    with pytest.raises(ValueError, match="2 arms that GPUCBAgent plays, not 30"):
        bandits.GPUCBAgent(bandit, PRIOR, 1.0, rng)
    with pytest.raises(TypeError, match="must be a GaussianProcess, not RBF"):
        bandits.GPUCBAgent(bandit, RBF(), 1.0, rng)
    for options in {"sigma": 0}, {"beta": -1}, {"delta": 1}:
        with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
            create_agent(**options)
