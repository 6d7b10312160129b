"""What a student's browser shows: one game, and then its review. It answers no other request."""

import os
from pathlib import Path

import psutil

from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.host.waiting import WaitingScreen
from bandit_tui.features.classroom.model.hosted_game import hosted_game
from bandit_tui.features.classroom.model.record import end_path
from bandit_tui.features.classroom.model.room import SeatOrder
from bandit_tui.game.app import GameApp
from bandit_tui.game.requests import ContinueRequested, ReviewRequested
from bandit_tui.kit.ui.requests import Ask, Request

_WATCH = 0.5  # seconds between two looks at the host
_ONCE_IT_IS_OVER = (ReviewRequested, Ask)
_UNREADABLE = "Your game cannot be opened. Reload the page, and if that does not help, tell your lecturer."


class SeatApp(GameApp):
    withheld = frozenset({"quit", "retry", "again", "reveal", "proof", "watch"})

    def __init__(self, order: SeatOrder) -> None:
        super().__init__(ContinueRequested())
        self._order = order
        self._folder = Path(order.folder)
        self._play_has_ended = end_path(self._folder).exists()
        self._host = psutil.Process(order.host_pid)

    def on_ready(self) -> None:
        self.set_interval(_WATCH, self._watch_the_host)

    async def _watch_the_host(self) -> None:
        if not self._host.is_running() or (os.name == "posix" and os.getppid() != self._host.pid):
            self.close_game()
            os._exit(1)  # there is no one left to say goodbye to
        if not self._play_has_ended and end_path(self._folder).exists():
            was_open = self._means_may_be_shown
            self._play_has_ended = True
            if not was_open:
                await self.show_game()

    @property
    def _means_may_be_shown(self) -> bool:
        is_over = self.game is not None and self.game.finished
        return is_over and (self._play_has_ended or not self._order.game.shares_means)

    async def answer(self, request: Request) -> None:
        if isinstance(request, ContinueRequested) and self.game is None:
            await self._take_the_seat()
        elif isinstance(request, ContinueRequested):
            await self.show_game()
        elif isinstance(request, _ONCE_IT_IS_OVER) and self._means_may_be_shown:
            await super().answer(request)

    async def _take_the_seat(self) -> None:
        try:
            game = hosted_game(self._folder, self._order.game, self._order.seat)
        except (BanditError, OSError):  # its message may hold the seed, or a path
            await self.start_over_with(WaitingScreen([_UNREADABLE]))
        else:
            await self.play(game)

    async def show_game(self) -> None:
        if self.game is None:
            return
        is_in_play = not self.game.finished and not self._play_has_ended
        if is_in_play or self._means_may_be_shown:
            await super().show_game()
        else:
            await self.start_over_with(WaitingScreen.after(self.game.session.game))
