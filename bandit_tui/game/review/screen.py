"""The review of a game: the moves that cost most, every move, and how the margin built up."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.game.requests import ReplayRequested, RetryRequested
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.review.stepping import SteppingPage
from bandit_tui.game.review.views.margin import margin_page
from bandit_tui.game.review.views.pages import LEADING_RUNS, costliest_screen, moves_page
from bandit_tui.kit.text import Line, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.keys import FLAGGED_KEYS, GO_TO_KEYS, STEP_KEYS
from bandit_tui.kit.ui.widgets import Document, Title, ViewTabs
from bandit_tui.storage.session import Session

_VIEWS = {"costliest": "Costliest", "moves": "Every move", "margin": "Margin"}


class ReviewScreen(SteppingPage):
    """Its round `t` is the move under the cursor."""

    AUTO_FOCUS = ""  # the arrow keys, Home and End step through the moves
    BINDINGS = [
        Binding(
            "tab,m", "next_view", "View", key_display="Tab", tooltip="The costliest moves, every move, the margin."
        ),
        Binding("down,j", "scroll(2)", "Scroll", key_display="↑↓", tooltip="Scroll the page."),
        Binding("up,k", "scroll(-2)"),
        Binding("pagedown", "scroll(15)"),
        Binding("pageup", "scroll(-15)"),
        *STEP_KEYS,
        Binding("b", "retry", "Retry", tooltip="Take this move back and play on, as a new session."),
        *FLAGGED_KEYS,
        Binding("1", "costliest(0)", "Costliest", show=False, key_display="1 2 3", tooltip="Go to that costly move."),
        *(Binding(str(position + 1), f"costliest({position})") for position in range(1, LEADING_RUNS)),
        Binding("r,v", "replay", "Replay", tooltip="See the whole board, revealed, at this move. v too."),
        *GO_TO_KEYS,
    ]
    first = 1

    def __init__(self, session: Session, at: int | None = None, direction: int = 0) -> None:
        """With `at`, it opens at that move; with a `direction` too, at the flagged one before or after it."""
        super().__init__(session, max(at or 0, 1))
        self.verdict = Verdict(session)
        self.tabs = ViewTabs(_VIEWS, first="costliest" if at is None else "moves")
        self.document = Document(self._draw_page)
        self.document.can_focus = False
        self._has_moved = at is not None
        self._jump = (at or 0, direction) if direction else None

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Review", dim(f"seed {self.session.game.settings.seed}"))
            yield self.tabs
        yield self.document

    def on_mount(self) -> None:
        in_background(self, partial(judge, self.session), self._show_verdict)

    def _show_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if self._jump:
            self._jump_from(*self._jump)
        elif verdict.runs and not self._has_moved:
            self.t = verdict.runs[0].costliest.row + 1
        self.document.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if self.tabs.view == "moves":
            return moves_page(self.verdict, self.t - 1, width, height)
        if self.tabs.view == "margin":
            return margin_page(self.verdict, width, height)
        return costliest_screen(self.verdict, width, height)

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self.document.redraw(from_the_top=True)

    def moved(self, before: int) -> None:
        self._has_moved = True
        self.tabs.active = "moves"
        self.document.redraw()

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_scroll(self, rows: int) -> None:
        self.document.scroll_relative(y=rows, animate=False)

    def action_step(self, rounds: int) -> None:
        """The first step from another page only shows the move under the cursor."""
        super().action_step(rounds if self.tabs.view == "moves" else 0)

    def wheel_turned(self, rounds: int) -> None:
        if self.tabs.view == "moves":
            self.action_step(rounds)

    def action_costliest(self, position: int) -> None:
        if position < len(self.verdict.runs):
            self.action_go(self.verdict.runs[position].costliest.row + 1)

    def action_flagged(self, direction: int) -> None:
        start = self.t if self._has_moved else 0
        if self.verdict.is_complete:
            self._jump_from(start, direction)
        else:
            self._jump = start, direction

    def _jump_from(self, t: int, direction: int) -> None:
        """Past the last flagged move it starts again at the first."""
        flagged = self.verdict.flagged_rounds[::direction]
        ahead = [other for other in flagged if (other - t) * direction > 0]
        self.action_go([*ahead, *flagged, self.t][0])

    def action_retry(self) -> None:
        self.request(RetryRequested(self.session, kept=self.t - 1))

    def action_replay(self) -> None:
        self.request(ReplayRequested(self.session, self.t, revealed=True))
