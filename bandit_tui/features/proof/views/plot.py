"""The charts of the proof's screen, for an image file."""

from msgspec.structs import replace

from bandit_tui.features.proof.model.counts import ProofCounts
from bandit_tui.features.proof.views import figures, words
from bandit_tui.kit.captions import machines_sentence, runs_sentence
from bandit_tui.kit.figure import Figure


def proof_figures(counts: ProofCounts) -> list[Figure]:
    settings = counts.settings
    chances = figures.chance_figure(settings, counts)
    total = figures.union_sum_figure(settings.alpha, settings.arms, settings.rounds, counts)
    return [
        _for_print(chances, "How often an average misleads", "chance in round t"),
        _for_print(total, "Those chances, added up", "expected rounds up to t"),
        _for_print(figures.pulls_figure(settings, counts), "Pulls of bad machines", "mean pulls up to t"),
        _for_print(figures.regret_figure(settings, counts), "Regret: each pull × its gap", "mean pseudo-regret"),
    ]


def _for_print(figure: Figure, title: str, unit: str) -> Figure:
    """With whole labels, real superscripts, and what was measured before the theory."""
    in_order = sorted(figure.series, key=lambda series: series.is_guide)
    return replace(
        figure,
        title=title,
        x_axis=replace(figure.x_axis, label="round t"),
        y_axis=replace(figure.y_axis, label=unit),
        series=tuple(replace(series, label=series.label.replace("·t^−α", "/tᵅ")) for series in in_order),
    )


def proof_caption(counts: ProofCounts) -> str:
    settings = counts.settings
    sentences = [
        f"UCB with α = {settings.alpha:g} and σ = {settings.sigma:g}.",
        machines_sentence(settings),
        runs_sentence(settings, counts.runs),
    ]
    if not counts.machines:
        return " ".join([*sentences, words.NO_GAP])
    return " ".join([*sentences, words.EVENTS, words.promise_sentence(settings)])
