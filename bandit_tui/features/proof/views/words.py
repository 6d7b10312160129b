"""What the proof's numbers mean. Each sentence is true of the runs in hand."""

from bandit_tui.core import bounds
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.counts import ProofCounts, guarantee
from bandit_tui.features.proof.model.dials import ProofControls
from bandit_tui.features.proof.model.run import MachineRun, ProofRun
from bandit_tui.features.proof.model.search import Sought
from bandit_tui.features.proof.model.theory import threshold, union_bound, union_limit
from bandit_tui.kit.numbers import short, subscript

_LOOSE = 2  # times the measured regret
EVENTS = (
    "An average misleads if it makes the best machine look too bad, or a bad one too good, "
    "by more than the benefit of the doubt."
)
NO_GAP = "All machines have the same mean, so no pull is a mistake and the regret is 0."


def counted(number: float, noun: str) -> str:
    figure = short(number)
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def dial_reading(controls: ProofControls, dial: str, in_full: bool) -> str:
    settings = controls.settings
    readings = {
        "alpha": ("caution", f"α {settings.alpha:g}"),
        "sigma": ("believed noise", f"σ {short(settings.sigma)}"),
        "gap": ("gap", f"Δ{subscript(controls.machine + 1)} {short(controls.gap)}"),
        "rounds": ("rounds", f"T {settings.rounds:,}"),
    }
    word, value = readings[dial]
    return f"{word} {value}" if in_full else value


# The formulas


def threshold_sentence(controls: ProofControls) -> str:
    settings = controls.settings
    pulls = threshold(settings.sigma, settings.alpha, settings.rounds, controls.gap)
    return (
        f"Doubt alone can earn machine {controls.machine + 1} up to {counted(pulls, 'pull')}, its threshold. "
        "Any more are late, and need a misleading average. Threshold u ≈ 8σ²α·ln T/Δ²."
    )


def union_sentence(settings: Settings) -> str:
    if settings.rounds <= settings.arms:
        return "The game ends before UCB has a choice to make, so there are no rounds to count."
    total = counted(union_bound(settings.alpha, settings.arms, settings.rounds), "round")
    start = f"The bounds on either chance add up to {total} (the union bound)"
    if limit := union_limit(settings.alpha):
        sentence = f"{start}, and stay below 1/(α−2) = {short(limit)} however long the game."
    else:
        sentence = f"{start}. With α ≤ 2 that sum grows with T for ever, so the proof fails."
    if settings.sigma < settings.valid_sigma:
        return f"{sentence} With σ below the machines' {short(settings.valid_sigma)}, it need not hold."
    return sentence


def promise_sentence(settings: Settings) -> str:
    bound = guarantee(settings, settings.rounds)
    if bound is None:
        cause = bounds.failed_conditions(settings.ucb, settings.valid_sigma, settings.rounds)
        return f"The proof promises nothing here: {cause}."
    return (
        "On average a bad machine gets at most 8σ²α·ln T/Δ² + α/(α−2) pulls. "
        f"Each costs its gap Δ, so the regret is at most {short(bound.regret)}."
    )


# Many runs


def events_sentence(counts: ProofCounts) -> str:
    with_event = int(counts.has_event.sum())
    if not with_event:
        return f"No average misled UCB in {counted(counts.runs, 'run')}."
    most_too_good = max((machine.too_good for machine in counts.machines), default=0)
    which = "the bad one too good in" if len(counts.machines) == 1 else "a bad one too good in up to"
    return (
        f"Averages misled in {with_event:,} of {counted(counts.runs, 'run')}. The best machine looked too bad in "
        f"{counted(counts.too_bad, 'round')} a run, and {which} {short(most_too_good)}."
    )


def not_found(counts: ProofCounts, sought: Sought) -> str:
    what = "a late pull" if sought == "late" else "a misleading average"
    return f"No run of {counts.runs:,} has {what}. Try a lower α."


def looseness_sentence(counts: ProofCounts) -> str:
    pulls = counted(sum(machine.pulls for machine in counts.machines), "bad pull")
    measured = f"Measured over {counted(counts.runs, 'run')}: {pulls} and a regret of {short(counts.pseudo_regret)}"
    if counts.regret_bound is None:
        return f"{measured}, and {short(counts.pseudo_regrets.max())} in the worst run."
    if counts.pseudo_regret == 0:
        return f"{measured}."
    times = counts.regret_bound / counts.pseudo_regret
    verdict = "is loose:" if times >= _LOOSE else "is"
    sentence = f"{measured}. The bound {verdict} {short(times, 2)} times that regret."
    worst = counts.rounds * max(machine.gap for machine in counts.machines)
    if counts.regret_bound >= worst:
        return f"{sentence} It says nothing yet: the worst possible play costs only {short(worst)}."
    return sentence


# One run


def round_sentence(run: ProofRun, t: int) -> str:
    machine = int(run.pulled[t - 1])
    start = f"Round {t:,}: UCB pulls machine {machine + 1}"
    if t <= run.settings.arms:
        return f"{start}, since it tries each once."
    events = _events_in_round(run, t)
    if run.truth.gaps[machine] == 0:
        pull = f"{start}, which is best."
    elif run.events.is_late[t - 1, machine]:
        pull = f"{start} late, past its threshold."
    else:
        pull = f"{start} early, within its threshold."
    return f"{pull} {events}"


def _events_in_round(run: ProofRun, t: int) -> str:
    too_bad = run.events.too_bad[t - 1]
    too_good = run.events.too_good[t - 1]
    best = run.truth.best + 1
    pulled = int(run.pulled[t - 1])
    flattered = 1 + (pulled if too_good[pulled] else int(too_good.argmax()))
    if too_bad and too_good.any():
        return f"Machine {best} looks too bad and {flattered} too good: both averages have left their intervals."
    if too_bad:
        return f"Machine {best} looks too bad: its average is worse than all of its interval."
    if too_good.any():
        return f"Machine {flattered} looks too good: its average is better than all of its interval."
    return "No average misleads."


def run_sentence(run: ProofRun, bad: MachineRun) -> str:
    start = f"Whole run: {counted(bad.pulls, 'pull')} of machine {bad.machine + 1}"
    if bad.unexplained:
        return f"{start}, {bad.unexplained:,} of them late with no cause. That is a bug in this program."
    if bad.late_pulls:
        return f"{start}. {bad.late_pulls:,} came late, none without a cause."
    if bad.threshold >= run.settings.rounds - 1:
        return f"{start}. The game is too short for a late one."
    return f"{start}, none late. Lower α to look for some."
