"""The concentration lab."""

import time
from functools import partial

import numpy as np
from textual.binding import Binding

from bandit_tui.analysis.lab.dials import DIALS, LabControls
from bandit_tui.analysis.lab.experiment import Lab, draw_deviations, measure, measured_spread
from bandit_tui.core.arrays import Floats
from bandit_tui.render.lab.confidence import confidence_view
from bandit_tui.render.lab.dials import dial_reading
from bandit_tui.render.lab.subgaussian import subgaussian_view
from bandit_tui.render.lab.tails import tails_view
from bandit_tui.render.lines import Line, Span, dim, indent, joined, line
from bandit_tui.ui.screens.page import Page, Publish, title_line

_VIEWS = ("Tails", "Sub-Gaussian", "Confidence")
_REFRESH = 0.1  # seconds between two showings of a sample that is still growing


class LabScreen(Page):
    BINDINGS = [
        Binding(
            "right,l", "choose(1)", "Dial", key_display="←→", tooltip="Choose a dial: machine, mean, n, ε, δ or σ."
        ),
        Binding("left,h", "choose(-1)"),
        Binding(
            "up,k,plus,equals_sign",
            "turn(1)",
            "Turn",
            key_display="↑↓",
            tooltip="Turn the dial. + and - too, or click its arrows.",
        ),
        Binding("down,j,minus", "turn(-1)"),
        Binding("x", "exponential", "Exponential", tooltip="Overlay a distribution that no σ fits."),
        Binding("d", "as_bonus", "δ = t^−α", tooltip="Tie δ to the round, as UCB does."),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="The next view. 1, 2 and 3 go straight to one."),
        Binding("r", "reseed", "Redraw", tooltip="Draw again with the next seed."),
        *(Binding(str(k + 1), f"view({k})") for k in range(len(_VIEWS))),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.bench = LabControls(lab)
        self.view, self.dial, self.exponential = 0, DIALS.index("n"), False
        self._take(next(draw_deviations(lab)))

    def on_mount(self) -> None:
        self.in_background(partial(self._sample, self.bench.lab))

    def _sample(self, lab: Lab, publish: Publish) -> None:
        drawn, shown = [], time.monotonic()
        for deviations in draw_deviations(lab):
            drawn.append(deviations)
            due = time.monotonic() > shown + _REFRESH
            publish(partial(self._take, np.concatenate(drawn)) if due else None)
            shown = time.monotonic() if due else shown
        publish(partial(self._take, np.concatenate(drawn)))

    def _take(self, deviations: Floats) -> None:
        self.deviations, self.spread = deviations, measured_spread(deviations)

    def body(self, width: int, height: int) -> list[Line]:
        lab, size = self.bench.lab, (width - 2, height - 2)
        if self.view == 0:
            lines = tails_view(lab, self.spread, measure(lab, self.spread), *size)
        elif self.view == 1:
            lines = subgaussian_view(lab, self.exponential, *size)
        else:
            lines = confidence_view(lab, self.deviations, measure(lab, self.spread), self.bench.as_bonus, *size)
        tabs = (
            Span(f" {k + 1} {name} ", "bold reverse" if k == self.view else "dim", f"view({k})")
            for k, name in enumerate(_VIEWS)
        )
        return [
            title_line("Lab", [dim(f"seed {lab.seed}")], joined(tabs, " "), width),
            self._dials(width),
            *indent(lines),
        ]

    def _dials(self, width: int) -> Line:
        dials = []
        for k, name in enumerate(DIALS):
            reading = Span(
                dial_reading(self.bench, name), "you bold reverse" if k == self.dial else "you", f"pick({k})"
            )
            down, up = "‹›" if width >= 78 or k == self.dial else ("", "")
            dials.append(line(Span(down, "key", f"turn(-1, {k})"), reading, Span(up, "key", f"turn(1, {k})")))
        return line(" ", joined(dials, "  " if width >= 90 else " "))

    def own_keys(self) -> list[Binding]:
        """The keys of other views work too, but would crowd this one's."""
        elsewhere = {"exponential": self.view != 1, "as_bonus": self.view != 2}
        return sorted(super().own_keys(), key=lambda binding: elsewhere.get(binding.action, False))

    def action_view(self, view: int) -> None:
        self.view = view
        self.redraw()

    def action_next_view(self) -> None:
        self.action_view((self.view + 1) % len(_VIEWS))

    def action_pick(self, dial: int) -> None:
        self.dial = dial % len(DIALS)
        self.redraw()

    def action_choose(self, step: int) -> None:
        self.action_pick(self.dial + step)

    def action_turn(self, step: int, dial: int | None = None) -> None:
        self.dial = self.dial if dial is None else dial
        self._set(self.bench.turned(DIALS[self.dial], step))

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)

    def action_exponential(self) -> None:
        self.exponential = not self.exponential or self.view != 1
        self.action_view(1)

    def action_as_bonus(self) -> None:
        self.view, self.dial = 2, DIALS.index("delta")
        self._set(self.bench.with_bonus_toggled())

    def action_reseed(self) -> None:
        self._set(self.bench.reseeded())

    def _set(self, bench: LabControls) -> None:
        old, new = self.bench.lab, bench.lab
        self.bench = bench
        if (old.machine, old.n, old.seed) != (new.machine, new.n, new.seed):
            self._take(next(draw_deviations(new)))
            self.in_background(partial(self._sample, new))
        self.redraw()
