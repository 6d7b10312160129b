"""Which games have prices."""

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import MAX_PRICED_ROUNDS
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.settings import Settings
from bandit_tui.game.engine.beliefs import BernoulliModel, GaussianModel, Model
from bandit_tui.game.engine.exact import is_solvable, most_positions

_SMALLEST_SD = 0.1
_LARGEST_SD = 10
_LARGEST_MEAN = 3


def why_no_prices(settings: Settings) -> str | None:
    if settings.stakes:
        return _why_no_exact_prices(settings, settings.stakes)
    if settings.kind != "bernoulli":
        if settings.family != Gaussian.family_name():
            return "the engine needs all machines Bernoulli, or the gaussian family"
        if not _SMALLEST_SD <= settings.valid_sigma <= _LARGEST_SD:
            return f"the engine needs an sd from {_SMALLEST_SD} to {_LARGEST_SD}"
        if any(abs(mean) > _LARGEST_MEAN for mean in settings.means or ()):
            return f"the engine needs means within ±{_LARGEST_MEAN}"
    if settings.rounds + max(settings.opening_counts, default=0) > MAX_PRICED_ROUNDS:
        with_opening = ", less the longest opening" if settings.opening_counts else ""
        return f"the engine plans at most {MAX_PRICED_ROUNDS} rounds ahead{with_opening}"
    return None


def _why_no_exact_prices(settings: Settings, stakes: tuple[int, ...]) -> str | None:
    if settings.kind != "bernoulli":
        return "with stakes, the engine needs all machines Bernoulli"
    if not is_solvable(settings.arms, stakes):
        return f"the stakes before the last two lead to more than {most_positions(settings.arms):,} positions"
    return None


def require_prices(settings: Settings) -> None:
    if reason := why_no_prices(settings):
        raise BanditError(f"the coach needs prices, and {reason}")


def model_for(settings: Settings) -> Model | None:
    """Return the engine's beliefs about a game's machines, or None for a game without prices."""
    if why_no_prices(settings):
        return None
    if settings.kind == "bernoulli":
        return BernoulliModel()
    return GaussianModel(settings.valid_sigma)
