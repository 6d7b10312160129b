"""The setup of a game or of many runs, in sentences for a caption."""

from collections.abc import Collection, Sequence

from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short

_MOST_MEANS = 10
_NAMED_AFTER_PEOPLE = ("bernoulli", "gaussian")
_PLURALS = {"loss": "losses", "reward": "rewards"}


def runs_caption(settings: Settings, runs: int) -> str:
    return f"{machines_sentence(settings)} {runs_sentence(settings, runs)} {parameters_sentence(settings)}"


def class_game_sentence(settings: Settings) -> str:
    return f"{machines_sentence(settings)} {counted(settings.rounds, 'round')} against {settings.rival_policy.title}."


def family_title(family: str) -> str:
    return family.capitalize() if family in _NAMED_AFTER_PEOPLE else family


def machines_sentence(settings: Settings, varied: Collection[str] = ()) -> str:
    """Describe the machines in a sentence that leaves out what is `varied`: arms, noise or means."""
    sentence = "Machines:"
    if "arms" not in varied:
        sentence += f" {settings.arms:,}"
    if settings.family:
        sentence += f" {family_title(settings.family)}"
    else:
        sentence += f" from the scenario {settings.scenario or 'file'}"
    if settings.noise is not None and "noise" not in varied:
        sentence += f" ({settings.machine_class.noise_label} {short(settings.noise, 6)})"
    if "means" in varied:
        return f"{sentence}."
    if settings.listed is None:
        return f"{sentence}, with means dealt {settings.machine_class.dealt_from} for each seed."
    sentence += f", with {means_phrase([machine.mean for machine in settings.listed], settings)}"
    if settings.shuffle:
        sentence += " in a shuffled order"
    return f"{sentence}."


def means_phrase(means: Sequence[float], settings: Settings) -> str:
    """Return a phrase such as "mean losses 0.3, 0.5", or its counterpart in a game of rewards."""
    notation = Notation.of(settings)
    values = [notation.value(mean) for mean in means]
    listed = ", ".join(short(value, 4) for value in values)
    if len(values) > _MOST_MEANS:
        listed = f"from {short(min(values), 4)} to {short(max(values), 4)}"
    return f"mean {_PLURALS[notation.words.noun]} {listed}"


def runs_sentence(settings: Settings, runs: int, varied: Collection[str] = ()) -> str:
    size = f"Runs: {runs:,}"
    if "rounds" not in varied:
        size += f" of {counted(settings.rounds, 'round')}"
    if runs == 1:
        return f"{size}, on seed {settings.seed}."
    return f"{size}, on seeds {settings.seed} to {settings.seed + runs - 1}."


def parameters_sentence(settings: Settings, varied: Collection[str] = ()) -> str:
    parameters = {"alpha": f"α = {short(settings.alpha, 6)}", "sigma": f"σ = {short(settings.sigma, 6)}"}
    fixed = [text for name, text in parameters.items() if name not in varied]
    return f"Unless a policy sets its own, {' and '.join(fixed)}."
