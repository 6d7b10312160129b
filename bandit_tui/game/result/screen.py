"""The end of a game."""

from dataclasses import replace
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.core.game import Game
from bandit_tui.game.requests import ReplayRequested, RetryRequested, ReviewRequested
from bandit_tui.game.result.views import regret_page, result_page, same_game
from bandit_tui.game.review.model.verdict import Verdict, judge_all
from bandit_tui.game.session.view import view_of
from bandit_tui.game.session.words import save_notes
from bandit_tui.kit.layout import wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import GoToRound, Line, Text, dim, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import CURVE, PROOF, WATCH, buttons
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Sheet, Title, ViewTabs
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import SaveStatus

# They have a line of their own above the key bar, so that all of them are always in view.
_ACTIONS = (
    Binding("e", "review", "Review", show=False, tooltip="The moves that cost most, and why."),
    Binding("tab", "next_view", "Regret", show=False, key_display="Tab", tooltip="The result, or the regret curves."),
    Binding("r", "replay", "Replay", show=False, tooltip="Step through the game, and retry from any round."),
    Binding("a", "again", "Again", show=False, tooltip="The same game once more."),
    Binding("g", "guarantee", "Guarantee", show=False, tooltip="UCB's guarantee, with this game's numbers."),
    replace(PROOF, show=False),
    replace(WATCH, show=False),
)


class EndScreen(Page):
    """It binds none of the pull keys, which may still be held."""

    BINDINGS = [*_ACTIONS, CURVE]

    def __init__(
        self, session: Session, first_attempt: Game | None = None, save_status: SaveStatus | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self.settings = session.game.settings
        self.notation = Notation.of(self.settings)
        self.verdict = Verdict(self.session)
        self.first_attempt: Verdict | None = None
        self.tabs = ViewTabs({"result": "Result", "regret": "Regret"})
        self.document = Document(self._draw_page)
        self._first_game = first_attempt
        self._save_status = save_status
        self._with_luck = False

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("bandit-tui", dim(f"{self.settings.rounds:,} rounds, {self.which_game()}"))
            yield self.tabs
        yield self.document
        yield Sheet(self._draw_actions, id="actions")

    def which_game(self) -> str:
        return f"seed {self.settings.seed}"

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
        game = self.session.game
        if self.tabs.view == "regret":
            return regret_page(game, view_of(game, "all", self._first_game), self._with_luck, width, height)
        notes = save_notes(self._save_status)
        return result_page(self.verdict, self.first_attempt, notes, self.last_lines(), width, height)

    def _draw_actions(self, width: int, _height: int) -> list[Line]:
        return wrap(line(" ", buttons([key for key in _ACTIONS if self.offers(key)])), width)

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self.document.redraw(from_the_top=True)

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_curve(self) -> None:
        self._with_luck = not self._with_luck
        self.tabs.active = "regret"
        self.document.redraw()

    def action_replay(self) -> None:
        self.request(ReplayRequested(self.session, first_attempt=self._first_game))

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session))

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, GoToRound):
            self.request(ReviewRequested(self.session, at=click.target.t))

    def action_again(self) -> None:
        self.request(RetryRequested(self.session, kept=0))

    def action_watch(self) -> None:
        self.request(Open(Place.RACE, self.settings))

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF, self.settings))

    def action_guarantee(self) -> None:
        self.request(Open(Place.GUARANTEE, self.session.game))
