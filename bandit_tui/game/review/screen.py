"""The review of a game: its replay, the moves that cost most, every move, and the regret."""

from dataclasses import replace
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.core.limits import GAME
from bandit_tui.game.board.widget import Board
from bandit_tui.game.requests import RetryRequested, RevealRequested
from bandit_tui.game.review.model.review import LEADING_RUNS, Review
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.review.views.ledger import regret_page
from bandit_tui.game.review.views.pages import costliest_page, moves_page
from bandit_tui.game.review.words.lessons import lesson_for
from bandit_tui.game.review.words.moves import replay_notes, why_not_judged
from bandit_tui.game.session.view import view_of
from bandit_tui.game.session.words import game_label
from bandit_tui.kit.charts.axes import scrubber
from bandit_tui.kit.layout import paragraphs
from bandit_tui.kit.text import GoToRound, Line, OpenLesson, SelectMove
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dialogs import ask_for_round
from bandit_tui.kit.ui.keys import SPEED_KEYS, SWITCH_CURVE
from bandit_tui.kit.ui.page import RunningPage
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Title, ViewTabs

_VIEWS = {"replay": "Replay", "costliest": "Costliest", "moves": "Every move", "regret": "Regret"}
_VIEWS_OF_ONE_ROUND = ("replay", "moves")
_PLACE_OF_THE_LESSON_KEY = 3  # in the key bar, early enough for 80 columns
_NOT_IN_A_RATED_GAME = ("flagged(1)", "retry", "reveal", "costly(0)")  # until it ends
_LESSON_TIP = "Open the lesson that is about this mistake."


class ReviewScreen(RunningPage):
    AUTO_FOCUS = ""  # the arrow keys, Home and End step through the rounds
    BINDINGS = [
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="Show the next view."),
        Binding("right,l", "step(1)", "Step", key_display="←→", tooltip="Go one move back or on."),
        Binding("left,h", "step(-1)"),
        Binding(
            "right_square_bracket",
            "flagged(1)",
            "Flagged",
            key_display="[ ]",
            tooltip="Go to the previous or the next flagged move.",
        ),
        Binding("left_square_bracket", "flagged(-1)"),
        Binding("b", "retry", "Retry", tooltip="Take this move back and play on, as a new game. This one is kept."),
        Binding("p,space", "toggle_run", "Run", tooltip="Run or pause. Space too."),
        Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number. Home and End go to the ends."),
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means."),
        Binding("i", "learn"),
        Binding("down,j", "scroll(2)", "Scroll", key_display="↑↓", tooltip="Scroll the page."),
        Binding("up,k", "scroll(-2)"),
        Binding("pagedown", "scroll(15)"),
        Binding("pageup", "scroll(-15)"),
        Binding("home", "go(0)"),
        Binding("end", f"go({GAME.rounds})"),
        Binding("1", "costly(0)", "Costly move", show=False, key_display="1 2 3", tooltip="Go to that costly move."),
        *(Binding(str(place + 1), f"costly({place})") for place in range(1, LEADING_RUNS)),
        *(replace(key, show=False) for key in SPEED_KEYS),
    ]
    MENU_ITEMS = (SWITCH_CURVE,)

    def __init__(self, review: Review, view: str) -> None:
        super().__init__(review.session.game.settings)
        self.review = review
        self.hints = review.board().hints
        self.tabs = ViewTabs(_VIEWS, first=view)
        self.board = Board(review.board, lambda: replay_notes(review), game_label(review.session.header))
        self.scrubber = Canvas(self._draw_scrubber, id="scrubber")
        self.document = Document(self._draw_page)
        self.document.can_focus = False

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Review", self.board.game_label)
            yield self.tabs
        yield self.board
        yield self.scrubber
        yield self.document

    def on_mount(self) -> None:
        self._show_view()
        self._judge()

    def _judge(self) -> None:
        if self.review.may_be_judged and self.review.whole_verdict is None:
            in_background(self, partial(judge, self.review.whole), self._take_verdict)

    def _take_verdict(self, verdict: Verdict) -> None:
        self.review.take_verdict(verdict)
        self._redraw()

    # The views

    def _draw_page(self, width: int, height: int) -> list[Line]:
        review = self.review
        if not review.may_be_judged:
            return paragraphs(["", why_not_judged(review)], width)
        if self.tabs.view == "moves":
            return moves_page(review.verdict, review.row, width, height)
        if self.tabs.view == "regret":
            whole_game = view_of(review.session.game, "all", review.first_attempt)
            return regret_page(review.session.game, whole_game, self.board.with_luck, width, height)
        return costliest_page(review.whole_verdict or review.verdict, width)

    def _draw_scrubber(self, width: int, _height: int) -> list[Line]:
        return [scrubber(self.review.t, self.review.last, width, self.playback)]

    def _redraw(self, spin: bool = False) -> None:
        self.query_one(Title).set_remark(game_label(self.review.session.header))
        self.key_bar.redraw()
        if self.tabs.view == "replay":
            self.board.game_changed(spin)
            self.scrubber.redraw()
        else:
            self.document.redraw()

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self.board.display = self.scrubber.display = self.tabs.view == "replay"
        self.document.display = not self.board.display
        self.document.scroll_home(animate=False)
        self._redraw()

    def playback_changed(self) -> None:
        self.scrubber.redraw()

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_scroll(self, rows: int) -> None:
        self.document.scroll_relative(y=rows, animate=False)

    def action_curve(self) -> None:
        self.board.switch_curve()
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

    # Moving through the rounds

    def _show_round(self, spin: bool = False) -> None:
        if self.review.t == self.review.last:
            self.pause()
        if self.tabs.view not in _VIEWS_OF_ONE_ROUND:
            self.tabs.active = "moves"
        self._redraw(spin)

    def advance(self, rounds: int) -> None:
        before = self.review.t
        self.review.step(rounds)
        self._show_round(spin=self.review.t == before + 1 and self.playback.leisurely)

    def action_go(self, t: int) -> None:
        self.review.go(t)
        self._show_round()

    def action_step(self, rounds: int) -> None:
        self.pause()
        self.advance(rounds if self.tabs.view in _VIEWS_OF_ONE_ROUND else 0)

    def action_costly(self, place: int) -> None:
        self.review.go_to_costly(place)
        self._show_round()

    def action_flagged(self, direction: int) -> None:
        self.review.go_to_flagged(direction)
        self._show_round()

    def action_ask_round(self) -> None:
        ask_for_round(self, 0, self.review.last, self.action_go)

    def action_toggle_run(self) -> None:
        if self.review.t == self.review.last:
            self.action_go(0)
        super().action_toggle_run()

    def action_retry(self) -> None:
        self.request(RetryRequested(self.review.session, kept=self.review.row))

    @property
    def _lesson(self) -> int | None:
        """The lesson that is about the move on show, if that was a mistake."""
        verdict = self.review.verdict
        return lesson_for(verdict.move_at(self.review.row)) if verdict.moves and self.review.t else None

    def own_keys(self) -> list[Binding]:
        keys = super().own_keys()
        if self.review.whole.refuses_help:
            return [key for key in keys if key.action not in _NOT_IN_A_RATED_GAME]
        if self._lesson:
            keys.insert(_PLACE_OF_THE_LESSON_KEY, Binding("i", "learn", f"Lesson {self._lesson}", tooltip=_LESSON_TIP))
        return keys

    def action_learn(self) -> None:
        self.request(Open(Place.LESSON, self._lesson) if self._lesson else Open(Place.COURSE))

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        match click.target:
            case GoToRound(t):
                self.action_go(t)
            case SelectMove(place):
                self.action_costly(place)
            case OpenLesson(number):
                self.request(Open(Place.LESSON, number))

    def on_mouse_scroll_down(self) -> None:
        if self.tabs.view in _VIEWS_OF_ONE_ROUND:
            self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        if self.tabs.view in _VIEWS_OF_ONE_ROUND:
            self.action_step(-1)
