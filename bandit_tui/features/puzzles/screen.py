"""The screen on which a run of puzzles is played."""

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, SET_SIZE, deal_run, own_puzzles
from bandit_tui.features.puzzles.views import progress_line, puzzle_page
from bandit_tui.game.board.words import pull_keys
from bandit_tui.kit.text import PullMachine
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice
from bandit_tui.kit.ui.widgets import Title
from bandit_tui.storage.profile import record_own_puzzle
from bandit_tui.storage.store import FILES


class PuzzlesScreen(Page):
    BINDINGS = [
        Binding("enter,space", "go_on", "Next", key_display="Enter", tooltip="Go on, once you have chosen a machine."),
        *(Binding(str(machine + 1), f"choose({machine})") for machine in range(MOST_MACHINES)),
    ]

    def __init__(self, seed: int | None = None, count: int | None = None) -> None:
        """Deal a run. A seed gives everyone the same puzzles, so a seeded run has none of the player's own."""
        super().__init__()
        self.run = deal_run(seed, count or SET_SIZE)
        self.canvas = Canvas(lambda width, height: puzzle_page(self.run, width, height), id="picture")
        self._is_seeded = seed is not None

    def compose_body(self) -> ComposeResult:
        yield Title("Puzzles", progress_line(self.run))
        yield self.canvas

    def on_mount(self) -> None:
        if not self._is_seeded:
            self._look_for_own_puzzles()

    def _look_for_own_puzzles(self) -> None:
        in_background(self, lambda progress: own_puzzles(FILES.history(progress), progress), self.run.take_in)

    def own_keys(self) -> list[Binding]:
        if self.run.is_over or self.run.chosen is not None:
            return super().own_keys()
        keys = pull_keys(len(self.run.puzzle.wins))
        return [Binding("1", "choose(0)", "Pull", key_display=keys, tooltip="Pull a machine by its number or a click.")]

    def _show(self) -> None:
        self.query_one(Title).set_remark(progress_line(self.run))
        self.canvas.redraw()
        self.key_bar.redraw()

    def action_choose(self, machine: int) -> None:
        answer = self.run.choose(machine)
        if answer and (notice := record_own_puzzle(answer.key, answer.solved).notice):
            self.request(Notice(notice))
        self._show()

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, PullMachine):
            self.action_choose(click.target.machine)

    def action_go_on(self) -> None:
        if self.run.is_over:
            self.run = deal_run(None, len(self.run.puzzles))
            self._look_for_own_puzzles()
        else:
            self.run.go_on()
        self._show()
