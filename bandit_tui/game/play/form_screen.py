"""The form for a game of one's own."""

from contextlib import suppress

import msgspec
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, Select, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SHOW_LEVELS
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.text import printable
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.play.model import HELP_LEVELS, fields_of, means_in_the_other_language, read_fields
from bandit_tui.game.requests import NewGameRequested
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.kit.text import Line, Span, dim, line
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import key_bar
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Title


class _Field(msgspec.Struct, frozen=True):
    label: str
    about: str
    when_blank: str = ""
    choices: tuple[str, ...] = ()


_FIELDS = {
    "arms": _Field("Machines", "How many machines, from 2 to 50. Listed means overrule it.", "5"),
    "rounds": _Field("Rounds", "From 1 to 100,000. Moves are judged in games of up to 200.", "100"),
    "rival": _Field(
        "Rival", "The policy that plays against you. The line below says what it does.", choices=(*CATALOG,)
    ),
    "parameters": _Field(
        "Parameters", "For the rival, such as alpha=0.5 for ucb, or m=5 for etc.", "the rival's usual"
    ),
    "show": _Field(
        "Show", "blind: only your own pulls. open: the rival's too. all: the means too.", choices=SHOW_LEVELS
    ),
    "help": _Field(
        "Help",
        "hints: UCB's indices and picks. coach: also each move's price. none: neither.",
        choices=(*HELP_LEVELS,),
    ),
    "family": _Field("Family", "bernoulli: free, or costs 1. The others: any amount.", choices=(*SIMPLE_FAMILIES,)),
    "noise": _Field("Noise", "A Gaussian machine's sd, or a uniform one's half-width.", "usual"),
    "means": _Field("Means", "Your own means, such as 0.3, 0.5, 0.7. Blank deals them from the seed.", "dealt"),
    "shuffle": _Field("Shuffle", "Whether listed machines change places.", choices=("no", "yes")),
    "speak": _Field(
        "Speak of", "Losses (lowest wins), or rewards as in most textbooks.", choices=("losses", "rewards")
    ),
    "seed": _Field("Seed", "The same seed deals the same game.", "random"),
    "sigma": _Field("Noise σ", "The noise that the policies believe in.", "the machines'"),
    "alpha": _Field("Exploring α", "How keenly UCB explores. Its regret bound needs more than 2.", "2.5"),
    "stakes": _Field("Stakes", "The pulls of each move, such as 5, 8, 100, 387. They overrule Rounds.", "1 each"),
    "opening": _Field(
        "Opening", "The pulls of each machine that are on record at the start, such as 20, 1, 3.", "none"
    ),
    "autopilot": _Field("Autopilot", "The policy that u and p let play for you.", choices=(*CATALOG,)),
}


class FormScreen(ModalScreen[None]):
    SCOPED_CSS = False
    CSS = """
    FormScreen {
        VerticalScroll {
            max-width: 110; margin: 1 1 0 1; scrollbar-size-vertical: 1;
        }
        Grid {
            grid-size: 4; grid-columns: 11 1fr 11 1fr; grid-rows: 1; grid-gutter: 0 1; height: auto;
        }
        Label { width: 100%; text-align: right; color: $foreground 70%; }
        Input, SelectCurrent { background: $panel; }
        Input:focus, Select:focus > SelectCurrent { background: $primary 35%; text-style: bold underline; }
        #about { height: 2; margin-top: 1; }
        #outcome { height: auto; min-height: 3; }
    }
    """
    AUTO_FOCUS = "#arms"
    BINDINGS = [
        Binding("ctrl+s", "start", "Start", key_display="Enter"),
        Binding("tab", "app.focus_next", "Next field", key_display="Tab"),
        Binding("escape", "app.back", "Back", key_display="Esc"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, last_game: NewGame | None) -> None:
        """Open on the last game, unless it had a scenario's own machines, which no fields can describe."""
        super().__init__()
        last = last_game
        if last is None or last.settings.needs_its_scenario:
            last = NewGame(make_settings(Options()))
        self._last_autopilot = last.autopilot
        self._values = fields_of(last)

    def compose(self) -> ComposeResult:
        yield Title("Your own game")
        with VerticalScroll(can_focus=False):
            with Grid():
                for name, field in _FIELDS.items():
                    yield Label(field.label)
                    yield self._widget(name, field)
            yield Static(id="about")
            yield Static(id="outcome")
            yield Button("Start", compact=True, variant="primary")
        yield Canvas(self._draw_keys, id="key-bar")

    def _widget(self, name: str, field: _Field) -> Input | Select[str]:
        value = self._values[name]
        if not field.choices:
            return Input(value, field.when_blank, max_length=2_000, compact=True, id=name)
        options = [(Content(printable(choice)), choice) for choice in dict.fromkeys((*field.choices, value))]
        return Select(options, value=value, allow_blank=False, compact=True, id=name)

    def _draw_keys(self, width: int, _height: int) -> list[Line]:
        return [key_bar([key for key in self.BINDINGS if isinstance(key, Binding) and key.description], [], width)]

    @on(Input.Changed)
    @on(Select.Changed)
    def _field_changed(self, change: Input.Changed | Select.Changed) -> None:
        name = str(change.control.id)
        value = str(change.value)
        if value != self._values[name]:
            if name == "speak":
                with suppress(BanditError):  # means that cannot be read stay as they were typed
                    self._set("means", means_in_the_other_language(self._values))
            elif name == "rival":
                self._set("parameters", "")
        self._values[name] = value
        self._show_outcome()

    def _set(self, name: str, text: str) -> None:
        self._values[name] = text
        self.query_one(f"#{name}", Input).value = text

    def on_mount(self) -> None:
        self._show_outcome()

    def on_descendant_focus(self) -> None:
        if self.focused and self.focused.id in _FIELDS:
            self.query_one("#about", Static).update(content_of(dim(_FIELDS[self.focused.id].about)))

    def _show_outcome(self) -> None:
        self.query_one("#outcome", Static).update(content_of(self._outcome()))

    def _outcome(self) -> Line:
        try:
            settings = read_fields(self._values, self._last_autopilot).settings
        except BanditError as error:
            return [Span(f"Cannot start: {error}", "bad bold")]
        rival = settings.rival_policy
        size = f"{settings.arms} machines, {settings.rounds:,} rounds, against "
        outcome = line(size, Span(rival.title, "rival"), f", which {rival.summary}.")
        if reason := why_no_prices(settings):
            outcome.append(dim(f" Its moves cannot be judged: {reason}."))
        return outcome

    @on(Input.Submitted)
    @on(Button.Pressed)
    def action_start(self) -> None:
        self.call_later(self._start)  # after the changes that are still on their way

    def _start(self) -> None:
        try:
            game = read_fields(self._values, self._last_autopilot)
        except BanditError:
            self.app.bell()  # the reason is on screen
        else:
            self.app.post_message(NewGameRequested(game))
