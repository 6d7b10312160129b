"""The list of lessons."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList, Static

from bandit_tui.course.contents import contents_lines, progress_line
from bandit_tui.course.syllabus import next_lesson
from bandit_tui.render.lines import Span
from bandit_tui.storage.profile import load_profile
from bandit_tui.ui.inks import content_of
from bandit_tui.ui.keys import LIST_KEYS
from bandit_tui.ui.messages import LessonRequested
from bandit_tui.ui.screens.list_page import ListPage
from bandit_tui.ui.widgets.title import Title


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
        self.request(LessonRequested(selected.option_index + 1, self._seed))
