"""The end of a rated game, and the page of your rating."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.text import counted, printable
from bandit_tui.features.daily.model import GAMES_IN_THE_CHART, Career, daily_game, rated_game, read_career
from bandit_tui.features.daily.views import rating_page, rating_ruler, rules_of_thumb
from bandit_tui.features.daily.words import after_a_rated_game, share_lines
from bandit_tui.game.requests import PlayRequested
from bandit_tui.game.result.screen import SetResultScreen
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.kit.layout import centred, fit, padded, paragraphs
from bandit_tui.kit.text import Line, Span, Text, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.keys import RATED, REVIEW
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place, PrintAtExit, Request, StartOver
from bandit_tui.kit.ui.widgets import Document, Title

_COPIED = Span("Copied, if this terminal has a clipboard. It is also printed when you quit.", "good")
_ROWS_OF_THE_RATING = 7  # kept from the start, so that nothing moves when it comes
_WIDEST = 124


class RatedResultScreen(SetResultScreen):
    BINDINGS = [
        Binding("c", "share", "Copy result", tooltip="Copy your result, with nothing that gives a machine away."),
        RATED,
        REVIEW,
    ]
    keys_in_the_bar = ()

    career: Career | None = None
    _to_share: tuple[str, ...] = ()
    _was_copied = False

    def last_lines(self, width: int) -> list[Line]:
        if self.career is None:
            return padded([], _ROWS_OF_THE_RATING)
        trouble = self.save_status.trouble if self.save_status else None
        is_daily = self.session.header.day is not None
        texts: list[Text] = [*after_a_rated_game(self.career, printable(str(self.session.path)), is_daily, trouble)]
        if self._was_copied:
            texts[-1] = _COPIED
        scale = rating_ruler(self.career.rating, min(width, _WIDEST) - 2)
        lines = centred([*paragraphs(texts, width), *(fit(text, min(width, _WIDEST) - 2) for text in scale)], width)
        return padded(lines, max(len(lines), _ROWS_OF_THE_RATING))

    def draw_page(self, width: int, height: int) -> list[Line]:
        """Draw the result and, under it, what the names on the ruler mean."""
        return [*super().draw_page(width, height), [], *rules_of_thumb(min(width, _WIDEST))]

    def show_verdict(self, verdict: Verdict) -> None:
        super().show_verdict(verdict)
        if (day := self.session.header.day) and self.session.header.rated:
            self._to_share = share_lines(verdict, day)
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
            self.document.redraw()

    def action_rated(self) -> None:
        self.request(Open(Place.RATED_GAME))


class RatingScreen(Page):
    BINDINGS = [RATED]

    def __init__(self) -> None:
        super().__init__()
        self.career: Career | None = None
        self.document = Document(self._draw_page)

    def compose_body(self) -> ComposeResult:
        yield Title("Your rating", dim("reading…"))
        yield self.document

    def on_mount(self) -> None:
        in_background(self, partial(read_career, ratings=GAMES_IN_THE_CHART), self._show)

    def _show(self, career: Career) -> None:
        self.career = career
        self.query_one(Title).set_remark(dim(counted(career.rated_games, "rated game")))
        self.document.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if self.career is None:
            return [[]]
        return rating_page(self.career, min(width, _WIDEST), height)

    def action_rated(self) -> None:
        self.request(Open(Place.RATED_GAME))


def play_the_daily(player: Player, game: GameSession | None) -> Request:
    daily = daily_game(player, held=game)
    if isinstance(daily, GameSession):
        return PlayRequested(daily)
    return StartOver(RatedResultScreen(daily))


def play_rated(player: Player, game: GameSession | None) -> Request:
    return PlayRequested(rated_game(player, held=game))
