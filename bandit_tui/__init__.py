"""Play slot machines against UCB. The names in `__all__` are the API; every module is internal."""

from bandit_tui.api import play, simulate
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Observed

__all__ = ["BanditError", "Observed", "play", "simulate"]
