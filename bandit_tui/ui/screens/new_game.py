"""The form for a new game."""

from collections.abc import Iterable

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList, Select

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SHOW_LEVELS
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.catalog import CATALOG, LADDER
from bandit_tui.core.text import printable
from bandit_tui.play.game_session import GameSession, Player
from bandit_tui.play.new_game_form import NewGame, fields_of, read_fields
from bandit_tui.render.lines import Line, Span, dim, line, title_line, wrap
from bandit_tui.storage.scenario_file import Scenario
from bandit_tui.storage.scenarios import BUILTIN_SCENARIOS, resolve_game
from bandit_tui.ui.messages import PlayRequested
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.key_bar import key_bar

_NONE = "none"
# name: (label, what a blank field means, what the field is for)
_FIELDS = {
    "scenario": ("Scenario", "", "A ready-made game that teaches one thing."),
    "seed": ("Seed", "random", "The same seed deals the same game. Type daily for today's."),
    "arms": ("Machines", "as listed", "How many machines, from 2 to 50. Listed means overrule it."),
    "rounds": ("Rounds", "100", "From 1 to 100,000."),
    "family": ("Family", "", "bernoulli: win or lose. gaussian and uniform: any amount."),
    "noise": ("Noise", "usual", "A Gaussian machine's sd, or a uniform one's half-width."),
    "means": ("Means", "dealt", "Your own means, such as 0.3, 0.5, 0.7. Blank deals them from the seed."),
    "shuffle": ("Shuffle", "", "Whether listed machines change places."),
    "sigma": ("Sigma σ", "the machines'", "The noise that the policies believe in."),
    "alpha": ("Alpha α", "2.5", "How keenly UCB explores. Its guarantee needs more than 2."),
    "show": ("Show", "", "blind: only your own pulls, the fair contest. open: the rival's too. all: the means too."),
    "speak": ("Speak of", "", "Losses (lowest wins), or rewards as in most textbooks (highest wins)."),
    "autopilot": ("Autopilot", "", "The policy that u and p let play for you."),
    "parameters": ("Parameters", "the rival's usual", "For the rival, such as alpha=0.5 for ucb, or m=5 for etc."),
}


class Ladder(OptionList):
    """The rivals. A click only chooses one; Enter starts the game."""

    BINDINGS = [Binding("enter", "screen.start")]


class NewGameScreen(ModalScreen[None]):
    AUTO_FOCUS = "Ladder"
    BINDINGS = [
        Binding("ctrl+s", "start", "Start", key_display="Enter"),
        Binding("tab", "app.focus_next", "Next field", key_display="Tab"),
        Binding("escape", "back", "Back", key_display="Esc"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, player: Player, game: GameSession | None) -> None:
        """The form opens on the last game's settings."""
        super().__init__()
        self._player = player
        if game:
            last = NewGame(game.settings, game.header.show, game.autopilot)
        else:
            settings = make_settings(Options())
            last = NewGame(settings, "open", settings.ucb)
        self._own = None if last.autopilot.spec.partition(":")[0] in CATALOG else last.autopilot
        self._first_source = last.settings.scenario or _NONE
        self._first = Scenario(machines=last.settings.machines), last.settings
        self._scenario, self._source = self._first[0], self._first_source
        self._start = fields_of(last.settings) | {
            "scenario": self._source,
            "show": last.show,
            "autopilot": last.autopilot.spec,
        }
        self._rival = self._start["rival"]

    def compose(self) -> ComposeResult:
        choices: dict[str, Iterable[str]] = {
            "scenario": (_NONE, *BUILTIN_SCENARIOS),
            "family": SIMPLE_FAMILIES,
            "shuffle": ("no", "yes"),
            "show": SHOW_LEVELS,
            "speak": ("losses", "rewards"),
            "autopilot": CATALOG,
        }
        yield Canvas(lambda width, _: [title_line("New game", [], [], width)], id="title")
        with VerticalScroll(can_focus=False):
            with Grid():
                for name, (label, blank, _) in _FIELDS.items():
                    yield Label(label)
                    if name in choices:
                        values = dict.fromkeys((*choices[name], self._start[name]))
                        options = [(Content(printable(value)), value) for value in values]
                        yield Select(options, value=self._start[name], allow_blank=False, compact=True, id=name)
                    else:
                        yield Input(self._start[name], blank, max_length=2_000, compact=True, id=name)
            yield Canvas(self._about, id="about")
            yield Label("Rival, from the weakest to the strongest in the usual game", id="ladder-title")
            yield Ladder(*(f" {name:15} {entry.summary}" for name, entry in LADDER.items()), compact=True, markup=False)
        yield Canvas(self._outcome, id="outcome")
        yield Canvas(self._keys, id="key-bar")

    def on_mount(self) -> None:
        self._fill(self._start)

    def _fill(self, fields: dict[str, str]) -> None:
        for name, text in fields.items():
            if name in _FIELDS:
                self._field(name).value = text
        self._rival = fields["rival"]
        self.query_one(Ladder).highlighted = list(LADDER).index(self._rival) if self._rival in LADDER else None
        for name in ("arms", "family", "means", "noise"):
            self._field(name).disabled = self._scenario.machines is not None

    def _field(self, name: str) -> Input | Select[str]:
        found = self.query_one(f"#{name}")
        assert isinstance(found, Input | Select)
        return found

    def _order(self) -> NewGame:
        fields = {name: str(self._field(name).value) for name in _FIELDS} | {"rival": self._rival}
        return read_fields(fields, self._scenario, self._source, self._own)

    @on(Select.Changed, "#scenario")
    def _choose_scenario(self, event: Select.Changed) -> None:
        source = str(event.value)
        if source == self._source:
            return
        if source == _NONE or source in BUILTIN_SCENARIOS:
            resolved = resolve_game(Options(), None if source == _NONE else source)
            settings, self._scenario = resolved.settings, resolved.scenario
        else:
            self._scenario, settings = self._first
        self._source = source
        self._fill(fields_of(settings))

    @on(OptionList.OptionHighlighted, "Ladder")
    def _choose_rival(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index != event.option_list.highlighted:  # it has moved on since
            return
        rival = list(LADDER)[event.option_index]
        if rival != self._rival:
            self._rival, self._field("parameters").value = rival, ""
        self._follow()

    @on(Input.Changed)
    @on(Select.Changed)
    def _follow(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()

    def on_descendant_focus(self) -> None:
        self._follow()

    def _about(self, width: int, _height: int) -> list[Line]:
        focused = self.focused.id if self.focused else None
        if self._scenario.description and focused in (None, "scenario"):
            return wrap(Span(f"{self._scenario.title}. {self._scenario.description}", "gold"), width)
        return wrap(
            dim(_FIELDS[focused][2] if focused in _FIELDS else "↑ ↓ choose a rival, Tab moves to the fields."), width
        )

    def _outcome(self, width: int, _height: int) -> list[Line]:
        try:
            settings = self._order().settings
        except BanditError as error:
            return wrap(Span(f"Cannot start: {error}", "bad bold"), width)
        rival = settings.policy(settings.rival).title
        return [line(f"{settings.arms} machines, {settings.rounds:,} rounds, against ", Span(rival, "rival"), ".")]

    def _keys(self, width: int, _height: int) -> list[Line]:
        return [key_bar([b for b in self.BINDINGS if isinstance(b, Binding) and b.description], [], width)]

    @on(Input.Submitted)
    def action_start(self) -> None:
        self.call_later(self._finish)  # after the choices that are still on their way

    def _finish(self) -> None:
        try:
            order = self._order()
        except BanditError:
            self.app.bell()  # the reason is on screen
        else:
            if self.is_active:
                game = GameSession.new(order.settings, order.show, self._player)
                game.autopilot = order.autopilot
                self.app.post_message(PlayRequested(game))

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss(None)
