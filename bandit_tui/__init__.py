"""Play slot machines against UCB. The names in `__all__` are the API; every module is internal."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["BanditError", "Observed", "play", "read_games", "simulate"]

if TYPE_CHECKING:
    from bandit_tui.app.api.calls import play, read_games, simulate
    from bandit_tui.core.errors import BanditError
    from bandit_tui.core.observed import Observed
else:

    def __getattr__(name: str) -> object:
        """The API is loaded on first use, so that the command can guard against Ctrl+C before NumPy loads."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("bandit_tui.app.api.calls"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
