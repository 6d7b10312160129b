"""The proof's views and dials. A new dial is one more row of `DIALS`."""

from collections.abc import Sequence

from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.deal import deal_machines, with_machines
from bandit_tui.core.errors import BanditError
from bandit_tui.features.proof.model.state import ProofState
from bandit_tui.kit.dials import Dial, Stop, next_in_circle, next_stop
from bandit_tui.kit.numbers import short, subscript

VIEWS = {"guarantee": "1 Regret bound", "run": "2 One run", "events": "3 How often", "growth": "4 Growth"}

# Where the dials stop, in rising order.
_ALPHAS = (0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 2.1, 2.5, 3.0, 4.0, 6.0, 10.0)
_SCALES = [float(f"{factor}e{power}") for power in range(-6, 7) for factor in (1, 2, 3, 5, 7)]
_ROUNDS: list[int] = [*(factor * 10**power for power in range(1, 5) for factor in (1, 2, 5)), limits.GAME.rounds]
_STRIDES = 50  # turns from the first round to the last


def _setting_dial(word: str, symbol: str, field: str, stops: Sequence[Stop]) -> Dial[ProofState]:
    """Return a dial that turns one field of the game's settings."""

    def turned(state: ProofState, step: int) -> ProofState:
        value = next_stop(stops, getattr(state.settings, field), step)
        return state.with_settings(replace(state.settings, **{field: value}))

    return Dial(word, lambda state: f"{symbol} {getattr(state.settings, field):,g}", turned)


def _turn_gap(state: ProofState, step: int) -> ProofState:
    gap = state.gap
    if gap == 0 and step < 0:
        return state
    shift = next_stop(_SCALES, gap or state.settings.sigma / 10, step) - gap
    if shift == 0:
        return state
    machines = list(deal_machines(state.settings))
    try:
        machines[state.machine] = machines[state.machine].flipped(lambda loss: round(loss + shift, 12))
    except BanditError:  # such as a Bernoulli mean above 1: the dial is at its end
        return state
    return state.with_settings(with_machines(state.settings, machines))


def _turn_machine(state: ProofState, step: int) -> ProofState:
    return replace(state, machine=next_in_circle(state.truth.bad_machines, state.machine, step))


def _turn_round(state: ProofState, step: int) -> ProofState:
    return state.in_round(state.t + step * max(state.settings.rounds // _STRIDES, 1))


DIALS: dict[str, Dial[ProofState]] = {
    "alpha": _setting_dial("exploration", "α", "alpha", _ALPHAS),
    "sigma": _setting_dial("assumed", "σ", "sigma", _SCALES),  # the machines' own noise stays as it is
    "machine": Dial(
        "machine",
        lambda state: f"#{state.machine + 1}",
        _turn_machine,
        applies=lambda state: len(state.truth.bad_machines) > 1,
    ),
    "gap": Dial("gap", lambda state: f"Δ{subscript(state.machine + 1)} {short(state.gap)}", _turn_gap),
    "rounds": _setting_dial("rounds", "T", "rounds", _ROUNDS),
    "round": Dial("round", lambda state: f"t {state.t:,}", _turn_round, views=("run",)),
}
