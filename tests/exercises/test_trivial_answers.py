"""An answer that ignores the task earns at most a tenth of the points."""

import inspect
from functools import cache

import pytest

import bandits
from banditbook.grading.sandbox.protocol import create_in_process_proxy
from banditbook.grading.scoring import load_checks, run_checks
from tests.exercises.catalogue import (
    for_each_marked_exercise,
)

pytestmark = [
    for_each_marked_exercise,
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

# Each replaces every `raise NotImplementedError` of a starter.
TRIVIAL_STATEMENTS = [
    "return None",
    "return 0",
    "return 1",
    "return 0.5",
    "return 1, 1",
    "return float('nan')",
    "return get_first_argument(locals())",
    "return np.zeros_like(get_first_argument(locals()))",
    "return np.ones_like(x := get_first_argument(locals())) / np.shape(x)[-1]",
    "raise ValueError",
    "raise IndexError",
]
# Values for the required parameters of a library class that the exercise lacks.
DEFAULT_ARGUMENTS = {
    "epsilon": 0.1,
    "c": 2,
    "gamma": 0.1,
    "sigma": 1,
    "horizon": 1000,
    "eta": 0.1,
    "discount": 0.99,
    "window": 100,
}
LIBRARY_PACKAGES = ("agents", "environments", "theory", "inference")


def get_first_argument(arguments):
    return next((value for name, value in arguments.items() if name != "self"), None)


def load_starter(exercise, statement):
    """Return the starter's answer, with `statement` as each unwritten body."""
    source = exercise.starter.replace("raise NotImplementedError", statement)
    namespace = {"get_first_argument": get_first_argument}
    exec("import numpy as np\n" + source, namespace)
    return namespace[exercise.answer_name]


def create_uniform_agent_class(starter_class):
    class UniformAgent(starter_class):
        def probabilities(self):
            return [1 / self.k] * self.k

        def select_action(self):
            return self.rng.integers(self.k)

    return UniformAgent


def create_library_adapter(target, signature):
    """Return a function with `signature` that passes its arguments on by name."""
    parameters = inspect.signature(target).parameters

    def call_target(*args, **kwargs):
        arguments = {
            name: value
            for name, value in DEFAULT_ARGUMENTS.items()
            if name in parameters
            and parameters[name].default is inspect.Parameter.empty
        }
        arguments |= signature.bind(*args, **kwargs).arguments
        return target(**{k: v for k, v in arguments.items() if k in parameters})

    return call_target


@cache
def list_library_parameters():
    """Return the parameter names of each public callable in LIBRARY_PACKAGES."""
    parameter_names = {}
    for name in bandits.__all__:
        target = getattr(bandits, name)
        module_name = getattr(target, "__module__", "").removeprefix("banditbook.")
        if callable(target) and module_name.startswith(LIBRARY_PACKAGES):
            parameter_names[name] = list(inspect.signature(target).parameters)
    return parameter_names


def find_library_answers(signature):
    """Adapt each public callable whose first parameter is that of `signature`."""
    return {
        name: create_library_adapter(getattr(bandits, name), signature)
        for name, parameter_names in list_library_parameters().items()
        if parameter_names[:1] == list(signature.parameters)[:1]
    }


def find_rewarded_answers(exercise, answers):
    """Return the checks passed by each answer that earns over a tenth."""
    checks, rewarded = load_checks(exercise.checks), {}
    for name, answer in answers.items():
        report = run_checks(checks, create_in_process_proxy(answer)).report
        if report.passed_points > exercise.points / 10:
            rewarded[name] = [o.name for o in report.outcomes if o.passed]
    return rewarded


@pytest.mark.slow
def test_checks_reject_trivial_answers(exercise):
    answers = {line: load_starter(exercise, line) for line in TRIVIAL_STATEMENTS}
    starter = answers["return None"]
    if inspect.isclass(starter) and issubclass(starter, bandits.Agent):
        answers["uniform agent"] = create_uniform_agent_class(starter)
    assert find_rewarded_answers(exercise, answers) == {}


@pytest.mark.slow
def test_checks_reject_unchanged_library_code(exercise):
    signature = inspect.signature(load_starter(exercise, "pass"))
    assert find_rewarded_answers(exercise, find_library_answers(signature)) == {}
