import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits

EVEN = {"A": 0.5, "B": 0.5}
TRUTH = np.array([[0.2, 0.5], [0.7, 0.3]])  # by context and arm; the policy earns 0.6


@pytest.fixture
def log():
    """Arm A is clicked 9 times in 90, and arm B 9 times in 10."""
    return pd.DataFrame(
        {
            "action": ["A"] * 90 + ["B"] * 10,
            "reward": [True] * 9 + [False] * 82 + [True] * 9,
            "p": [0.9] * 90 + [0.1] * 10,
        },
        index=range(100, 200),
    )


def evaluate_log(log, policy=EVEN, **options):
    return bandits.evaluate_policy(log, policy, **{"propensity": "p"} | options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "inverse propensity"},
        {"method": "doubly robust", "model": {"B": 7, "A": -3}},
        {"method": "direct", "model": {"B": 0.9, "A": 0.1}, "propensity": None},
    ],
)
def test_evaluate_policy_reweights_unbalanced_log(log, options):
    assert evaluate_log(log, **options).value == pytest.approx(0.5)


def test_evaluate_policy_normal_interval_matches_formula(log):
    result = evaluate_log(log, {"A": 0, "B": 1}, confidence=0.9, interval="normal")
    se = np.sqrt(0.9 * 0.1 / 10 * 100 / 99)
    assert (result.value, result.effective_rows) == pytest.approx((0.9, 10))
    assert result.high - result.low == pytest.approx(2 * 1.644854 * se)
    assert repr(result).startswith(
        "self-normalised: 0.900, 90% interval [0.743, 1.057]"
    )


def test_evaluate_policy_accepts_equivalent_policy_formats(log):
    expected = evaluate_log(log, {"A": 0, "B": 1})
    table = pd.DataFrame({"B": True, "A": False}, log.index)
    assert evaluate_log(log.assign(new="B"), "new") == expected
    assert evaluate_log(log, table) == expected
    for column in pd.Series("B", log.index), np.full(100, "B"), ["B"] * 100:
        assert evaluate_log(log, column) == expected
    assert evaluate_log(log, {"B": 1}, arms="AB") == expected
    assert evaluate_log(log, {"B": 1}) == expected
    assert evaluate_log(log, pd.Series({"B": 1, "A": 0})) == expected
    assert evaluate_log(log, [0, 1], arms=["A", "B"]) == expected
    assert evaluate_log(log, table.to_numpy(), arms=["B", "A"]) == expected
    for other in log.convert_dtypes(), log.astype("category"), log.astype(object):
        assert evaluate_log(other.assign(new="B"), "new") == expected


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("reward", None, "missing"),
        ("reward", "yes", "finite number"),
        ("reward", np.inf, "finite number"),
        ("action", None, "missing"),
        ("action", "b", "not one of the arms"),
        ("p", np.nan, "missing"),
        ("p", 0, r"\(0, 1\]"),
        ("p", 1.5, r"\(0, 1\]"),
        ("reward", 1e308, "within"),
        ("p", "10%", "finite number"),
    ],
)
def test_evaluate_policy_reports_row_and_column_of_invalid_entry(
    log, name, value, message
):
    log = log.astype(object)
    log.loc[142, name] = value
    with pytest.raises(ValueError, match=f"row 142, column '{name}'.*{message}"):
        evaluate_log(log)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"propensity": None}, "give either propensity="),
        ({"uniform": True}, "give either propensity="),
        ({"propensity": None, "uniform": True}, "not uniform"),
        ({"propensity": None, "uniform": True, "method": "replay"}, "not uniform"),
        ({"method": "replay"}, "row 100, column 'p'.*replay is biased"),
        ({"reward": "click"}, "reward must name exactly one column"),
        ({"method": "mean"}, "method must be one of"),
        ({"method": "direct"}, "model is needed"),
        ({"model": EVEN}, "model is needed"),
        ({"method": "direct", "model": {"A": 1}}, "'B', but model leaves it out"),
        ({"confidence": 95}, "confidence"),
        ({"interval": "wide"}, "interval must be one of"),
        ({"policy": "C"}, "neither one of the arms"),
        ({"policy": np.ma.masked_equal([0.5, 0.5], 0.5), "arms": "AB"}, "masked"),
        ({"propensity": 0.5}, "not uniform"),
        ({"propensity": 1.5}, r"\(0, 1\]"),
        ({"reward_range": (0, 0.5)}, "rewards range from 0 to 1"),
        ({"reward_range": (1, 0)}, "low < high"),
        ({"min_propensity": 0.2}, "holds a propensity of 0.1"),
        ({"count": "p"}, "whole number"),
        ({"count": "reward", "trials": "reward"}, "not both"),
        ({"missing_reward": "skip"}, "number or 'drop'"),
        ({"policy": {"A": 0.5, "B": 0.4}}, "add up to 0.9"),
        ({"policy": {"A": -0.5, "B": 1.5}}, r"in \[0, 1\]"),
        ({"policy": {"A": 0, "B": 0.5, "C": 0.5}}, "'C', which the log never does"),
        ({"policy": {"C": 1}, "arms": "AB"}, "policy names"),
        ({"policy": pd.DataFrame(EVEN, range(100))}, "no row labelled"),
        ({"policy": pd.Series(["B"] * 100)}, "no row labelled"),
        ({"policy": ["B"] * 99 + [None]}, "row 199, column 'policy'.*missing"),
        ({"method": "direct", "model": EVEN, "propensity": "reward"}, r"\(0, 1\]"),
        ({"policy": "action", "method": "direct", "model": [0, 1]}, "with arms="),
        ({"policy": len}, "policy must be a dict"),
    ],
)
def test_evaluate_policy_rejects_invalid_options(log, options, message):
    with pytest.raises(ValueError, match=message):
        evaluate_log(log, **options)


def test_evaluate_policy_replay_rejects_false_uniform_propensities(log):
    with pytest.raises(ValueError, match="not uniform"):
        evaluate_log(log.assign(p=0.5), method="replay")


@pytest.mark.parametrize(
    "options",
    [
        {"arms": 2},
        {"arms": {"A", "B"}},
        {"uniform": "no"},
        {"propensity": np.ones(100)},
    ],
)
def test_evaluate_policy_rejects_wrong_types(log, options):
    with pytest.raises(TypeError, match=f"{next(iter(options))} must be"):
        evaluate_log(log, **options)


def test_evaluate_policy_reports_position_for_duplicate_labels(log):
    log.loc[142, "p"] = np.nextafter(1, 2)
    with pytest.raises(ValueError, match=r"row 7 \(position 42\).*holds 1.0000000"):
        evaluate_log(log.set_axis([7] * 100))


@pytest.mark.parametrize("model", [[0.1, 0.9], {2: 5.0, 1: 0.9, 0: 0.1}])
def test_evaluate_policy_model_is_independent_of_row_order(log, model):
    log = log.assign(action=(log.action == "B").astype(int), new=1)
    for rows in log, log[::-1]:
        result = evaluate_log(rows, "new", method="direct", model=model)
        assert result.value == pytest.approx(0.9)


def simulate_log(rng, arm_1_probabilities, row_count=600):
    context = rng.integers(2, size=row_count)
    probability = np.array(arm_1_probabilities)[context]
    action = (rng.random(row_count) < probability).astype(int)
    return pd.DataFrame(
        {
            "context": context,
            "action": action,
            "reward": rng.random(row_count) < TRUTH[context, action],
            "p": np.where(action, probability, 1 - probability),
            "best": 1 - context,
        }
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "method", ["replay", "inverse propensity", "self-normalised", "doubly robust"]
)
def test_evaluate_policy_bias_and_standard_error(method):
    rng, runs, estimates = np.random.default_rng(0), 100, []
    options = {"model": {0: 0.9, 1: 0.1}} if method == "doubly robust" else {}
    for _ in range(runs):
        log = simulate_log(rng, [0.5, 0.5] if method == "replay" else [0.2, 0.6])
        estimates.append(evaluate_log(log, "best", method=method, **options))
    estimates = pd.DataFrame(estimates)
    assert abs(estimates.value.mean() - 0.6) < 4 * estimates.value.sem()
    assert estimates.se.mean() == pytest.approx(
        estimates.value.std(), rel=4 / (2 * runs) ** 0.5
    )
    covered = ((estimates.low < 0.6) & (estimates.high > 0.6)).sum()
    assert stats.binomtest(covered, runs, 0.95, "less").pvalue > 1e-4


@pytest.mark.parametrize("believed", [[0.2, 0.6], [0.5, 0.9]])
def test_evaluate_policy_matches_bias_and_variance_formulas(believed):
    p, p_hat = (np.array([1 - np.array(b), b]).T for b in ([0.2, 0.6], believed))
    pi, model = np.array([[0.3, 0.7], [0.9, 0.1]]), np.array([[0.6, 0.1], [0.2, 0.8]])
    x, a, r = np.array(
        [
            (x, a, r)
            for x, a, r in np.ndindex(2, 2, 2)
            for _ in range(round(100 * p[x, a] * abs(1 - r - TRUTH[x, a])))
        ]
    ).T
    log = pd.DataFrame({"action": a, "reward": r, "p": p_hat[x, a]})
    result = evaluate_log(log, pi[x], method="doubly robust", model=model[x])
    e, w, values = model - TRUTH, pi / p, (pi * TRUTH).sum(axis=1)
    bias = (pi * e * (1 - p / p_hat)).sum() / 2
    assert result.value == pytest.approx(values.mean() + bias)
    if (p == p_hat).all():
        noise = (p * w**2 * TRUTH * (1 - TRUTH)).sum() / 2
        choice = ((p * (w * e) ** 2).sum(axis=1) - (pi * e).sum(axis=1) ** 2).mean()
        assert result.se**2 * 199 == pytest.approx(values.var() + noise + choice)


def test_evaluate_policy_replay_of_stochastic_policy():
    log = simulate_log(np.random.default_rng(0), [0.5, 0.5], 40_000)
    result = evaluate_log(log, 0.1 + 0.8 * np.eye(2)[log.best], method="replay")
    assert abs(result.value - 0.565) < 4 * result.se


@pytest.mark.parametrize("method", ["replay", "inverse propensity", "self-normalised"])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_evaluate_policy_rejects_context_dependent_uniform_claim(method, noise):
    log = simulate_log(np.random.default_rng(0), [0.9, 0.1])
    policy = abs(np.eye(2)[log.best] - noise) if noise else "best"
    with pytest.raises(ValueError, match="not uniform.*agrees with the policy"):
        bandits.evaluate_policy(log, policy, uniform=True, method=method)


def test_evaluate_policy_tests_agreement_within_each_mode():
    counts = np.array([[200, 100, 0], [100, 0, 200], [0, 200, 100]])
    assert {*counts.sum(axis=0), *counts.sum(axis=1), counts.trace()} == {300}
    best, action = np.divmod(np.repeat(range(9), counts.ravel()), 3)
    log = pd.DataFrame({"best": best, "action": action, "reward": 1})
    with pytest.raises(ValueError, match="0 of the 300 rows where that favours arm 1"):
        bandits.evaluate_policy(log, "best", uniform=True)


@pytest.mark.parametrize("order", ["action", "reward", "context"])
def test_evaluate_policy_accepts_sorted_uniform_log(order):
    log = simulate_log(np.random.default_rng(0), [0.5, 0.5], 40_000)
    log = log.assign(price=5 + log.action).sort_values(order, ignore_index=True)
    result = bandits.evaluate_policy(log, "best", uniform=True)
    assert abs(result.value - 0.6) < 4 * result.se


def test_evaluate_policy_doubly_robust_with_wrong_propensities():
    rng = np.random.default_rng(0)
    train, log = (simulate_log(rng, [0.2, 0.9], 40_000).assign(p=0.5) for _ in range(2))
    model = bandits.predict_rewards(train, log, ["context"])
    assert np.allclose(model, TRUTH[log.context], atol=0.04)
    result = evaluate_log(log, "best", method="doubly robust", model=model)
    assert result.value == pytest.approx(0.6, abs=0.02)
    mean_weight = 2 * (log.action == log.best).mean()
    assert f"weights average {mean_weight:.2f}" in evaluate_log(log, "best").caution


def test_evaluate_policy_normal_interval_caution_without_clicks():
    log = simulate_log(np.random.default_rng(0), [0.5, 0.5])
    assert not evaluate_log(log, "best", interval="normal").caution
    assert "few rewards" in repr(
        evaluate_log(log.assign(reward=0), "best", interval="normal")
    )


@pytest.mark.parametrize("method", ["self-normalized", "Self_Normalised", "SNIPS"])
def test_evaluate_policy_accepts_method_spellings(log, method):
    assert evaluate_log(log, method=method) == evaluate_log(log)


def test_evaluate_policy_accepts_one_arm_and_default_propensity_column(log):
    renamed = log.rename(columns={"p": "propensity"})
    assert bandits.evaluate_policy(renamed, "B") == evaluate_log(log, {"A": 0, "B": 1})


def test_evaluate_policy_accepts_constant_propensity_and_boolean_arms():
    log = simulate_log(np.random.default_rng(0), [0.5, 0.5])
    expected = evaluate_log(log, "best")
    assert evaluate_log(log, "best", propensity=0.5) == expected
    assert evaluate_log(log, log.context == 0) == expected
    assert evaluate_log(log.astype({"action": bool}), "best") == expected
    by_arm = evaluate_log(log.astype({"action": bool}), {0: 0, 1: 1})
    assert by_arm == evaluate_log(log, True)


def test_evaluate_policy_matches_policy_and_model_by_label():
    log = simulate_log(np.random.default_rng(0), [0.2, 0.6])
    model = pd.DataFrame(TRUTH[log.context])
    table = pd.DataFrame(np.eye(2)[log.best])
    part = log[100:]
    expected = evaluate_log(part, "best", method="DR", model=model[100:])
    for policy in log.best[::-1], table.iloc[::-1, ::-1]:
        result = evaluate_log(part, policy, method="DR", model=model.iloc[::-1, ::-1])
        assert result == expected


def get_numbers(estimate):
    fields = "value", "se", "low", "high", "effective_rows", "rows"
    return [getattr(estimate, field) for field in fields]


@pytest.mark.slow
@pytest.mark.parametrize("interval", ["bootstrap", "betting", "normal"])
@pytest.mark.parametrize("method", ["replay", "IPS", "SNIPS", "DR"])
def test_evaluate_policy_aggregated_counts_equal_rows(method, interval):
    probabilities = [0.5, 0.5] if method == "replay" else [0.2, 0.6]
    log = simulate_log(np.random.default_rng(0), probabilities)
    options = {"method": method, "interval": interval}
    if method == "DR":
        options["model"] = {0: 0.4, 1: 0.5}
    expected = pytest.approx(get_numbers(evaluate_log(log, "best", **options)))
    counts = log.value_counts().reset_index(name="n")
    assert get_numbers(evaluate_log(counts, "best", count="n", **options)) == expected
    groups = log.groupby(["action", "p", "best"], as_index=False).reward
    totals = groups.agg(reward="sum", n="size")
    assert get_numbers(evaluate_log(totals, "best", trials="n", **options)) == expected


def test_evaluate_policy_rejects_totals_given_as_single_rewards():
    totals = pd.DataFrame({"action": list("AB"), "reward": [9, 12], "n": 100, "p": 0.5})
    with pytest.raises(ValueError, match="pass trials='n'"):
        evaluate_log(totals, count="n")
    with pytest.raises(ValueError, match="row 1.*number of successes"):
        evaluate_log(totals.assign(n=10), trials="n")


def test_evaluate_policy_missing_reward_options(log):
    pending = log.assign(reward=log.reward.astype(float).mask(log.index > 195))
    assert evaluate_log(pending, missing_reward="drop") == evaluate_log(log[:96])
    assert evaluate_log(pending, missing_reward=0) == evaluate_log(pending.fillna(0))


@pytest.mark.slow
def test_evaluate_policy_memory_is_independent_of_arm_count():
    rng, row_count, k = np.random.default_rng(0), 50_000, 1000
    log = pd.DataFrame({"action": rng.integers(k, size=row_count), "reward": 0})
    policy = dict.fromkeys(range(k), 1 / k)
    tracemalloc.start()
    bandits.compare_policies(log, policy, 0, uniform=True, method="DR", model=policy)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < row_count * k  # an eighth of one dense table


@pytest.mark.parametrize("method", ["replay", "IPS", "SNIPS", "DR", "direct"])
def test_compare_policies_equals_difference_of_values(method):
    log = simulate_log(np.random.default_rng(0), [0.5, 0.5])
    options = {"propensity": "p", "method": method}
    if method in ("DR", "direct"):
        options["model"] = TRUTH[log.context]
    first, second = (evaluate_log(log, p, **options).value for p in ("best", 0))
    result = bandits.compare_policies(log, "best", 0, **options)
    assert result.value == pytest.approx(first - second)
    reverse = bandits.compare_policies(log, 0, "best", **options)
    assert (reverse.low, reverse.high) == pytest.approx((-result.high, -result.low))
    against_log = bandits.compare_policies(log, "best", **options)
    assert against_log.value == pytest.approx(first - log.reward.mean())


def test_compare_policies_matches_paired_t_statistic():
    log = simulate_log(np.random.default_rng(0), [0.2, 0.6])
    terms = [(log.action == arm) * log.reward / log.p for arm in (log.best, 0)]
    result = bandits.compare_policies(log, "best", 0, propensity="p", method="IPS")
    assert result.value / result.se == pytest.approx(stats.ttest_rel(*terms).statistic)


def test_compare_policies_of_identical_policies_is_zero(log):
    result = bandits.compare_policies(log, EVEN, EVEN, propensity="p")
    assert (result.value, result.low, result.high) == (0, 0, 0)


def test_compare_policies_names_unknown_option(log):
    with pytest.raises(TypeError, match="no option 'alpha'"):
        bandits.compare_policies(log, "A", "B", alpha=0.05)


def test_compare_policies_accepts_experiment_log():
    experiment = bandits.Experiment(
        ["old", "new", "other"],
        bandits.BernoulliThompsonAgent,
        min_probability=0.3,
        seed=0,
    )
    for _ in range(200):
        decision = experiment.select_arm()
        experiment.record_reward(decision.id, int(decision.arm == "new"))
    log = experiment.to_frame()
    result = bandits.compare_policies(log, {"new": 1, "old": 0}, {"old": 1, "new": 0})
    assert result == bandits.compare_policies(log, "new", "old")
    assert result.value == pytest.approx(1) and result.low > 0.8
