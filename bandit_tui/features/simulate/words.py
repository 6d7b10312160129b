"""What a simulation's report says about its figures, and about theory."""

from collections.abc import Sequence

from bandit_tui.core import bounds
from bandit_tui.core.policies.catalog import CATALOG, has_parameters
from bandit_tui.core.policies.policy import GuaranteedPolicy, Policy
from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.core.runs.summary import why_no_bounds
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.words import lai_robbins_remark
from bandit_tui.features.simulate.model import GAP, Study
from bandit_tui.kit.captions import machines_sentence, runs_sentence
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short

_IN_ONE_ORDER = (
    "The machines keep their order in every run, which helps or harms a policy that gives ties to the first. "
    "For a fair comparison, add --shuffle."
)
SCORE_GLOSS = (
    "Pseudo-regret adds up the gaps of the machines pulled; a gap is how far a machine's mean is from the best. "
    "Lower is better. s.e. is the standard error of the mean."
)


def with_error(value: float, error: float | None, notation: Notation) -> str:
    if error is None:
        return notation.gap(value)
    return f"{notation.gap(value)} ± {notation.gap(error)}"


def on_the_two_regrets(simulation: Simulation) -> str:
    remark = "Regret counts the actual outcomes, and has the same expectation as pseudo-regret."
    distances = [
        abs(result.pseudo_regret - result.regret) / result.luck_standard_error
        for result in simulation.policies
        if result.luck_standard_error
    ]
    if distances:
        remark += f" Here the two differ by at most {max(distances):.1f} standard errors; over 3 is rare by chance."
    return remark


def on_the_bounds(simulation: Simulation, policies: Sequence[Policy], settings: Settings) -> list[str]:
    """Explain the guarantees and Lai and Robbins' bound, or why this game has none."""
    if reason := why_no_bounds(settings):
        return [f"The regret bounds and Lai and Robbins' lower bound do not cover this game: {reason}."]
    remarks = []
    for result, policy in zip(simulation.policies, policies, strict=True):
        if remark := _on_the_guarantee(result, policy, settings):
            remarks.append(remark)
    if simulation.lai_robbins is not None:
        worst = bounds.worst_regret(settings.listed or (), settings.rounds)
        remarks.append(lai_robbins_remark(simulation.lai_robbins, worst, Notation.of(settings)))
    return remarks


def _on_the_guarantee(result: PolicyResult, policy: Policy, settings: Settings) -> str | None:
    """Say why a policy's guarantee does not hold or is of no use here, or return None if neither is so."""
    if isinstance(policy, GuaranteedPolicy):
        reason = bounds.failed_conditions(policy, settings.valid_sigma, settings.rounds)
        if reason:
            return f"No regret bound for {result.policy}: {reason}."
    assert settings.listed is not None
    worst = bounds.worst_regret(settings.listed, settings.rounds)
    if result.bound is not None and result.bound >= worst > 0:
        return f"The regret bound for {result.policy} is no use here: no run's pseudo-regret can exceed {short(worst)}."
    return None


def swept_name(study: Study, place: int, in_words: bool = False) -> str:
    """Name a policy and, where several parameters are swept, the one that is its own."""
    plan = study.plan
    name = plan.names[place]
    point, _ = study.results_of(place)[0]
    has_its_own = len(plan.sweeps) > 1 and point.policies[point.places.index(place)].spec != name
    if plan.labels:
        name = plan.labels[place]
    elif in_words and len(set(map(_spec_in_words, plan.names))) == len(set(plan.names)):  # or two would look alike
        name = _spec_in_words(name)
    if point.sweep and has_its_own:
        return f"{name}, by {symbol_of(point.sweep.name) if in_words else point.sweep.name}"
    return name


def _spec_in_words(spec: str) -> str:
    """Write a policy for a legend: "ucb:alpha=0.5" becomes "UCB, α = 0.5"."""
    name = spec.rpartition(":")[0] if has_parameters(spec) else spec
    listed = spec[len(name) + 1 :]
    title = name.rpartition(".py:")[2]
    if name in CATALOG:
        title = CATALOG[name].long_title or CATALOG[name].title
    values = [f"{symbol_of(key)} = {value}" for key, _, value in (part.partition("=") for part in listed.split(","))]
    return ", ".join([title, *values]) if listed else title


def symbol_of(parameter: str) -> str:
    symbols = {each.name: each.symbol for policy in CATALOG.values() for each in policy.parameters}
    return symbols.get(parameter, parameter)


def _gap_sentence(settings: Settings) -> str:
    noun, sign, worse = ("reward", "+", "lower") if settings.rewards else ("loss", "−", "higher")
    best = f"½ {sign} Δ/2" if settings.kind == "bernoulli" else "0"
    place = "Its place is shuffled" if settings.shuffle else "It comes first"
    return f"The best machine's mean {noun} is {best}, and every other's is {worse} by the gap Δ. {place}."


def score_glosses(settings: Settings) -> list[str]:
    """Explain the scores, and warn where the order of the machines may have a part in them."""
    if settings.listed is None or settings.shuffle:
        return [SCORE_GLOSS]
    return [SCORE_GLOSS, _IN_ONE_ORDER]


def study_caption(study: Study) -> str:
    """Describe the machines, the runs and the policies' defaults, but for what a sweep varies."""
    first = study.first.settings
    points = study.plan.points
    names = ("arms", "rounds", "spoken_means", "noise", "sigma", "alpha")
    varied = {name for name in names for point in points if getattr(point.settings, name) != getattr(first, name)}
    sentences = [machines_sentence(first, varied)]
    if any(sweep.name == GAP for sweep in study.plan.sweeps):
        sentences.append(_gap_sentence(first))
    if len({point.settings.rules.reward_offset for point in points}) > 1:
        sentences.append("Within this sweep a reward changes from 1 − loss to −loss, which can change a policy's play.")
    policies = [policy for point in points for policy in point.policies]
    return " ".join([*sentences, runs_sentence(first, study.first.report.runs, policies, varied)])
