"""The screen that ends a game: who won, how well they chose, and what next."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.core.text import counted
from bandit_tui.game.requests import NextTableRequested, RetryRequested, ReviewRequested
from bandit_tui.game.result.stakes import set_page, table_page
from bandit_tui.game.result.views import result_page, same_game
from bandit_tui.game.review.model.verdict import Verdict, judge, judge_all
from bandit_tui.game.review.words.verdict import lesson_paragraphs, retry_comparison
from bandit_tui.game.session.words import game_label, label_of_the_whole, save_notes
from bandit_tui.kit.layout import centred, padded, paragraphs
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import GoToRound, Line, SelectMove, Text, button, dim, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import NEW, REVIEW, MenuItem
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Title
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import SaveStatus


class ResultScreen(Page):
    """The result of one game, which may be a table of a set."""

    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", key_display="Enter", tooltip="Go on to the next table of the set."),
        Binding("right,l", "select(1)", "Move", key_display="←→", tooltip="Show the verdict on another move."),
        Binding("left,h", "select(-1)"),
        REVIEW,
    ]
    MENU_ITEMS = (
        MenuItem("Again", "again", "Play the same game once more."),
        MenuItem("Guarantee and proof", "proof", "See what UCB's guarantee says about this game, and why it holds."),
        MenuItem("Race", "watch", "Watch greedy race UCB in many long games like this one."),
    )

    def __init__(
        self, session: Session, first_attempt: Game | None = None, save_status: SaveStatus | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self.keys_in_the_bar = () if session.header.set else (NEW,)
        self.settings = session.game.settings
        self.notation = Notation.of(self.settings)
        self.verdict = Verdict(session)
        self.first_attempt: Verdict | None = None
        self.save_status = save_status
        self.document = Document(self._draw_page)
        self._first_game = first_attempt
        self._move = 0  # of a table with stakes, whose verdict is on show

    def compose_body(self) -> ComposeResult:
        yield Title(
            "bandit-tui", line(dim(f"{counted(self.settings.rounds, 'round')}, "), game_label(self.session.header))
        )
        yield self.document

    def last_lines(self) -> list[Text]:
        return [] if self.session.header.set else [same_game(self.session)]

    def on_mount(self) -> None:
        sessions = [self.session]
        if self._first_game:
            sessions.append(Session(self.session.header, self._first_game))
        in_background(self, partial(judge_all, sessions), self.show_verdicts)

    def show_verdicts(self, verdicts: list[Verdict]) -> None:
        self.verdict = verdicts[0]
        if self.verdict.table:
            self._move = self.verdict.table.key_move.number
        self.key_bar.redraw()
        if self._first_game:
            self.first_attempt = verdicts[1]
        self.document.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        notes = save_notes(self.save_status)
        if self.session.hides_means:
            return centred(
                [*padded([], height // 2 - 1), "This table is over.", button("Enter", "Go on", "enter")], width
            )
        if self.verdict.table:
            texts = [*notes, *retry_comparison(self.verdict, self.first_attempt), *lesson_paragraphs(self.verdict)]
            return table_page(self.verdict, self._move, [*texts, *self.last_lines()], width, height)
        if self.settings.stakes and not self.verdict.is_complete:
            return centred([*padded([], height // 2), dim("Judging the moves…")], width)
        return result_page(self.verdict, self.first_attempt, notes, self.last_lines(), width, height)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "select":
            return self.verdict.table is not None and not self.session.hides_means
        if self.session.header.set:
            return action not in ("review", "again", "proof", "watch")
        return action != "go_on"

    def action_go_on(self) -> None:
        go_on = partial(self.request, NextTableRequested(self.session.header.table or 0))
        self.unless_held(go_on)  # from the last pull

    def action_select(self, step: int) -> None:
        self._move = (self._move + step) % len(self.verdict.moves)
        self.document.redraw()

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session, first_attempt=self._first_game))

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        match click.target:
            case GoToRound(t) if not self.session.header.set:
                self.request(ReviewRequested(self.session, t, first_attempt=self._first_game))
            case SelectMove(place):
                self.action_select(place - self._move)

    def action_again(self) -> None:
        self.request(RetryRequested(self.session, kept=0))

    def action_watch(self) -> None:
        self.request(Open(Place.RACE, self.settings))

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF, self.settings, None, self.session.game))


class SetResultScreen(Page):
    """The one result of a whole set."""

    BINDINGS = [REVIEW]
    keys_in_the_bar: tuple[Binding, ...] = (NEW,)

    def __init__(self, session: Session, save_status: SaveStatus | None = None) -> None:
        super().__init__()
        self.session = session
        self.notation = Notation.of(session.game.settings)
        self.save_status = save_status
        self.verdict: Verdict | None = None
        self.document = Document(self._draw_page)

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui", label_of_the_whole(self.session.header))
        yield self.document

    def on_mount(self) -> None:
        in_background(self, partial(judge, self.session), self.show_verdict)

    def show_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.document.redraw()

    def last_lines(self, width: int) -> list[Line]:
        return centred(paragraphs([*save_notes(self.save_status), same_game(self.session)], width), width)

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if self.verdict is None:
            return centred([*padded([], height // 2), dim("Judging the moves…")], width)
        return set_page(self.verdict, self.last_lines(width), width, height)

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session))
