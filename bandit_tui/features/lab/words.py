"""The lab's sentences, in losses or in rewards."""

import math

from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.core.text import counted
from bandit_tui.features.lab.model.experiment import Lab
from bandit_tui.features.lab.model.findings import exponential_mean
from bandit_tui.features.lab.model.theory import best_lambda
from bandit_tui.kit.captions import family_title
from bandit_tui.kit.notation import LOSSES, REWARDS, Words
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

BONUS_QUESTION = "How large must UCB's bonus be, and how often is it too small?"
TAILS_CAPTION = "A valid bound is never below the true chance. The central limit curve can be."
SUM_QUESTION = "Add up one pull of each machine. For which σ is the sum sub-Gaussian?"


def words_of(lab: Lab) -> Words:
    return REWARDS if lab.rewards else LOSSES


def measured_chance(share: float, samples: int, figures: int = 3) -> str:
    """Write a measured chance. What never happened in the samples is still possible, so it is not written as 0."""
    if share == 0:
        return f"fewer than 1 in {samples:,}"
    return short(share, figures)


def bonus_introduction(lab: Lab) -> str:
    return (
        f"The average {words_of(lab).noun} ● of {counted(lab.n, 'pull')} can look worse than the truth, so UCB "
        f"{'adds' if lab.rewards else 'subtracts'} a bonus ──. The result, its index, should reach the true mean."
    )


def bonus_answer(lab: Lab) -> Text:
    if not lab.sigma_holds:
        return Span("σ² is below this machine's variance proxy, so the bonus may fail more often than δ.", "bad")
    return line(
        Span("A bonus of σ·√(2·ln(1/δ)/n) is too small with a chance of at most δ, the confidence level. ", "good"),
        dim("UCB lowers δ as the rounds t go by: δ = t^(−α)."),
    )


def confidence_caption(lab: Lab, t: int | None) -> Span:
    """Explain the intervals. `t` is the round that δ is tied to, if any."""
    if t is not None:
        return Span(
            f"With δ = t^(−α) and α = {short(DEFAULT_ALPHA)}, the ± is UCB's bonus in round {t:,}: σ·√(2α·ln t/n) = "
            f"{short(lab.width)}. An interval's {'upper' if lab.rewards else 'lower'} end is the index, "
            "the machine's best case.",
            "gold",
        )
    promise = "An interval misses on each side with a chance of at most δ. Raise δ to see more misses."
    if not lab.sigma_holds:
        promise = "σ is too small, so an interval may miss more often than δ."
    return dim(f"{promise} Turn the dial ‹δ fixed› to tie δ to the round, as UCB does.")


def psi_verdict(lab: Lab) -> Span:
    if lab.sigma_holds:
        return Span("The machine is σ-sub-Gaussian: its ψ stays under the parabola.", "good")
    return bold("σ is too small for this machine: ψ rises above the parabola (▲).", "bad")


def psi_caption(lab: Lab, shows_exponential: bool) -> Span:
    if not shows_exponential:
        return dim(
            "ψ is ln of the moment-generating function. The variance proxy is the least σ² whose parabola covers ψ. "
            "Averaging n pulls divides each figure by n."
        )
    mean = exponential_mean(lab)
    return Span(
        f"An exponential distribution with mean {short(mean)} has ψ = ∞ from λ = 1/mean = {short(1 / mean)} on. "
        "No parabola covers that, so it is not sub-Gaussian for any σ.",
        "gold",
    )


def chernoff_question(lab: Lab) -> str:
    return f"How often is the average of {counted(lab.n, 'pull')} too high by {short(lab.epsilon)} or more?"


def chernoff_advice(lab: Lab, lam: float) -> Span:
    best = best_lambda(lab.sigma, lab.n, lab.epsilon)
    if math.isclose(lam, best):
        return Span("The best λ is nε/σ². UCB's bonus comes from its bound, exp(−nε²/(2σ²)).", "good")
    return dim(f"Another λ gives a tighter bound. Turn λ {'up' if lam < best else 'down'}.")


def sum_answer(machines: int) -> Line:
    if machines == 1:
        return line(dim("Turn a + dial to add a machine."))
    return line(
        Span("The squares σ² add up, and the sum's ψ stays under their parabola. ", "good"),
        dim("So the sum of n pulls of one machine has nσ², and their average has σ²/n."),
    )


def tails_caption(lab: Lab) -> str:
    words = words_of(lab)
    machine = f"mean {words.noun} {short(lab.machine.mean, 6)} and variance {short(lab.concentration.variance)}"
    caption = (
        f"The {family_title(lab.family)} machine with {machine}. "
        f"Measured on {lab.samples:,} averages of {counted(lab.n, 'draw')}, from seed {lab.seed}. "
        f"A bound above 1 is drawn at 1. Chernoff assumes σ = {short(lab.sigma)}"
    )
    if lab.sigma_holds:
        return f"{caption}."
    return f"{caption}, which is too small for this machine, so it need not hold."
