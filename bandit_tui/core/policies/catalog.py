"""The built-in policies by name, and the reader of specs such as `ucb:alpha=0.5,sigma=1`."""

from bandit_tui.core.discovery import subclasses_in
from bandit_tui.core.errors import BanditError, quoted, unknown
from bandit_tui.core.observed import Rules
from bandit_tui.core.parsing import as_typed, parse_number
from bandit_tui.core.policies import builtin
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.policies.policy import BuiltinPolicy

_FOUND = sorted(subclasses_in(builtin, BuiltinPolicy), key=lambda policy: policy.rung or 0)

LADDER = {policy.name: policy for policy in _FOUND if policy.rung is not None}  # the weakest first
CATALOG = LADDER | {policy.name: policy for policy in _FOUND}
DEFAULT_POLICY = UCB.name


def names_a_file(spec: str) -> bool:
    return ".py:" in spec or spec.endswith(".py")


def builtin_policy(spec: str, rules: Rules) -> BuiltinPolicy:
    if names_a_file(spec):
        raise BanditError(f"{quoted(spec)} is a file: only --policy and --autopilot load code")
    name, listed = _split(spec, ":")
    if name not in CATALOG:
        raise unknown("policy", name, CATALOG)
    policy = CATALOG[name]
    given = _parse_parameters(policy, listed)
    if reason := policy.unsuited(rules):
        raise BanditError(reason)
    defaults = {parameter.name: parameter.default(rules) for parameter in policy.parameters}
    return policy(spec=_canonical_spec(policy, given), **(defaults | given))


def _split(text: str, separator: str) -> tuple[str, str]:
    before, _, after = text.partition(separator)
    return before.strip(), after.strip()


def _parse_parameters(policy: type[BuiltinPolicy], listed: str) -> dict[str, float]:
    if not listed:
        return {}
    if not policy.parameters:
        raise BanditError(f"{policy.name} takes no parameters")
    known = {parameter.name: parameter for parameter in policy.parameters}
    given: dict[str, float] = {}
    for item in listed.split(","):
        if "=" not in item:
            example = f"{policy.name}:{policy.parameters[0].name}=VALUE"
            raise BanditError(f"write parameters as {example}, not {quoted(item)}")
        key, text = _split(item, "=")
        if key not in known:
            raise unknown(f"{policy.name} parameter", key, known)
        label = f"{policy.name}'s {key}"
        if key in given:
            raise BanditError(f"{label} is given twice")
        given[key] = parse_number(label, text)
        known[key].check(label, given[key])
    return given


def _canonical_spec(policy: type[BuiltinPolicy], given: dict[str, float]) -> str:
    if not given:
        return policy.name
    in_order = [parameter.name for parameter in policy.parameters if parameter.name in given]
    listed = ",".join(f"{key}={as_typed(given[key])}" for key in in_order)
    return f"{policy.name}:{listed}"
