"""The setup of a game or of many runs, in sentences for a caption."""

from collections.abc import Collection, Sequence

from bandit_tui.core.policies.policy import ALPHA, SIGMA, Policy
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short

_MOST_LISTED = 10
_NAMED_AFTER_PEOPLE = ("bernoulli", "gaussian")
_PLURALS = {"loss": "losses", "reward": "rewards"}


def class_game_sentence(settings: Settings) -> str:
    length = f"{counted(settings.rounds, 'round')} against {settings.rival_policy.title}."
    return " ".join([machines_sentence(settings), length, *stakes_and_opening(settings)])


def family_title(family: str) -> str:
    return family.capitalize() if family in _NAMED_AFTER_PEOPLE else family


def machines_sentence(settings: Settings, varied: Collection[str] = ()) -> str:
    """Describe the machines in a sentence that leaves out what is `varied`: arms, noise or spoken_means."""
    sentence = "Machines:"
    if "arms" not in varied:
        sentence += f" {settings.arms:,}"
    if settings.family:
        sentence += f" {family_title(settings.family)}"
    else:
        sentence += f" from the scenario {settings.scenario or 'file'}"
    if settings.noise is not None and "noise" not in varied:
        sentence += f" ({settings.machine_class.noise_label} {short(settings.noise, 6)})"
    if "spoken_means" in varied:
        return f"{sentence}."
    if settings.listed is None and settings.records:
        return f"{sentence}, with means dealt from their records for each seed."
    if settings.listed is None:
        family = settings.machine_class
        dealt_from = family.negated_dealt_from if settings.reward_offset == 0 else family.dealt_from
        return f"{sentence}, with means dealt {dealt_from} for each seed."
    sentence += f", with {means_phrase([machine.mean for machine in settings.listed], settings)}"
    if settings.shuffle:
        sentence += " in a shuffled order"
    return f"{sentence}."


def means_phrase(means: Sequence[float], settings: Settings) -> str:
    """Return a phrase such as "mean losses 0.3, 0.5", or its counterpart in a game of rewards."""
    notation = Notation.of(settings)
    values = [notation.value(mean) for mean in means]
    listed = ", ".join(short(value, 4) for value in values)
    if len(values) > _MOST_LISTED:
        listed = f"from {short(min(values), 4)} to {short(max(values), 4)}"
    return f"mean {_PLURALS[notation.words.noun]} {listed}"


def runs_sentence(settings: Settings, runs: int, policies: Sequence[Policy] = (), varied: Collection[str] = ()) -> str:
    """Describe the runs, any stakes and opening, and those of the game's parameters that the policies read."""
    size = f"Runs: {runs:,}"
    if "rounds" not in varied:
        size += f" of {counted(settings.rounds, 'round')}"
    seeds = f"seed {settings.seed}" if runs == 1 else f"seeds {settings.seed} to {settings.seed + runs - 1}"
    sentences = [f"{size}, on {seeds}.", *stakes_and_opening(settings)]
    read = {name for policy in policies for name in policy.read_from_the_game(settings.rules)} - set(varied)
    values = [
        f"{each.symbol} = {short(getattr(settings, each.name), 6)}" for each in (ALPHA, SIGMA) if each.name in read
    ]
    if values:
        sentences.append(f"Unless a policy sets its own, {' and '.join(values)}.")
    return " ".join(sentences)


def stakes_and_opening(settings: Settings) -> list[str]:
    """Return a sentence for the game's stakes and one for its opening, where it has them."""
    sentences = []
    if settings.stakes:
        moves = counted(len(settings.stakes), "move")
        sentences.append(f"Stakes: {moves} of {_counts_phrase(settings.stakes, 'round')}.")
    if settings.records and settings.arms <= _MOST_LISTED:
        records = ", ".join(f"{wins} of {wins + losses}" for wins, losses in settings.records)
        sentences.append(f"Opening: the machines have won {records} pulls before round 1.")
    elif settings.opening_counts:
        pulls = _counts_phrase(settings.opening_counts, "pull")
        sentences.append(f"Opening: the machines have {pulls} on record before round 1.")
    return sentences


def _counts_phrase(counts: Sequence[int], noun: str) -> str:
    """Return a phrase such as "5, 8, 100 rounds", or only the range of a long list."""
    if len(counts) == 1:
        return counted(counts[0], noun)
    if min(counts) == max(counts):
        return f"{counted(counts[0], noun)} each"
    if len(counts) > _MOST_LISTED:
        return f"{min(counts):,} to {max(counts):,} {noun}s each"
    return f"{', '.join(map(str, counts))} {noun}s"
