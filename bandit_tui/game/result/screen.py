"""The screen that ends a game: who won, how well they chose, and what next."""

import time
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.core.progress import Progress
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import SECONDS_PER_FRAME
from bandit_tui.game.long_run.model import goes_on
from bandit_tui.game.long_run.words import invitation
from bandit_tui.game.requests import NextTableRequested, RetryRequested, ReviewRequested
from bandit_tui.game.result.views import REVEAL_FRAMES, result_columns, result_page, same_game, set_page
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict, judge, judge_table
from bandit_tui.game.review.words.verdict import lesson_paragraphs, retry_comparison
from bandit_tui.game.session.words import game_label, label_of_the_whole, save_notes
from bandit_tui.kit.layout import centred, padded, paragraphs
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, button, dim, line, styled
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.keys import NEW, REVIEW, MenuItem
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Title
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import SaveStatus

PAUSE_AFTER_PULLING = 0.5  # seconds


class ResultScreen(Page):
    """The result of one game, which may be a table of a set."""

    AUTO_FOCUS = ""  # the arrow keys turn the pages of machines
    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", key_display="Enter", tooltip="Go on to the next table of the set."),
        Binding("enter,space", "long_run", "Long run", key_display="Enter", tooltip="Let this game go on far longer."),
        REVIEW,
        Binding("right,l", "turn(1)", "Machines", key_display="←→", tooltip="Show the other machines."),
        Binding("left,h", "turn(-1)"),
        Binding("down,j", "scroll(2)"),
        Binding("up,k", "scroll(-2)"),
    ]
    MENU_ITEMS = (
        MenuItem("Again", "again", "Play the same game once more."),
        MenuItem("Regret bound and proof", "proof", "See what UCB's bound says about this game, and why it holds."),
    )

    def __init__(
        self, session: Session, first_attempt: Game | None = None, save_status: SaveStatus | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self.keys_in_the_bar = () if session.header.set else (NEW,)
        self.settings = session.game.settings
        self.notation = Notation.of(self.settings)
        self.verdict = TableVerdict(session)
        self.first_attempt: TableVerdict | None = None
        self.save_status = save_status
        self.document = Document(self._draw_page)
        self._first_game = first_attempt
        self._focus = int(session.game.means.argmin())
        self._room = (80, 22)  # until it has been drawn
        self._frame = REVEAL_FRAMES
        self._last_enter = time.monotonic()

    def compose_body(self) -> ComposeResult:
        yield Title(
            "bandit-tui", line(dim(f"{counted(self.settings.rounds, 'round')}, "), game_label(self.session.header))
        )
        yield self.document

    def on_mount(self) -> None:
        in_background(self, self._judge, self._show_verdicts)
        if self.app.animation_level != "none":
            self._frame = 0
            self.set_interval(SECONDS_PER_FRAME, self._next_frame, repeat=REVEAL_FRAMES)

    def _next_frame(self) -> None:
        self._frame += 1
        self.document.redraw()

    def _judge(self, progress: Progress) -> tuple[TableVerdict, TableVerdict | None]:
        first = judge_table(Session(self.session.header, self._first_game), progress) if self._first_game else None
        return judge_table(self.session, progress), first

    def _show_verdicts(self, verdicts: tuple[TableVerdict, TableVerdict | None]) -> None:
        self.verdict, self.first_attempt = verdicts
        self.key_bar.redraw()
        self.document.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if self.session.hides_means:
            return centred(
                [*padded([], height // 2 - 1), "This table is over.", button("Enter", "Go on", "enter")], width
            )
        self._room = (width, height)
        above = [
            *save_notes(self.save_status),
            *retry_comparison(self.verdict, self.first_attempt),
            *lesson_paragraphs(self.verdict),
        ]
        below = [] if self.session.header.set else [same_game(self.session)]
        if self.check_action("long_run", ()):
            below.insert(0, styled(button("Enter", invitation(self.session.game), "enter"), "bold"))
        elif self.settings.stakes:
            below.insert(0, button("e", "Review each move, and see why"))
        return result_page(self.verdict, above, below, (width, height), self._focus, self._frame)

    @property
    def _machines_in_sight(self) -> range:
        return result_columns(self.session, self._room, self._focus).machines

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "long_run":
            return goes_on(self.session)
        if action in ("review", "turn") and self.session.hides_means:
            return False
        if action == "turn":
            return len(self._machines_in_sight) < self.settings.arms
        return action not in (("again", "proof") if self.session.header.set else ("go_on",))

    def action_go_on(self) -> None:
        go_on = partial(self.request, NextTableRequested(self.session.header.table or 0))
        self.unless_held(go_on)  # from the last pull

    def action_long_run(self) -> None:
        """Open the long run, unless the player is still tapping the key with which they pulled."""
        before, self._last_enter = self._last_enter, time.monotonic()
        if self._last_enter - before >= PAUSE_AFTER_PULLING:
            self.unless_held(partial(self.request, Open(Place.LONG_RUN, self.session.game)))

    def action_turn(self, direction: int) -> None:
        machines = self._machines_in_sight
        self._focus = (machines.stop if direction > 0 else machines.start - 1) % self.settings.arms
        self.document.redraw()

    def action_scroll(self, rows: int) -> None:
        self.document.scroll_relative(y=rows, animate=False)

    def action_review(self) -> None:
        this_table = replace(self.session, earlier=())
        self.request(ReviewRequested(this_table, first_attempt=self._first_game))

    def action_again(self) -> None:
        self.request(RetryRequested(self.session, kept=0))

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
        self.document = Document(self.draw_page)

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

    def draw_page(self, width: int, height: int) -> list[Line]:
        if self.verdict is None:
            return centred([*padded([], height // 2), dim("Judging the moves…")], width)
        return set_page(self.verdict, self.last_lines(width), width, height)

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session))
