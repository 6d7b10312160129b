"""The end of a rated game: what it did to the rating, and a daily's lines to share."""

from functools import partial

from textual.binding import Binding

from bandit_tui.analysis.rating.career import Career
from bandit_tui.analysis.review.verdict import Verdict
from bandit_tui.core.text import printable
from bandit_tui.play.home import read_career
from bandit_tui.play.occasion import occasion_of
from bandit_tui.render.lines import Span, Text
from bandit_tui.render.rating.share import share_lines
from bandit_tui.render.rating.words import after_a_rated_game
from bandit_tui.ui.background import in_background
from bandit_tui.ui.keys import RATED, RATING
from bandit_tui.ui.messages import PrintAtExit, RatedRequested, RatingRequested
from bandit_tui.ui.screens.end import EndScreen

_COPIED = Span("Copied, if this terminal has a clipboard. It is also printed when you quit.", "good")


class RatedEndScreen(EndScreen):
    BINDINGS = [
        Binding("y", "share", "Share", tooltip="Copy your result, with nothing that gives a machine away."),
        RATED,
        RATING,
        *EndScreen.BINDINGS,
    ]

    career: Career | None = None
    _to_share: tuple[str, ...] = ()
    _was_copied = False

    def which_game(self) -> str:
        return occasion_of(self.session.header)

    def last_lines(self) -> list[Text]:
        is_daily = self.session.header.day is not None
        lines: list[Text] = [" ", " "] if is_daily else [" "]  # so that nothing moves when they come
        if self.career:
            trouble = self._save_status.trouble if self._save_status else None
            lines = [*after_a_rated_game(self.career, printable(str(self.session.path)), is_daily, trouble)]
        if self._was_copied:
            lines[-1] = _COPIED
        return lines

    def show_verdicts(self, verdicts: list[Verdict]) -> None:
        super().show_verdicts(verdicts)
        if (day := self.session.header.day) and self.session.header.rated:
            self._to_share = share_lines(self.verdict, day)
            self.request(PrintAtExit(self._to_share))
        in_background(self, partial(read_career, ratings=2), self._show_career)

    def _show_career(self, career: Career) -> None:
        self.career = career
        self.document.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "share" or bool(self.session.header.day and self.session.header.rated)

    def action_share(self) -> None:
        if self._to_share:
            self.app.copy_to_clipboard("\n".join(self._to_share))
            self._was_copied = True
            self.tabs.active = "result"
            self.document.redraw()

    def action_rated(self) -> None:
        self.request(RatedRequested())

    def action_rating(self) -> None:
        self.request(RatingRequested())
