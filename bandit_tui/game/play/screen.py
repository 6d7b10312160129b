"""The screen of a game in play, with its coach."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import get_current_worker

from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress
from bandit_tui.game.board.model import BoardState
from bandit_tui.game.board.widget import Board, Count
from bandit_tui.game.board.words import autopilot_line, pull_keys
from bandit_tui.game.play.model import MachineNumber
from bandit_tui.game.requests import ContinueRequested, RevealRequested
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.view import View, leader_of
from bandit_tui.game.session.words import game_label, save_notes
from bandit_tui.kit.playback import TICK
from bandit_tui.kit.text import Line, PullMachine, SelectMachine, Span, Text, bold, dim, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import SPEED_KEYS, SWITCH_CURVE, is_a_modifier, usual_name
from bandit_tui.kit.ui.page import RunningPage
from bandit_tui.kit.ui.requests import Notice
from bandit_tui.storage.session import Session

_PULL = Binding(
    "enter,space",
    "pull_selected",
    "Pull",
    tooltip="Pull a machine by its number or a click; Enter or Space pulls the selected one.",
)
_HELP = ("coach", "toggle_run", "autopilot_pull", "speed", "reveal", "curve")
_WAITING = [
    line(bold("Coach: ", "gold"), Span("With my help, this game will not count for your record.", "warn")),
    line("I tell you each move's price: how much worse it was than the best move."),
    line(dim("The advice in “to you” is UCB's, and not mine. Press o to hide us both.")),
]


class GameScreen(RunningPage):
    BINDINGS = [
        _PULL,
        Binding("f", "finish", "Finish", tooltip="Play all remaining rounds on the selected machine."),
        Binding(
            "o", "coach", "Coach", tooltip="Show or hide each move's price, and UCB's advice. The game will not count."
        ),
        Binding("p", "toggle_run", "Run", tooltip="Run or pause the autopilot, a policy that plays for you."),
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means. The game is marked as revealed."),
        Binding("right,l", "move(1)", "Pick", key_display="←→", tooltip="Select a machine. h and l too."),
        Binding("left,h", "move(-1)"),
        Binding("u", "autopilot_pull", "One auto pull", show=False, tooltip="Let the autopilot make one pull."),
        *(replace(binding, show=False) for binding in SPEED_KEYS),
        *(Binding(str(digit), f"digit({digit})") for digit in range(10)),
    ]

    MENU_ITEMS = (SWITCH_CURVE,)

    def __init__(self, game: GameSession) -> None:
        super().__init__(game.settings)
        self.game = game
        self.state = BoardState(game_label=game_label(game.header), table_title=game.header.table_title)
        self.state.with_tips = not game.earlier if game.settings.stakes else game.is_first_ever
        self.board = Board(self.state, self._view, self._notes)
        self._count = Count(self, self.board.game_changed, self._show_new_rounds)
        self._select_for_the_next_move()
        self.hints = game.session.shows_advice
        self._coach = Coach(self, self.board, game)
        self._number = MachineNumber(game.settings.arms)
        self._passing_note: str | None = None
        self._pulls_owed = 0  # by the autopilot, for presses of u
        self._shows_autopilot = game.autopilot != game.settings.ucb

    def compose_body(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self._coach.update()
        if self.game.settings.rival_policy.plans_ahead:
            self.call_after_refresh(self._let_the_rival_plan)

    @work(thread=True)
    def _let_the_rival_plan(self) -> None:
        """Run through the rival's path once. It remembers what it works out, so no key has to wait."""
        for _ in self.game.live.rival_path():
            if get_current_worker().is_cancelled:
                return

    def own_keys(self) -> list[Binding]:
        pull = replace(_PULL, key_display=pull_keys(self.game.settings.arms))
        return [pull, *(key for key in super().own_keys() if key is not _PULL)]

    def _view(self) -> View:
        return self.game.view(self._count.shown)

    def _notes(self) -> list[Text]:
        notes: list[Text] = []
        if self.game.header.lesson and not self.game.live.played and not self.game.earlier:
            notes.append(Span(self.game.header.lesson.text, "gold"))
        if self.game.notice:
            notes.append(Span(self.game.notice, "gold"))
        if self._passing_note:
            notes.append(Span(self._passing_note, "warn"))
        notes += save_notes(self.game.save_status)
        if self._shows_autopilot:
            notes.append(autopilot_line(self.game.autopilot.title, self.playback))
        return notes

    def _show_note(self, note: str | None) -> None:
        """Show a note until the next key or pull."""
        self._passing_note = note
        self.board.redraw()

    # Choosing a machine

    def select(self, machine: int) -> None:
        self.state.selected = machine
        self._number.pending = None
        self._show_note(None)

    def _select_for_the_next_move(self) -> None:
        """Select the last machine pulled. With stakes, select none, except the leader for the last move."""
        if not self.game.settings.stakes:
            self.state.selected = self.game.last_machine
            return
        view = self.game.view()
        self.state.awaits_a_choice = True
        self.state.selected = leader_of(view) if view.is_last_move and not view.quiet else None

    def action_move(self, step: int) -> None:
        machine = min(step, 0) if self.state.selected is None else self.state.selected + step
        self.select(machine % self.game.settings.arms)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        match click.target:
            case PullMachine(machine):
                self.action_pull(machine)
            case SelectMachine(machine):
                self.select(machine)

    # Pulling

    def _on_a_pull_key(self, act: Callable[[], None]) -> None:
        """Skip a count, or else act. Where one pull too many cannot be made good, a held key acts only once."""
        if self._count.skip():
            return
        if not (self.game.settings.stakes or self.game.header.was_begun_as_rated):
            act()
        elif not self.unless_held(act):
            self._show_note("Here a held key does not pull. Press it once for each move.")

    def action_digit(self, digit: int) -> None:
        self._on_a_pull_key(partial(self._type, digit))

    def _type(self, digit: int) -> None:
        try:
            machine = self._number.type(digit)
        except BanditError as error:
            self._show_note(str(error))
            return
        if machine is None:
            self.state.selected = digit - 1
            self._show_note(f"Type a second digit, or press Enter for machine {digit}.")
        else:
            self.action_pull(machine)

    def action_pull(self, machine: int) -> None:
        if self._count.skip() or self.game.finished:
            return
        self._pulls_owed = 0
        before = self.game.live.played
        self.game.pull(machine)
        if self.game.settings.stakes and self.app.animation_level != "none":
            self.select(machine)
            self._count.start(before, self.game.live.played, is_last=self.game.finished)
        else:
            self._show_new_rounds()

    def action_pull_selected(self) -> None:
        self._on_a_pull_key(self._pull_selected)

    def _pull_selected(self) -> None:
        if self.state.selected is None:
            self._show_note("Press a machine's number, or select one with ← → first.")
        else:
            self.action_pull(self.state.selected)

    def action_finish(self) -> None:
        if not self.game.finished:
            self.game.finish(self.state.selected or 0)
            self._show_new_rounds()

    def action_autopilot_pull(self) -> None:
        self._pulls_owed += 1
        if self._pulls_owed == 1:
            self._make_owed_pulls()

    def _make_owed_pulls(self) -> None:
        """Make the autopilot's pulls that were asked for, and try again if it has not answered yet."""
        if self._pulls_owed and self.is_active:
            self.advance(self._pulls_owed)
        if self._pulls_owed:
            self.set_timer(TICK, self._make_owed_pulls)

    def advance(self, rounds: int) -> None:
        moves_before = self.game.moves_left
        try:
            self.game.run_autopilot(rounds, seconds=TICK / 2)  # the other half is for keys and painting
        except BanditError as error:
            self.pause()
            self._pulls_owed = 0
            self.request(Notice(f"{error}. The game so far is kept.", repeat_at_exit=True))
        if made := moves_before - self.game.moves_left:
            self._pulls_owed = max(self._pulls_owed - made, 0)
            self._show_new_rounds()
        elif self._pulls_owed or self.playback.running:
            self._show_note(f"Waiting for {self.game.autopilot.spec}. You can pull yourself, or quit.")

    def playback_changed(self) -> None:
        self._shows_autopilot = True
        self.board.redraw()

    def _show_new_rounds(self) -> None:
        if self.game.finished:
            self.pause()
            self.request(ContinueRequested())
        else:
            self._select_for_the_next_move()
            self._number.pending = None
            self._passing_note = None
            self.board.game_changed(spin=self.playback.leisurely and not self.game.settings.stakes)
            self._coach.update()

    # What is shown

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _HELP and self.game.session.refuses_help:
            return False
        if action == "finish" and self.game.settings.stakes:
            return False
        return action != "coach" or self.hints

    def on_key(self, event: events.Key) -> None:
        key = usual_name(event.key)
        if key.isdigit() or key in _PULL.key.split(",") or is_a_modifier(key):
            return  # a pull key skips the count itself
        self._count.skip()
        if self._passing_note and self._number.pending is None:
            self._show_note(None)
        if key in ("o", "p", "u", "v") and self.game.session.refuses_help:
            self._show_note("This game has no coach, autopilot or reveal.")
        elif key == "tab" or key not in self.active_bindings:
            self._show_note(
                f"That key does nothing here. Press {pull_keys(self.game.settings.arms)} to pull a machine."
            )

    def action_coach(self) -> None:
        counted = not self.game.header.coached
        try:
            self.game.toggle_coach()
        except BanditError as error:
            self._show_note(f"No coach here: {error}.")
        else:
            if counted and self.game.live.played:  # or else its greeting says so
                self._show_note("With the coach's help, this game will not count for your record.")
            self._coach.update()
            self.board.game_changed()  # its advice comes and goes with it

    def action_curve(self) -> None:
        self.state.with_luck = not self.state.with_luck
        self.board.redraw()

    def action_reveal(self) -> None:
        visibility = self.game.visibility
        if visibility.is_revealed:
            visibility.hide()
            self.board.game_changed()
        elif visibility.was_revealed:
            self._reveal()
        else:
            self.request(RevealRequested(self, self.game.session, self._reveal))

    def _reveal(self) -> None:
        self.game.reveal()
        self.board.game_changed()


class Coach:
    def __init__(self, screen: Screen[None], board: Board, game: GameSession) -> None:
        self._screen = screen
        self._board = board
        self._game = game

    def update(self) -> None:
        """Show or hide the coach, and have it judge the last move. Its old remark stays until then."""
        if not self._game.coach_is_on:
            self._show(None)
            return
        self._show(self._board.coach_remark or _WAITING)
        if self._game.live.played:
            self._screen.call_after_refresh(self._think)

    def _think(self) -> None:
        in_background(self._screen, partial(_remark_on_last_move, self._game.session), self._show)

    def _show(self, remark: list[Line] | None) -> None:
        self._board.coach_remark = remark if self._game.coach_is_on else None
        self._board.redraw()


def _remark_on_last_move(session: Session, progress: Progress) -> list[Line]:
    # Imported here, so that a game without the coach starts without them.
    from bandit_tui.game.review.model.move import price_last_move
    from bandit_tui.game.review.words.moves import coach_remark

    return coach_remark(price_last_move(session, progress))
