"""The proof's counts as a table, for when there is no terminal."""

from bandit_tui.features.proof.model.counts import MachineCounts, ProofCounts
from bandit_tui.features.proof.views import words
from bandit_tui.kit.layout import paragraphs, table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Text, bold, dim

_HEADINGS = ("Machine", "Gap Δ", "Threshold u", "Pulls", "Late", "Too good", "Unexplained", "Bound")
_MEANING = (
    "Figures are means over the runs. A pull is late once its machine has had its threshold of pulls, "
    "8σ²α·ln T/Δ² rounded up. "
    "That takes a round in which the best machine looks too bad, or this one too good, "
    "by more than the benefit of the doubt. A late pull with neither would be unexplained."
)


def proof_text(counts: ProofCounts, width: int) -> list[Line]:
    settings = counts.settings
    title = (
        f"UCB's proof in {words.counted(counts.runs, 'run')} of {words.counted(counts.rounds, 'round')} "
        f"from seed {counts.seed}, with α = {settings.alpha:g} and σ = {settings.sigma:g}"
    )
    heading = [*wrap(bold(title), width), []]
    if not counts.machines:
        return [*heading, *wrap(words.NO_GAP, width)]
    rows: list[list[Text]] = [[bold(name) for name in _HEADINGS], *(_row(machine) for machine in counts.machines)]
    prose: list[Text] = [
        "",
        dim(_MEANING),
        "",
        words.union_sentence(settings),
        words.events_sentence(counts),
        "",
        words.promise_sentence(settings),
        words.looseness_sentence(counts),
    ]
    return [*heading, *table(rows, ">" * len(_HEADINGS)), *paragraphs(prose, width)]


def _row(machine: MachineCounts) -> list[Text]:
    figures = (machine.threshold, machine.pulls, machine.late_pulls, machine.too_good, machine.unexplained)
    bound = "none" if machine.bound is None else short(machine.bound, 4)
    return [str(machine.machine), short(machine.gap), *(short(figure, 4) for figure in figures), bound]
