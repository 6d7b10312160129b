"""The review of a game, move by move."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.limits import GAME
from bandit_tui.game.requests import RetryRequested, RevealRequested
from bandit_tui.game.review.model.review import COSTLIEST_MOVES, Review
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.review.views import review_page
from bandit_tui.game.review.words.moves import lesson_for
from bandit_tui.kit.text import GoToRound, OpenLesson
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dialogs import ask_for_round
from bandit_tui.kit.ui.keys import SPEED_KEYS, SWITCH_CURVE
from bandit_tui.kit.ui.page import RunningPage
from bandit_tui.kit.ui.requests import Open, Place

_FLAGGED_TIP = "Go to the previous or the next flagged move."


class ReviewScreen(RunningPage):
    BINDINGS = [
        Binding("right,l", "step(1)", "Step", key_display="←→", tooltip="Go one move back or on."),
        Binding("left,h", "step(-1)"),
        Binding("right_square_bracket", "flagged(1)", "Flagged", key_display="[ ]", tooltip=_FLAGGED_TIP),
        Binding("left_square_bracket", "flagged(-1)"),
        Binding("1", "costly(0)", "Costliest", tooltip="Go to the costliest move. 2 and 3 go to the next costliest."),
        *(Binding(str(place + 1), f"costly({place})") for place in range(1, COSTLIEST_MOVES)),
        Binding("b", "retry", "Retry", tooltip="Take this move back and play on, as a new game. This one is kept."),
        Binding("p,space", "toggle_run", "Run", tooltip="Run or pause. Space too."),
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means."),
        Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number. Home and End go to the ends."),
        Binding("i", "learn"),
        Binding("home", "go(0)"),
        Binding("end", f"go({GAME.rounds + 1})"),
        *(replace(key, show=False) for key in SPEED_KEYS),
    ]
    MENU_ITEMS = (SWITCH_CURVE,)

    def __init__(self, review: Review) -> None:
        super().__init__(review.session.game.settings)
        self.review = review
        self.hints = review.board().hints
        self.with_luck = False
        self.picture = Canvas(lambda width, height: review_page(review, self.with_luck, width, height), id="picture")

    def compose_body(self) -> ComposeResult:
        yield self.picture

    def on_mount(self) -> None:
        self._judge()

    def _judge(self) -> None:
        if self.review.may_be_judged and self.review.verdict is None:
            in_background(self, partial(judge, self.review.whole), self._take_verdict)

    def _take_verdict(self, verdict: Verdict) -> None:
        self.review.take_verdict(verdict)
        self._redraw()

    def _redraw(self) -> None:
        if self.review.is_at_the_end:
            self.pause()
        self.key_bar.redraw()
        self.picture.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("flagged", "costly") or self.review.may_be_judged

    def own_keys(self) -> list[Binding]:
        """Leave out the help that a rated game refuses. Those keys still say why."""
        refused = ("retry", "reveal") if self.review.whole.refuses_help else ()
        return [key for key in super().own_keys() if key.action not in refused]

    def action_curve(self) -> None:
        self.with_luck = not self.with_luck
        self._redraw()

    def action_reveal(self) -> None:
        visibility = self.review.visibility
        if visibility.is_revealed:
            visibility.hide()
            self._redraw()
        elif visibility.was_revealed:
            self._reveal()
        else:
            self.request(RevealRequested(self, self.review.whole, self._reveal))

    def _reveal(self) -> None:
        self.review.visibility.reveal()
        self._judge()
        self._redraw()

    # Moving through the game

    def advance(self, rounds: int) -> None:
        self.review.run_on(rounds)
        self._redraw()

    def action_go(self, t: int) -> None:
        self.review.go(t)
        self._redraw()

    def action_step(self, direction: int) -> None:
        self.pause()
        self.review.step(direction)
        self._redraw()

    def action_costly(self, place: int) -> None:
        self.review.go_to_costly(place)
        self._redraw()

    def action_flagged(self, direction: int) -> None:
        self.review.go_to_flagged(direction)
        self._redraw()

    def action_ask_round(self) -> None:
        ask_for_round(self, 1, max(self.review.session.game.played, 1), self.action_go)

    def action_toggle_run(self) -> None:
        if self.review.is_at_the_end:
            self.action_go(0)
        super().action_toggle_run()

    def action_retry(self) -> None:
        self.request(RetryRequested(self.review.session, kept=self.review.played))

    def action_learn(self) -> None:
        lesson = lesson_for(self.review.move.moves[0]) if self.review.move else None
        self.request(Open(Place.LESSON, lesson) if lesson else Open(Place.COURSE))

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        match click.target:
            case GoToRound(t):
                self.action_go(t)
            case OpenLesson(number):
                self.request(Open(Place.LESSON, number))

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)
