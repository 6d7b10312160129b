"""The list of lessons, and one lesson a step at a time."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static

from bandit_tui.core.progress import Progress
from bandit_tui.features.course.contents import contents_lines, progress_line
from bandit_tui.features.course.controls import controls_line
from bandit_tui.features.course.steps import Ending, Experiment, Practice, Question
from bandit_tui.features.course.syllabus import LESSONS, LessonInProgress, next_lesson, text_of
from bandit_tui.features.course.views.prose import PROSE_ROWS, prose_lines
from bandit_tui.game.board.widget import SpinningCanvas
from bandit_tui.kit.layout import centred, indent, padded, wrap
from bandit_tui.kit.text import Line, PullMachine, Span, TurnDial, bold, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import LIST_KEYS
from bandit_tui.kit.ui.lists import ListPage
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Open, Place
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Title
from bandit_tui.storage.profile import load_profile, record_lesson

_WIDEST = 130
_TALLEST_PICTURE = 28


class CourseScreen(ListPage):
    BINDINGS = [
        Binding("enter", "choose", "Start", key_display="Enter", tooltip="Start the selected lesson."),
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
        """Also on coming back from a lesson."""
        profile = load_profile()
        for row, text in enumerate(contents_lines(profile.lessons_done)):
            if row < self.choices.option_count:
                self.choices.replace_option_prompt_at_index(row, content_of(text))
            else:
                self.choices.add_option(content_of(text))
        self.choices.highlighted = next_lesson(profile.lessons_done) - 1
        self.query_one(Title).set_remark(progress_line(profile.lessons_done))
        if profile.notice:
            self.query_one("#notice", Static).update(content_of(Span(profile.notice, "warn")))

    @on(OptionList.OptionSelected)
    def _start(self, selected: OptionList.OptionSelected) -> None:
        self.request(Open(Place.LESSON, selected.option_index + 1, self._seed))


class LessonScreen(Page):
    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", show=False, key_display="Enter", tooltip="The next step. Space too."),
        Binding("backspace,b", "go_back", "Step back", key_display="b", tooltip="Look at the step before."),
        Binding("up,k,plus,equals_sign", "turn(1)", "Turn", show=False, key_display="↑↓", tooltip="Turn the dial."),
        Binding("down,j,minus", "turn(-1)"),
        Binding("right,l", "sideways(1)"),
        Binding("left,h", "sideways(-1)"),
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
        self._work_out_the_next_step()

    def _draw_step(self, width: int, height: int) -> list[Line]:
        step = self.lesson.step
        if step is None:
            return []
        margin = 1 + max(width - _WIDEST, 0) // 2
        width -= 2 * margin
        prose = prose_lines(step.prose, width)
        top = padded(prose, max(len(prose), PROSE_ROWS) + 1)
        controls = (
            line(Span("Playing the games…", "gold")) if self._is_working else controls_line(step, self._after_the_end())
        )
        bottom = centred(wrap(controls, width), width)
        room = min(height - len(top) - len(bottom) - 1, _TALLEST_PICTURE)
        return indent([*top, *padded(step.draw(width, room, self.stage.frame), room), [], *bottom], margin)

    def _after_the_end(self) -> str:
        if self.lesson.number == len(LESSONS):
            return "Back to the course"
        return f"Next: {text_of(self.lesson.number + 1).title}"

    # From step to step

    def action_go_on(self) -> None:
        step = self.lesson.step
        if self._is_working or step is None or not step.may_go_on:
            return
        if not isinstance(step, Ending):
            self._work_out_the_next_step()
        elif self.lesson.number < len(LESSONS):
            self.request(Open(Place.LESSON, self.lesson.number + 1, self._seed))
        else:
            self.request(Open(Place.COURSE))

    def _work_out_the_next_step(self) -> None:
        self._is_working = True
        self.set_timer(0.2, self.stage.redraw)  # only a slow step gets to say that it is working
        in_background(self, self._next_step, self._show_step)

    def _next_step(self, _progress: Progress) -> str | None:
        """Returns a notice about the profile, if there is one."""
        self.lesson.go_on()
        if isinstance(self.lesson.step, Ending):
            return record_lesson(self.lesson.number).notice
        return None

    def _show_step(self, notice: str | None) -> None:
        self._is_working = False
        self.stage.redraw_with_reels(spin=False)
        if notice:
            self.request(Notice(notice))

    def action_go_back(self) -> None:
        if not self._is_working:
            self.lesson.go_back()
            self.stage.redraw()

    # Within a step

    def action_digit(self, choice: int) -> None:
        step = self.lesson.step
        if self._is_working:
            return
        if isinstance(step, Practice) and step.may_pull:
            step.pull(choice)
            self.stage.redraw_with_reels(spin=True)
        elif isinstance(step, Question) and step.answer is None and choice < len(step.options):
            step.answer = choice
            self.action_go_on()

    def action_finish(self) -> None:
        step = self.lesson.step
        if isinstance(step, Practice) and not step.open_ended:
            step.finish()
            self.stage.redraw()

    def action_turn(self, steps: int) -> None:
        step = self.lesson.step
        if isinstance(step, Experiment):
            step.dials[step.chosen].turn(steps)
            self.stage.redraw()

    def action_sideways(self, direction: int) -> None:
        """With one dial, these keys turn it too."""
        step = self.lesson.step
        if isinstance(step, Experiment) and len(step.dials) > 1:
            step.chosen = (step.chosen + direction) % len(step.dials)
            self.stage.redraw()
        else:
            self.action_turn(direction)

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        step = self.lesson.step
        match click.target:
            case PullMachine(machine) if isinstance(step, Practice):
                self.action_digit(machine)
            case TurnDial(dial, steps) if isinstance(step, Experiment) and dial < len(step.dials):
                step.chosen = dial
                self.action_turn(steps)

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)
