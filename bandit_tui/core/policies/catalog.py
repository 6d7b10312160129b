"""The built-in policies by name, and the reader of specs such as `ucb:alpha=0.5,sigma=1`."""

import re

import msgspec

from bandit_tui.core import rewards
from bandit_tui.core.discovery import subclasses_in
from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.observed import Rules
from bandit_tui.core.parsing import as_typed, parse_number
from bandit_tui.core.policies import builtin
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.policies.policy import AS_LOSS, AS_REWARD, BuiltinPolicy, Parameter, spellings_of
from bandit_tui.core.text import canonical_name

CATALOG = dict(sorted((policy.name, policy) for policy in subclasses_in(builtin, BuiltinPolicy)))
DEFAULT_POLICY = UCB.name
FILE_ENDINGS = (".py", ".ipynb")

# Only before the next `name=`, so that the comma of alpha=0,5 stays in its number and is refused there.
_BETWEEN_PARAMETERS = r" ?[,; ] ?(?=[^ ,;=]++ ?=)"


def names_a_file(spec: str) -> bool:
    return any(f"{ending}:" in f"{spec.lower()}:" for ending in FILE_ENDINGS)


class _Given(msgspec.Struct, frozen=True):
    """A parameter's value as a spec gives it, and the key that it has there."""

    key: str
    value: float


def builtin_policy(spec: str, rules: Rules, is_stored: bool = False) -> BuiltinPolicy:
    """Return the policy that a spec names, with defaults for the parameters that the spec leaves out."""
    if names_a_file(spec):
        raise BanditError(
            f"{quoted(spec)} is a file: only --policy and --autopilot load code, so name a built-in policy"
        )
    name, listed = _split(spec, ":")
    if "=" in name:
        raise BanditError(f"write parameters after a colon, as in {DEFAULT_POLICY}:alpha=0.5, not {quoted(spec)}")
    for each in CATALOG.values():
        if parameters := each.textbook_variants.get(re.sub(r"[\W_]", "", name.lower())):
            raise BanditError(
                f"for {quoted(name)}, write {each.name}:{parameters}, since {each.name} has other defaults"
            )
    names = {policy.name: (policy.title, *policy.other_names) for policy in CATALOG.values()}
    policy = CATALOG[canonical_name("policy", name, names)]
    given = _parse_parameters(policy, listed)
    if policy.follows_a_schedule and rules.opening_pulls:
        raise BanditError(f"{policy.name} plans its pulls from an empty record, so it cannot play with an opening")
    if reason := policy.unsuited(rules):
        raise BanditError(reason)
    if rules.speaks_of_rewards:
        given = {parameter: _as_loss_or_reward(parameter, one, is_stored) for parameter, one in given.items()}
    values = {parameter.name: _value(parameter, given.get(parameter), rules) for parameter in policy.parameters}
    return policy(spec=_canonical_spec(policy, given), **values)


def _as_loss_or_reward(parameter: Parameter, given: _Given, is_stored: bool) -> _Given:
    """Make a value in a game of rewards say whether it is a loss or a reward, or refuse the value."""
    if not parameter.is_a_loss or given.key != parameter.name:
        return given
    if is_stored:
        return _Given(given.key + AS_LOSS, given.value)
    value = as_typed(given.value)
    raise BanditError(
        f"in a game of rewards, {given.key}={value} could be a reward or a loss: "
        f"write {given.key}{AS_REWARD}={value} or {given.key}{AS_LOSS}={value}"
    )


def _value(parameter: Parameter, given: _Given | None, rules: Rules) -> float:
    if given is None:
        return parameter.default(rules)
    if given.key.endswith(AS_REWARD):
        return rewards.flip(rules.reward_offset, given.value)
    return given.value


def _split(text: str, separator: str) -> tuple[str, str]:
    before, _, after = text.partition(separator)
    return before.strip(), after.strip()


def split_parameters(listed: str, example: str) -> list[tuple[str, str]]:
    """Split a text such as `alpha=0.5,sigma=1` into each name and the text of its value."""
    single_spaced = " ".join(listed.split())
    items = re.split(_BETWEEN_PARAMETERS, single_spaced.rstrip(",; "))
    for item in items:
        if "=" not in item:
            raise BanditError(f"write parameters as {example}, not {quoted(item)}")
    return [_split(item, "=") for item in items]


def has_parameters(spec: str) -> bool:
    return "=" in spec.rpartition(":")[2] and not spec.lower().endswith(FILE_ENDINGS)


def spec_with(spec: str, listed: str) -> str:
    """Return the spec with more parameters, given as a text such as `alpha=0.5`."""
    return f"{spec}{',' if has_parameters(spec) else ':'}{listed}"


def _parse_parameters(policy: type[BuiltinPolicy], listed: str) -> dict[Parameter, _Given]:
    if not listed:
        return {}
    if not policy.parameters:
        raise BanditError(f"{policy.name} takes no parameters")
    known = {key: parameter for parameter in policy.parameters for key in parameter.keys}
    given: dict[Parameter, _Given] = {}
    for spelling, text in split_parameters(listed, example=f"{policy.name}:{policy.parameters[0].name}=VALUE"):
        key = canonical_name(f"{policy.name} parameter", spelling, spellings_of(policy.parameters))
        label = f"{policy.name}'s {key}"
        parameter = known[key]
        if parameter in given:
            raise BanditError(f"{policy.name}'s {parameter.name} is given twice")
        value = parse_number(label, text)
        parameter.check(label, value)
        given[parameter] = _Given(key, value)
    return given


def _canonical_spec(policy: type[BuiltinPolicy], given: dict[Parameter, _Given]) -> str:
    if not given:
        return policy.name
    in_order = [given[parameter] for parameter in policy.parameters if parameter in given]
    listed = ",".join(f"{one.key}={as_typed(one.value)}" for one in in_order)
    return f"{policy.name}:{listed}"
