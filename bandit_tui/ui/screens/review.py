"""The review of a game. It fills in while the slow parts are worked out."""

from functools import partial

import numpy as np
from textual.binding import Binding

from bandit_tui.analysis.review.steps import Review, review_steps
from bandit_tui.render.lines import Line, Span, dim, indent, joined
from bandit_tui.render.review.pages import moves_page
from bandit_tui.render.review.summary import summary_page
from bandit_tui.render.scrubber import progress_bar
from bandit_tui.storage.session import Session
from bandit_tui.ui.screens.page import Publish, title_line
from bandit_tui.ui.screens.stepping import GO_TO_KEYS, STEP_KEYS, SteppingScreen

_BOTH_PAGES = 39  # rows from which the summary and the moves show together
_SUMMARY_ROWS = 18


class ReviewScreen(SteppingScreen):
    """Its round `t` is the move under the cursor."""

    BINDINGS = [
        Binding("tab,m", "turn_page", "Page", key_display="Tab", tooltip="Switch between the summary and the moves."),
        Binding(
            "right_square_bracket",
            "flagged(1)",
            "Flagged",
            key_display="[ ]",
            tooltip="The previous or next flagged move.",
        ),
        Binding("left_square_bracket", "flagged(-1)"),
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

    def on_mount(self) -> None:
        self.call_after_refresh(self.in_background, self._work)

    def _work(self, publish: Publish) -> None:
        shown = 0.0

        def progress(share: float) -> None:
            nonlocal shown
            if share - shown < 0.02:
                return publish(None)
            shown = share
            return publish(partial(setattr, self, "done", min(share, 0.99)))

        for review in review_steps(self.session.game, progress):
            publish(partial(self._take, review))
        publish(partial(setattr, self, "done", 1.0))

    def _take(self, review: Review) -> None:
        self.review = review
        if self._jump:
            self._jump_from(*self._jump)
            self._jump = None

    def body(self, width: int, height: int) -> list[Line]:
        self._both, inside, rows = height >= _BOTH_PAGES, width - 2, height - 1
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
            (Span(f" {name} ", "bold reverse" if on else "dim", "" if on else "turn_page") for name, on in tabs), " "
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "turn_page" and self._both)

    def moved(self, before: int) -> None:
        self.on_moves = True
        self.redraw()

    def action_turn_page(self) -> None:
        self.on_moves = not self.on_moves
        self.redraw()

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
        self.app.retry(self.session, self.t - 1)

    def action_replay(self) -> None:
        self.app.replay(self.session, at=self.t, revealed=True)
