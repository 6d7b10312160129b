"""The screen that ends a game: who won, how well they chose, and what next."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.game.requests import RetryRequested, ReviewRequested
from bandit_tui.game.result.views import result_page, same_game
from bandit_tui.game.review.model.verdict import Verdict, judge_all
from bandit_tui.game.session.words import game_label, save_notes
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import GoToRound, Line, Text, dim, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import NEW, REVIEW, MenuItem
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Title
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import SaveStatus


class ResultScreen(Page):
    # None of the pull keys is bound, since one may still be held.
    BINDINGS = [REVIEW]
    MENU_ITEMS = (
        MenuItem("Again", "again", "Play the same game once more."),
        MenuItem("Guarantee and proof", "proof", "See what UCB's guarantee says about this game, and why it holds."),
        MenuItem("Race", "watch", "Watch greedy race UCB in many long games like this one."),
    )
    keys_in_the_bar: tuple[Binding, ...] = (NEW,)

    def __init__(
        self, session: Session, first_attempt: Game | None = None, save_status: SaveStatus | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self.settings = session.game.settings
        self.notation = Notation.of(self.settings)
        self.verdict = Verdict(session)
        self.first_attempt: Verdict | None = None
        self.save_status = save_status
        self.document = Document(self._draw_page)
        self._first_game = first_attempt

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui", line(dim(f"{self.settings.rounds:,} rounds, "), game_label(self.session.header)))
        yield self.document

    def last_lines(self) -> list[Text]:
        return [same_game(self.session)]

    def on_mount(self) -> None:
        sessions = [self.session]
        if self._first_game:
            sessions.append(Session(self.session.header, self._first_game))
        in_background(self, partial(judge_all, sessions), self.show_verdicts)

    def show_verdicts(self, verdicts: list[Verdict]) -> None:
        self.verdict = verdicts[0]
        if self._first_game:
            self.first_attempt = verdicts[1]
        self.document.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        notes = save_notes(self.save_status)
        return result_page(self.verdict, self.first_attempt, notes, self.last_lines(), width, height)

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session, first_attempt=self._first_game))

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, GoToRound):
            self.request(ReviewRequested(self.session, click.target.t, first_attempt=self._first_game))

    def action_again(self) -> None:
        self.request(RetryRequested(self.session, kept=0))

    def action_watch(self) -> None:
        self.request(Open(Place.RACE, self.settings))

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF, self.settings, None, self.session.game))
