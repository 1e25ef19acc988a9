import numpy as np
import pytest

import bandits
from banditbook.theory.whittle import compute_whittle_indices

NONINDEXABLE_TRANSITIONS = np.array(
    [
        [[1.0, 0.0, 0.0], [0.2, 0.0, 0.8], [0.3, 0.0, 0.7]],
        [[0.8, 0.0, 0.2], [0.7, 0.0, 0.3], [0.0, 0.3, 0.7]],
    ]
)
NONINDEXABLE_REWARDS = np.array([[0, 0, 0], [2, 5, 4]])
IDENTITY_TRANSITIONS = [np.eye(2), np.eye(2)]


def compute_advantages(transitions, rewards, discount, charges):
    """Return the active action's advantage by charge and state, by value iteration."""
    net_rewards = rewards - np.multiply.outer(charges, [[0], [1]])
    values = np.zeros((len(charges), rewards.shape[1]))
    for _ in range(300):
        future_values = np.einsum("axy,cy->cax", transitions, values)
        action_values = net_rewards + discount * future_values
        values = action_values.max(axis=1)
    return action_values[:, 1] - action_values[:, 0]


def make_random_arm(seed, state_count=5):
    rng = np.random.default_rng(seed)
    transitions = rng.dirichlet(np.ones(state_count), size=(2, state_count))
    return transitions, rng.normal(size=(2, state_count))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_compute_whittle_indices_matches_value_iteration(seed):
    transitions, rewards = make_random_arm(seed)
    indices = compute_whittle_indices(transitions, rewards, 0.9)
    charges = np.r_[np.linspace(-5, 5, 51), indices - 1e-7, indices + 1e-7]
    advantages = compute_advantages(transitions, rewards, 0.9, charges)
    np.testing.assert_array_equal(advantages > 0, charges[:, None] < indices)


@pytest.mark.slow
def test_compute_whittle_indices_equals_gittins_index_for_rested_arm():
    depth = 20
    states = [(s, n - s) for n in range(depth + 1) for s in range(n + 1)]
    means = np.array([(s + 1) / (s + f + 2) for s, f in states])
    active = np.eye(len(states))
    for row, (s, f) in enumerate(states):
        if s + f < depth:
            active[row, row] = 0
            active[row, states.index((s + 1, f))] = means[row]
            active[row, states.index((s, f + 1))] = 1 - means[row]
    transitions = [np.eye(len(states)), active]
    indices = compute_whittle_indices(transitions, [0 * means, means], 0.5)
    expected = [bandits.gittins_index(s + 1, f + 1, 0.5) for s, f in states[:6]]
    np.testing.assert_allclose(indices[:6], expected, atol=1e-5)


def test_compute_whittle_indices_rejects_nonindexable_arm():
    arm = NONINDEXABLE_TRANSITIONS, NONINDEXABLE_REWARDS
    is_active = compute_advantages(*arm, 0.9, np.linspace(0, 6, 601))[:, 1] > 0
    assert np.count_nonzero(np.diff(is_active)) == 3
    with pytest.raises(ValueError, match="indexable arm, but state 1"):
        compute_whittle_indices(*arm, 0.9)


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_compute_whittle_indices_scales_with_rewards(scale, offset):
    transitions, rewards = make_random_arm(0)
    expected = scale * compute_whittle_indices(transitions, rewards, 0.9)
    actual = compute_whittle_indices(transitions, scale * rewards + offset, 0.9)
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


def test_compute_whittle_indices_handles_tied_states():
    transitions, _ = make_random_arm(0)
    indices = compute_whittle_indices(transitions, [[1] * 5, [3] * 5], 0.99)
    np.testing.assert_allclose(indices, 2)


def test_compute_whittle_indices_leaves_arguments_unchanged():
    transitions, rewards = make_random_arm(0)
    compute_whittle_indices(transitions, rewards, 0.9)
    np.testing.assert_array_equal(rewards, make_random_arm(0)[1])


@pytest.mark.parametrize(
    ("transitions", "rewards", "discount", "message"),
    [
        ([np.eye(2)], np.eye(2), 0.9, r"transitions must have shape \(2, n, n\)"),
        (IDENTITY_TRANSITIONS, np.eye(3), 0.9, r"rewards must have shape \(2, 2\)"),
        ([np.eye(2), np.eye(2) / 2], np.eye(2), 0.9, r"transitions\[1, 0\] must sum"),
        (IDENTITY_TRANSITIONS, np.eye(2), 1, "discount"),
        ([np.eye(501)] * 2, np.zeros((2, 501)), 0.9, "at most 500 states"),
    ],
)
def test_compute_whittle_indices_rejects_invalid_arguments(
    transitions, rewards, discount, message
):
    with pytest.raises(ValueError, match=message):
        compute_whittle_indices(transitions, rewards, discount)
