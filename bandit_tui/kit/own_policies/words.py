"""The sentences that say what the simulator found out about someone's policy."""

from collections.abc import Sequence

from bandit_tui.core.runs.findings import Cause, Finding, NotForBatches, NotRepeatable, SharedStream, SlowClass
from bandit_tui.core.text import counted
from bandit_tui.kit.own_policies.leaving_out import Cut, Lines
from bandit_tui.kit.own_policies.source import Origin, Source

_MOST_STRETCHES = 8

_CAUSES = {
    Cause.MIXES_GAMES: (
        "answers differently for a game alone than in a batch. Its arrays have a row for each game, so a sum(), "
        "max() or mean() without axis=1, or a [0], mixes the games up"
    ),
    Cause.SHARES_STATE: (
        "answers differently for a game alone than in a batch. It keeps state or a random generator between calls, "
        "which the games of a batch would share"
    ),
    Cause.GLOBAL_GENERATOR: (
        "draws from random or numpy.random, which the games of a batch would share "
        "(seen.uniform(), seen.normal() and seen.beta(a, b) keep them apart)"
    ),
    Cause.FAILS: "fails on a batch of games, where its arrays have a row for each ({failure})",
}


def finding_text(finding: Finding) -> str:
    name = finding.policy.spec
    match finding:
        case NotForBatches(_, cause, failure, seconds):
            why = _CAUSES[cause].format(failure=failure)
            return f"{name} {why}. So it plays one game at a time, which takes {_duration(seconds)}."
        case SlowClass(_, seconds):
            return f"{name} is a class, so it plays one game at a time, which takes {_duration(seconds)}."
        case SharedStream():
            return (
                f"{name} seeds its own random generator, so all its games share one stream of random numbers. "
                "Its score and standard error describe that one stream. Remove the seed, and draw from the "
                "functions of random or numpy.random, which are seeded anew for each game."
            )
        case NotRepeatable():
            return (
                f"{name} cannot be repeated: the same seed gave other pulls. It may use the clock, or a generator "
                "without a seed, such as default_rng(). The functions of random and numpy.random are seeded for it."
            )


def cut_sentences(cut: Cut, source: Source) -> list[str]:
    sentences = []
    if cut.left_out:
        where = _stretches_text(cut.left_out, source)
        sentences.append(f"Code that the policy does not need was left out ({where}).")
    if cut.experiments_kept:
        where = _stretches_text(cut.experiments_kept, source)
        sentences.append(
            f"Code that runs the policy was kept, since the policy may depend on it ({where}). It runs again for "
            'every game. If it is only an experiment, put it under if __name__ == "__main__".'
        )
    return sentences


def place_text(origin: Origin) -> str:
    if origin.cell is None:
        return f"line {origin.line}"
    return f"cell {origin.cell}, line {origin.line}"


def _stretches_text(stretches: Sequence[Lines], source: Source) -> str:
    texts = [_stretch_text(source.origin(each.first), source.origin(each.last)) for each in stretches]
    if len(texts) > _MOST_STRETCHES:
        texts[_MOST_STRETCHES:] = [f"and {counted(len(texts) - _MOST_STRETCHES, 'more place')}"]
    return "; ".join(texts)


def _stretch_text(first: Origin, last: Origin) -> str:
    if first == last:
        return place_text(first)
    if first.cell != last.cell:
        return f"{place_text(first)} to {place_text(last)}"
    cell = "" if first.cell is None else f"cell {first.cell}, "
    return f"{cell}lines {first.line} to {last.line}"


def _duration(seconds: float) -> str:
    if seconds < 1:
        return "under a second"
    if seconds < 120:
        return f"about {counted(round(seconds), 'second')}"
    if seconds < 2 * 3600:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"
