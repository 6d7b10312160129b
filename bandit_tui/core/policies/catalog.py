"""The built-in policies by name, and the reader of specs such as `ucb:alpha=0.5,sigma=1`."""

from collections.abc import Callable

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError, quoted, unknown
from bandit_tui.core.observed import Rules
from bandit_tui.core.policies import indices
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.typed import as_typed, parse_number


class Entry(msgspec.Struct, frozen=True):
    title: str
    summary: str
    function: Callable[..., Floats]
    parameters: tuple[str, ...] = ()


# From weakest to strongest, by mean pseudo-regret in the default game.
CATALOG = {
    "uniform": Entry("Uniform", "pulls at random and never learns", indices.uniform),
    "etc": Entry("ETC", "tries each machine m times, then commits", indices.explore_then_commit, ("m",)),
    "ucb": Entry("UCB", "gives every machine the benefit of the doubt", indices.ucb, ("alpha", "sigma")),
    "ucb-delta": Entry("UCB-δ", "UCB with one fixed confidence level", indices.ucb_delta, ("delta", "sigma")),
    "moss": Entry("MOSS", "stops doubting a machine after T/N pulls", indices.moss, ("sigma",)),
    "epsilon-greedy": Entry("ε-greedy", "greedy, but now and then at random", indices.epsilon_greedy, ("epsilon",)),
    "thompson": Entry("Thompson", "bets on a random draw from its beliefs", indices.thompson, ("sigma",)),
    "kl-ucb": Entry("KL-UCB", "UCB with tight bounds for values in [0, 1]", indices.kl_ucb),
    "greedy": Entry("Greedy", "takes the best average; risks a disaster", indices.greedy),
    "gittins": Entry("Gittins", "plans ahead to the last round; near-optimal", indices.gittins),
}


def _check_m(name: str, value: float) -> None:
    limits.check_positive(name, value)
    if not value.is_integer():
        raise BanditError(f"{name} must be a whole number, not {value:g}")


_CHECKS: dict[str, Callable[[str, float], None]] = {
    "alpha": limits.check_positive,
    "sigma": limits.check_positive,
    "delta": limits.check_risk,
    "epsilon": limits.check_probability,
    "m": _check_m,
}


def _defaults(rules: Rules) -> dict[str, float]:
    return {"alpha": rules.alpha, "sigma": rules.sigma, "delta": rules.horizon**-2, "epsilon": 0.1, "m": 10}


def unsuited(name: str, rules: Rules) -> str | None:
    """Why this policy cannot play under these rules, if it cannot."""
    if name == "kl-ucb" and rules.kind == "real":
        return "kl-ucb needs every loss to lie in [0, 1], and these machines can go outside it"
    if name == "gittins" and rules.kind != "bernoulli":
        return "gittins plays Bernoulli machines only"
    if name == "gittins" and rules.horizon > limits.MAX_GITTINS_ROUNDS:
        return f"gittins plans at most {limits.MAX_GITTINS_ROUNDS} rounds, not {rules.horizon:,}"
    return None


def names_a_file(spec: str) -> bool:
    return ".py:" in spec or spec.endswith(".py")


def builtin_policy(spec: str, rules: Rules) -> Policy:
    name, _, listed = (part.strip() for part in spec.partition(":"))
    if names_a_file(spec):
        raise BanditError(f"{quoted(spec)} is a file: only --policy and --autopilot load code")
    if name not in CATALOG:
        raise unknown("policy", name, CATALOG)
    given = _parse_parameters(name, listed)
    if reason := unsuited(name, rules):
        raise BanditError(reason)
    entry, values = CATALOG[name], _defaults(rules) | given
    written = ",".join(f"{key}={as_typed(given[key])}" for key in entry.parameters if key in given)
    parameters = {key: values[key] for key in entry.parameters}
    return Policy(name, f"{name}:{written}" if written else name, entry.title, entry.function, parameters)


def _parse_parameters(name: str, listed: str) -> dict[str, float]:
    known = CATALOG[name].parameters
    given: dict[str, float] = {}
    for item in listed.split(",") if listed else ():
        key, equals, text = (part.strip() for part in item.partition("="))
        if not known:
            raise BanditError(f"{name} takes no parameters")
        if not equals:
            raise BanditError(f"write parameters as {name}:{known[0]}=VALUE, not {quoted(item)}")
        if key not in known:
            raise unknown(f"{name} parameter", key, known)
        if key in given:
            raise BanditError(f"{name}'s {key} is given twice")
        given[key] = parse_number(f"{name}'s {key}", text)
        _CHECKS[key](f"{name}'s {key}", given[key])
    return given
