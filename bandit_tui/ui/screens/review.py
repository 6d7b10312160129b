"""The review of a game. It fills in while the slow parts are worked out."""

from contextlib import suppress

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.analysis.review.steps import Review, review_steps
from bandit_tui.render.lines import Line, Span, dim, indent, joined, title_line
from bandit_tui.render.review.pages import moves_page
from bandit_tui.render.review.summary import summary_page
from bandit_tui.render.scrubber import progress_bar
from bandit_tui.render.targets import PressKey
from bandit_tui.storage.session import Session
from bandit_tui.ui.background import Abandoned, stop_if_unwanted
from bandit_tui.ui.keys import FLAGGED_KEYS, GO_TO_KEYS, STEP_KEYS
from bandit_tui.ui.messages import ReplayRequested, RetryRequested
from bandit_tui.ui.screens.stepping import SteppingPage
from bandit_tui.ui.widgets.canvas import Canvas

_BOTH_PAGES = 39  # rows from which the summary and the moves show together
_SUMMARY_ROWS = 18


class ReviewScreen(SteppingPage):
    """Its round `t` is the move under the cursor."""

    BINDINGS = [
        Binding("tab,m", "turn_page", "Page", key_display="Tab", tooltip="Switch between the summary and the moves."),
        *FLAGGED_KEYS,
        Binding("b", "retry", "Retry", tooltip="Take this move back and play on, as a new session."),
        *STEP_KEYS,
        Binding("r,v", "replay", "Replay", tooltip="See the whole board, revealed, at this move. v too."),
        *GO_TO_KEYS,
    ]
    first = 1

    def __init__(self, session: Session, at: int = 0, direction: int = 0) -> None:
        """With a `direction`, it opens at the flagged move before or after round `at`."""
        super().__init__(session, max(at, 1))
        self.review = Review(session.game)
        self.on_moves = bool(direction)
        self.done = 0.0
        self._jump = (at, direction) if direction else None
        self._both = False
        self.picture = Canvas(self.body, id="picture")

    def compose_body(self) -> ComposeResult:
        yield self.picture

    def on_mount(self) -> None:
        self.call_after_refresh(self._work)

    @work(thread=True)
    def _work(self) -> None:
        with suppress(Abandoned):
            for review in review_steps(self.session.game, self._progress):
                self.call_later(self._take, review)
            self.call_later(self._show_progress, 1.0)

    def _progress(self, share: float) -> None:
        stop_if_unwanted()
        if share - self.done >= 0.02:
            self.call_later(self._show_progress, min(share, 0.99))

    def _show_progress(self, share: float) -> None:
        self.done = share
        self.picture.redraw()

    def _take(self, review: Review) -> None:
        self.review = review
        self.picture.redraw()
        if self._jump:
            self._jump_from(*self._jump)
            self._jump = None

    def body(self, width: int, height: int) -> list[Line]:
        self._both, inside, rows = height >= _BOTH_PAGES, width - 2, height - 1
        self.key_bar.redraw()
        if self._both:
            lines = summary_page(self.review, inside, max(_SUMMARY_ROWS, rows - 20))
            lines += moves_page(self.review, self.t - 1, inside, rows - len(lines))
        elif self.on_moves:
            lines = moves_page(self.review, self.t - 1, inside, rows)
        else:
            lines = summary_page(self.review, inside, rows)
        about = [dim(f"seed {self.session.game.settings.seed}")] if self.done == 1 else progress_bar(self.done)
        return [title_line("Review", about, [] if self._both else self._tabs(), width), *indent(lines)]

    def _tabs(self) -> Line:
        tabs = (("Summary", not self.on_moves), ("Moves", self.on_moves))
        return joined(
            (Span(f" {name} ", "bold reverse" if on else "dim", None if on else PressKey("tab")) for name, on in tabs),
            " ",
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "turn_page" and self._both)

    def moved(self, before: int) -> None:
        self.on_moves = True
        self.picture.redraw()

    def action_turn_page(self) -> None:
        self.on_moves = not self.on_moves
        self.picture.redraw()

    def action_flagged(self, direction: int) -> None:
        if self.review.moves is None:
            self._jump = self.t, direction
        else:
            self._jump_from(self.t, direction)

    def _jump_from(self, t: int, direction: int) -> None:
        engine = self.review.moves.engine if self.review.moves else None
        flagged = (np.flatnonzero(engine.grade) + 1).tolist()[::direction] if engine else []
        ahead = [other for other in flagged if (other - t) * direction > 0]
        self.action_go(next(iter(ahead + flagged), self.t))

    def action_retry(self) -> None:
        self.request(RetryRequested(self.session, kept=self.t - 1))

    def action_replay(self) -> None:
        self.request(ReplayRequested(self.session, self.t, revealed=True))
