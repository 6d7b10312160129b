"""The proof's sentences. Each is true of the game and the runs in hand."""

from bandit_tui.core import bounds
from bandit_tui.core.deal import deal_machines
from bandit_tui.core.policies.policy import GuaranteedPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.runs import MachineRun, ProofCounts, ProofRun, guarantee
from bandit_tui.features.proof.model.state import ProofState
from bandit_tui.features.proof.model.theory import union_bound, union_limit
from bandit_tui.kit.captions import machines_sentence, runs_sentence
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_LOOSE = 2  # times the measured regret
EVENTS = (
    "An average misleads if it deviates from its true mean by a whole bonus. The two events are "
    "that the best machine looks too bad, and that a worse one looks too good."
)
GROWTH = (
    "Pseudo-regret adds up the gaps of all pulls; its mean is the expected regret R_T. "
    "Each step along the axis is ten times the rounds, so growth like ln T is a straight line."
)
TABLE_MEANING = (
    "Each figure is an average over the runs. A machine's gap is how much worse its mean is than the best. "
    "A pull is late if its machine has already had its threshold of pulls, 8σ²α·ln T/Δᵢ² rounded up. "
    f"{EVENTS} Every late pull needs a misleading average: one without would be unexplained. "
    "The bound on a machine's average pulls is E[nᵢ(T)] ≤ 8σ²α·ln T/Δᵢ² + α/(α − 2)."
)
WITHOUT_A_BOUND = "So there is no bound to work out. Press 2 to see what UCB does without one, in a real run."
RUNNING = dim("Running…")
NO_GAP = "All machines have the same mean, so no pull is a mistake and the regret is 0."


def _amount(number: float, noun: str) -> str:
    """Return a count that may be an average, with its noun: "0.05 rounds"."""
    figure = short(number)
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def nothing_to_show(state: ProofState) -> str | None:
    """Say why no view can be drawn, if that is so."""
    if refusal := state.refusal:
        return f"There is nothing to show: {refusal}."
    if state.gap == 0:
        return f"{NO_GAP} Turn the gap Δ up to make one machine worse."
    return None


# The guarantee


def guarantee_introduction(policy: GuaranteedPolicy) -> str:
    return (
        f"{policy.title}'s regret bound limits R_T: how much worse it does in T rounds, on average, than always "
        "pulling the best machine. Each pull of a worse machine i adds its gap Δᵢ, its distance from the best mean."
    )


def guarantee_formula(policy: GuaranteedPolicy, notation: Notation) -> Line:
    return line("Its pulls, on average: ", bold(policy.statement.format(count="Tᵢ" if notation.rewards else "nᵢ")))


def guarantee_conditions(state: ProofState) -> Line:
    policy = state.guaranteed_policy
    settings = state.settings
    needs = (
        f"The bound is assured for {policy.condition}, and an assumed σ of at least {short(settings.valid_sigma, 4)}. "
    )
    if cause := bounds.failed_conditions(policy, settings.valid_sigma, settings.rounds):
        return line(needs, Span(f"Here it is not: {cause}.", "warn"))
    if policy.identity == settings.ucb.identity:
        return line(needs)
    given = " and ".join(f"{key.symbol} = {short(value)}" for key, value in policy.parameter_values.items())
    return line(needs, f"These figures are for your rival, with {given}, until you turn a dial.")


def guarantee_remarks(state: ProofState, bound: bounds.Bound) -> list[Text]:
    """Say what the bound means for this game, with the most important remark first."""
    rounds = state.settings.rounds
    notation = Notation.of(state.settings)
    machines = deal_machines(state.settings)
    worst = bounds.worst_regret(machines, rounds)
    always = f"always pulling the worst machine has a regret of {notation.regret(worst)}"
    if bound.regret >= worst:
        verdict = Span(f"At T = {rounds:,} the bound says nothing: even {always}. ", "warn")
    else:
        verdict = Span(f"At T = {rounds:,} the bound is informative: {always}. ", "good")
    remarks: list[Text] = [line(verdict, "That regret grows as T, and the bound only as ln T.")]
    if game := state.compared_game:
        remarks.append(
            f"In your game, {state.guaranteed_policy.title}'s pseudo-regret (its pulls × their gaps) was "
            f"{notation.regret(game.score('rival').pseudo_regret)}. The bound limits the average of many such games."
        )
    elif state.game_differs:
        remarks.append("Unlike your game, these figures are for single pulls with nothing on record.")
    if floor := bounds.lai_robbins(machines, rounds):
        remarks.append(dim(lai_robbins_remark(floor.regret, worst, notation)))
    return remarks


def lai_robbins_remark(floor: float, worst: float, notation: Notation) -> str:
    """Explain Lai and Robbins' lower bound, `floor`, for a game whose worst possible regret is `worst`."""
    start = (
        "In very long games, a policy that learns well on any machines has at least the regret of "
        f"Lai and Robbins' lower bound. Here that is {notation.regret(floor)}"
    )
    if floor >= worst:
        return (
            f"{start}, more than the worst possible regret ({notation.regret(worst)}): this game is too short for it."
        )
    return f"{start}, but in a game of this length a policy can still do better."


# The steps of the proof


def threshold_sentence(state: ProofState) -> str:
    pulls = int(state.truth.thresholds[state.machine])
    start = (
        "UCB pulls the machine with the best index: its average, improved by a bonus. "
        f"Machine {state.machine + 1}'s threshold, the most pulls that its bonus alone could explain, "
        f"is u = 8σ²α·ln T/Δᵢ² ≈ {short(pulls)}."
    )
    if _is_out_of_reach(pulls, state.settings):
        return f"{start} This game is too short to pass that threshold."
    return f"{start} Any more are late, and need a misleading average."


def _is_out_of_reach(threshold: int, settings: Settings) -> bool:
    return threshold > settings.rounds - settings.arms  # every machine is tried once


def union_sentence(settings: Settings) -> str:
    if settings.rounds <= settings.arms:
        return "The game ends before UCB has a choice to make, so there are no rounds to count."
    total = union_bound(settings.alpha, settings.arms, settings.rounds)
    meaning = f"each average is expected to mislead in at most {_amount(total, 'round')}"
    if total >= settings.rounds:
        meaning = f"{short(total)}, which is more than all the rounds"
    growth = "With α ≤ 2 the sum grows without limit, so the proof fails."
    if limit := union_limit(settings.alpha):
        growth = f"The sum never reaches 1/(α−2) = {short(limit)}."
    sentence = f"The union bound adds up the rounds' bounds: {meaning}. {growth}"
    if settings.sigma < settings.valid_sigma:
        return f"{sentence} σ is below the machines' {short(settings.valid_sigma)}, so the bound need not hold."
    return sentence


def regret_bound_sentence(settings: Settings) -> str:
    bound = guarantee(settings, settings.rounds)
    if bound is None:
        cause = bounds.failed_conditions(settings.ucb, settings.valid_sigma, settings.rounds)
        return f"The proof promises nothing here: {cause}."
    rounds = _amount(settings.rounds, "round")
    return f"The regret bound is R_T ≤ {short(bound.regret)} for {rounds}."


# Many runs


def events_sentence(counts: ProofCounts) -> str:
    with_event = int(counts.has_event.sum())
    if not with_event:
        return f"No average misled UCB in {_amount(counts.runs, 'run')}."
    most_too_good = max((machine.too_good for machine in counts.machines), default=0)
    which = "the worse one too good in" if len(counts.machines) == 1 else "a worse one too good in up to"
    return (
        f"An average misled in {with_event:,} of {_amount(counts.runs, 'run')}. The best machine looked too bad in "
        f"{_amount(counts.too_bad, 'round')} per run, and {which} {short(most_too_good)}."
    )


def looseness_sentence(counts: ProofCounts) -> str:
    pulls = _amount(sum(machine.pulls for machine in counts.machines), "pull")
    regret = f"a pseudo-regret of {short(counts.pseudo_regret)}"
    measured = f"Measured over {_amount(counts.runs, 'run')}: {pulls} of worse machines, and {regret}"
    if counts.regret_bound is None:
        return f"{measured}. The worst run's pseudo-regret was {short(counts.pseudo_regrets.max())}."
    if counts.pseudo_regret == 0:
        return f"{measured}."
    times = counts.regret_bound / counts.pseudo_regret
    verdict = "is loose:" if times >= _LOOSE else "is"
    sentence = f"{measured}. The bound {verdict} {short(times, 2)} times that."
    worst = counts.rounds * max(machine.gap for machine in counts.machines)
    if counts.regret_bound >= worst:
        return f"{sentence} At this length it says nothing: the worst possible regret is {short(worst)}."
    return sentence


# One run


def round_sentence(run: ProofRun, t: int) -> str:
    machine = int(run.pulled[t - 1])
    start = f"Round {t:,}: UCB pulls machine {machine + 1}"
    if t <= run.settings.arms:
        return f"{start}, since it first tries each machine once."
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
    too_good_machine = 1 + (pulled if too_good[pulled] else int(too_good.argmax()))
    if too_bad and too_good.any():
        return f"Machine {best} looks too bad, and machine {too_good_machine} looks too good."
    if too_bad:
        return f"Machine {best} looks too bad: its average is worse than all of its interval."
    if too_good.any():
        return f"Machine {too_good_machine} looks too good: its average is better than all of its interval."
    return "No average misleads."


def run_sentence(state: ProofState, bad: MachineRun) -> Span:
    """Say how the search stands, or else how the followed machine fared in the whole run."""
    if state.sought:
        return Span("Searching the runs…", "warn")
    if state.not_found:
        what = "a late pull" if state.not_found == "late" else "a misleading average"
        return Span(f"No run of {state.runs:,} has {what}. A lower α or σ makes them likelier.", "warn")
    start = f"This run has {_amount(bad.pulls, 'pull')} of machine {bad.machine + 1}"
    if bad.unexplained:
        return dim(f"{start}, {bad.unexplained:,} of them late with no cause. That is a bug in this program.")
    if bad.late_pulls:
        return dim(f"{start}: {bad.late_pulls:,} late, each with a cause.")
    if _is_out_of_reach(bad.threshold, state.settings):
        return dim(f"{start}. The game is too short for a late one.")
    return dim(f"{start}, none late. Lower α to find some.")


# For print


def report_title(counts: ProofCounts) -> str:
    return (
        f"UCB's proof in {_amount(counts.runs, 'run')} of {_amount(counts.rounds, 'round')} "
        f"from seed {counts.seed}, with α = {counts.settings.alpha:g} and σ = {counts.settings.sigma:g}"
    )


def proof_caption(counts: ProofCounts) -> str:
    settings = counts.settings
    sentences = [
        f"UCB with α = {settings.alpha:g} and σ = {settings.sigma:g}.",
        machines_sentence(settings),
        runs_sentence(settings, counts.runs),
    ]
    if not counts.machines:
        return " ".join([*sentences, NO_GAP])
    return " ".join([*sentences, EVENTS, regret_bound_sentence(settings)])
