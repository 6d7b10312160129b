"""The list of lessons, one lesson a step at a time, and the summary."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, OptionList, Static

from bandit_tui.core.progress import Progress
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.exercises.expressions import LONGEST_ANSWER
from bandit_tui.features.course.model.steps import Practice
from bandit_tui.features.course.model.syllabus import (
    EXAM,
    MISSED,
    ORDER,
    contents_rows,
    due_kinds,
    next_lesson,
    progress_remark,
)
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.features.course.model.tasks import TypedAnswer
from bandit_tui.features.course.views import place_of_the_picture, step_page, summary_page
from bandit_tui.game.board.widget import SpinningCanvas
from bandit_tui.kit.layout import table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, PullMachine, Span, TurnDial, bold, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import LIST_KEYS, MenuItem
from bandit_tui.kit.ui.lists import ListPage
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Open, Place
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Document, Title
from bandit_tui.storage.profile import glance_at_profile, load_profile


class CourseScreen(ListPage):
    BINDINGS = [
        Binding("enter", "choose", "Start", key_display="Enter", tooltip="Start what is selected, or go on with it."),
        *LIST_KEYS,
    ]

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(OptionList(compact=True, id="choices"))
        self._seed = seed
        self._notice = Static(id="notice")
        self._notice.display = False  # at 80×24 the list needs its row
        self._places: list[tuple[Any, ...]] = []  # for each row, the place that it opens and the arguments

    def compose_body(self) -> ComposeResult:
        yield Title("Learn")
        yield self.choices
        yield self._notice

    def on_screen_resume(self) -> None:
        profile = load_profile()
        rows = contents_rows(profile)
        self._places = [(Place.LESSON, number, self._seed) for number in ORDER]
        others = [
            ("Mock exam", "Can you answer fifteen questions unaided?", (Place.LESSON, EXAM, self._seed)),
            ("Summary", "What is there to remember?", (Place.SUMMARY,)),
            ("The lab", "How do the bounds compare with real draws?", (Place.LAB,)),
            ("The proof at work", "How does UCB's proof fare in real games?", (Place.PROOF,)),
        ]
        for title, question, place in others:
            rows.append(["", "", bold(title), question])
            self._places.append(place)
        if due := due_kinds(profile):
            rows.insert(0, ["", "", bold("Try again", "gold"), f"{counted(len(due), 'exercise')} that you missed"])
            self._places.insert(0, (Place.LESSON, MISSED))
        self.choices.set_options(content_of(text) for text in table(rows, "<><<", gap=1))
        self.choices.highlighted = 0 if due else ORDER.index(next_lesson(profile))
        self.query_one(Title).set_remark(dim(progress_remark(profile)))
        if profile.notice:
            self._notice.update(content_of(Span(profile.notice, "warn")))
            self._notice.display = True

    @on(OptionList.OptionSelected)
    def _start(self, selected: OptionList.OptionSelected) -> None:
        for place in self._places[selected.option_index : selected.option_index + 1]:
            self.request(Open(*place))


class SummaryScreen(Page):
    def compose_body(self) -> ComposeResult:
        yield Title("Summary", dim("Every definition and result, with its lessons. ↑↓ scroll."))
        yield Document(lambda width, _height: summary_page(width))


class LessonScreen(Page):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", show=False, key_display="Enter", tooltip="The next step. Space too."),
        Binding("backspace", "go_back", "Step back", key_display="Backspace", tooltip="Look at the step before."),
        Binding("pageup", "back_from_typing", "Step back", key_display="PgUp", tooltip="Look at the step before."),
        Binding(
            "tab",
            "skip",
            "Skip",
            show=False,
            key_display="Tab",
            tooltip="Skip a dial's task, or get help with an exercise.",
            priority=True,
        ),
        Binding("up,k", "turn(1)", "Turn", show=False, key_display="↑↓", tooltip="Turn the chosen dial."),
        Binding("down,j", "turn(-1)"),
        Binding("right,l", "choose_dial(1)", "Choose", show=False, key_display="←→", tooltip="Choose another dial."),
        Binding("left,h", "choose_dial(-1)"),
        Binding("f", "finish"),
        *(Binding(str(number), f"digit({number - 1})") for number in range(1, 6)),
    ]
    MENU_ITEMS = (MenuItem("Start again", "start_again", "Begin this lesson afresh, from its first step."),)

    def __init__(self, which: int | str, seed: int | None = None) -> None:
        super().__init__()
        self.lesson = LessonInProgress(which, seed, glance_at_profile())
        self.stage = SpinningCanvas(self._draw_step, id="picture")
        self.field = Input(
            placeholder="Your answer", max_length=LONGEST_ANSWER, compact=True, id="answer", select_on_focus=False
        )
        self._seed = seed
        self._is_working = False
        self._notice_given: str | None = None

    def compose_body(self) -> ComposeResult:
        yield Title(self.lesson.heading, bold(self.lesson.title))
        yield self.stage
        yield self.field

    def on_mount(self) -> None:
        self._work_on(self.lesson.begin)

    def on_unmount(self) -> None:
        if not self._is_working:
            self.lesson.save()

    @property
    def _is_typing(self) -> bool:
        return self.lesson.step.takes_typing and not self._is_working

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("go_back", "back_from_typing"):  # Backspace belongs to the field while that is there
            return self._is_typing == (action == "back_from_typing")
        return True

    def _draw_step(self, width: int, height: int) -> list[Line]:
        if not self.lesson.steps:
            return []
        controls = [Span("Playing the games…", "gold")] if self._is_working else self.lesson.step.controls()
        return step_page(self.lesson.step, controls, width, height, self.stage.frame)

    def _work_on(self, advance: Callable[[], None]) -> None:
        """Work a step out off the screen's thread, since some play thousands of games."""

        def advance_and_save(_progress: Progress) -> str | None:
            advance()
            return self.lesson.save()

        self._is_working = True
        self.set_timer(0.2, self.stage.redraw)  # only a slow step gets to say that it is working
        in_background(self, advance_and_save, self._show_step)

    def _show_step(self, notice: str | None = None) -> None:
        self._is_working = False
        step = self.lesson.step
        self.notation = Notation.of(step.game.settings) if isinstance(step, Practice) else Notation()
        if not self._is_typing:
            self.field.clear()
        self._show_the_reading()
        self.field.display = self._is_typing
        self._place_the_field()
        self.set_focus(self.field if self._is_typing else None)
        self.stage.redraw_with_reels(spin=False)
        self.key_bar.redraw()
        if notice and notice != self._notice_given:
            self._notice_given = notice
            self.request(Notice(notice))

    @on(events.Resize)
    def _place_the_field(self) -> None:
        column, row = place_of_the_picture(self.lesson.step, self.size.width)
        self.field.styles.offset = (column, 1 + row)  # under the title

    def action_go_on(self) -> None:
        if self._is_working:
            return
        self.lesson.step.check()
        if self.lesson.is_at_the_end:
            following = self.lesson.following
            self.request(Open(Place.LESSON, following, self._seed) if following else Open(Place.COURSE))
        elif self.lesson.step.may_go_on:
            self._work_on(self.lesson.go_on)
        else:
            self.stage.redraw()

    @on(Input.Changed)
    def _show_the_reading(self) -> None:
        if isinstance(step := self.lesson.step, TypedAnswer):
            step.typed = self.field.value
            self.stage.redraw()

    @on(Input.Submitted)
    def _check_the_answer(self, submitted: Input.Submitted) -> None:
        step = self.lesson.step
        if isinstance(step, TypedAnswer) and self._is_typing:
            if step.submit(submitted.value):
                self.field.select_all()  # so that typing replaces it, and an arrow key keeps it
            self._show_step(self.lesson.save())

    def action_skip(self) -> None:
        step = self.lesson.step
        if self._is_working or step.may_go_on:
            return
        step.skip()
        if isinstance(step, TypedAnswer):
            self._show_step(self.lesson.save())
        else:
            self.action_go_on()

    def action_go_back(self) -> None:
        if not self._is_working:
            self.lesson.go_back()
            self._show_step()

    def action_back_from_typing(self) -> None:
        self.action_go_back()

    def action_start_again(self) -> None:
        if not self._is_working:
            self.lesson = LessonInProgress(self.lesson.which, self._seed, replace(glance_at_profile(), lessons_left={}))
            self._work_on(self.lesson.begin)

    def action_digit(self, choice: int) -> None:
        if self._is_working:
            return
        if self.lesson.step.pull(choice):
            self.stage.redraw_with_reels(spin=True)
        elif self.lesson.step.give_answer(choice):
            self.action_go_on()
        else:
            self.stage.redraw()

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
