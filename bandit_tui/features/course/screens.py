"""The list of lessons, and one lesson a step at a time."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static

from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.progress import Progress
from bandit_tui.features.course.model.steps import LessonInProgress
from bandit_tui.features.course.model.syllabus import LESSONS, contents_rows, next_lesson, progress_remark
from bandit_tui.features.course.views import step_page
from bandit_tui.game.board.widget import SpinningCanvas
from bandit_tui.kit.layout import table
from bandit_tui.kit.text import Line, PullMachine, Span, Text, TurnDial, bold, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import LIST_KEYS
from bandit_tui.kit.ui.lists import ListPage
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Open, Place
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Title
from bandit_tui.storage.profile import load_profile, record_lesson

_RACE_ROW: list[Text] = ["", "", bold("The race"), "Does greedy or UCB do better in long games?"]


class CourseScreen(ListPage):
    BINDINGS = [
        Binding("enter", "choose", "Start", key_display="Enter", tooltip="Start the selected lesson, or the race."),
        *LIST_KEYS,
    ]

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(OptionList(compact=True, id="choices"))
        self._seed = seed

    def compose_body(self) -> ComposeResult:
        yield Title("Learn")
        yield self.choices
        yield Static(id="notice")

    def on_screen_resume(self) -> None:
        profile = load_profile()
        rows = [*contents_rows(profile.lessons_done), _RACE_ROW]
        for row, text in enumerate(table(rows, "<><<", gap=1)):
            if row < self.choices.option_count:
                self.choices.replace_option_prompt_at_index(row, content_of(text))
            else:
                self.choices.add_option(content_of(text))
        self.choices.highlighted = next_lesson(profile.lessons_done) - 1
        self.query_one(Title).set_remark(dim(progress_remark(profile.lessons_done)))
        if profile.notice:
            self.query_one("#notice", Static).update(content_of(Span(profile.notice, "warn")))

    @on(OptionList.OptionSelected)
    def _start(self, selected: OptionList.OptionSelected) -> None:
        if selected.option_index < len(LESSONS):
            self.request(Open(Place.LESSON, selected.option_index + 1, self._seed))
        else:
            self.request(Open(Place.RACE, make_settings(Options(seed=self._seed))))


class LessonScreen(Page):
    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", show=False, key_display="Enter", tooltip="The next step. Space too."),
        Binding("backspace", "go_back", "Step back", key_display="Backspace", tooltip="Look at the step before."),
        Binding("up,k", "turn(1)", "Turn", show=False, key_display="↑↓", tooltip="Turn the chosen dial."),
        Binding("down,j", "turn(-1)"),
        Binding("right,l", "choose_dial(1)", "Choose", show=False, key_display="←→", tooltip="Choose another dial."),
        Binding("left,h", "choose_dial(-1)"),
        Binding("f", "finish"),
        *(Binding(str(number), f"digit({number - 1})") for number in range(1, 6)),
    ]

    def __init__(self, number: int, seed: int | None = None) -> None:
        super().__init__()
        self.lesson = LessonInProgress(number, seed)
        self.stage = SpinningCanvas(self._draw_step, id="picture")
        self._seed = seed
        self._is_working = False

    def compose_body(self) -> ComposeResult:
        yield Title(f"Lesson {self.lesson.number} of {len(LESSONS)}", bold(self.lesson.text.title))
        yield self.stage

    def on_mount(self) -> None:
        self.action_go_on()

    def _draw_step(self, width: int, height: int) -> list[Line]:
        if not self.lesson.steps:
            return []
        controls = [Span("Playing the games…", "gold")] if self._is_working else self.lesson.step.controls()
        return step_page(self.lesson.step, controls, width, height, self.stage.frame)

    def action_go_on(self) -> None:
        if self._is_working:
            return
        if self.lesson.is_at_the_end:
            following = self.lesson.following
            self.request(Open(Place.LESSON, following, self._seed) if following else Open(Place.COURSE))
        elif self.lesson.step.may_go_on:
            self._is_working = True
            self.set_timer(0.2, self.stage.redraw)  # only a slow step gets to say that it is working
            in_background(self, self._go_on_and_save, self._show_step)

    def _go_on_and_save(self, _progress: Progress) -> str | None:
        """Take the next step, record the lesson if that ends it, and return any notice about the profile."""
        self.lesson.go_on()
        return record_lesson(self.lesson.number).notice if self.lesson.is_at_the_end else None

    def _show_step(self, notice: str | None) -> None:
        self._is_working = False
        self.stage.redraw_with_reels(spin=False)
        if notice:
            self.request(Notice(notice))

    def action_go_back(self) -> None:
        if not self._is_working:
            self.lesson.go_back()
            self.stage.redraw()

    def action_digit(self, choice: int) -> None:
        if self._is_working:
            return
        if self.lesson.step.pull(choice):
            self.stage.redraw_with_reels(spin=True)
        elif self.lesson.step.give_answer(choice):
            self.action_go_on()

    def action_finish(self) -> None:
        self.lesson.step.finish()
        self.stage.redraw()

    def action_turn(self, steps: int, dial: int | None = None) -> None:
        self.lesson.step.turn(steps, dial)
        self.stage.redraw()

    def action_choose_dial(self, direction: int) -> None:
        self.lesson.step.choose_dial(direction)
        self.stage.redraw()

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        match click.target:
            case PullMachine(machine) if not self._is_working and self.lesson.step.pull(machine):
                self.stage.redraw_with_reels(spin=True)
            case TurnDial(dial, steps):
                self.action_turn(steps, dial)

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)
