import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.game.board.cabinet import small_reel, tall_reel
from bandit_tui.game.board.layout import board
from bandit_tui.game.board.model import (
    SPIN_FRAMES,
    BoardState,
    Pin,
    compare,
    past_indices,
    range_of_losses,
    resting_symbols,
)
from bandit_tui.game.board.pins import PinShape, draw_pin
from bandit_tui.game.board.words import reasoning
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.charts.axes import EIGHTHS
from bandit_tui.kit.layout import first_fit, width_of
from bandit_tui.kit.text import PullMachine, plain
from bandit_tui.kit.ui.themes import markup_of
from tests.games import OPENING, game_of

SIZES = [(60, 19), (80, 23), (120, 39), (200, 59)]  # the key bar takes the last row


def drawn(game, show="open", size=(80, 23), selected=0):
    return board(view_of(game, show), size, BoardState(selected))


def text_of(lines):
    return " ".join(" ".join(map(plain, lines)).split())


def figures(lines, label):
    """The numbers in the row that begins with `label`."""
    row = next(text for text in map(plain, lines) if text.strip().startswith(label))
    return [float(number) for number in re.findall(r"-?\d*\.?\d+", row.replace("−", "-"))]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("rewards", [False, True])
def test_each_column_has_both_players_numbers(size, rewards):
    game = game_of(rewards=rewards)
    lines = drawn(game, size=size)
    seen = [game.observed(side) for side in ("you", "rival")]
    means = np.stack([each.means[0] for each in seen], axis=1).ravel()
    counts = np.stack([each.counts[0] for each in seen], axis=1).ravel()
    indices = means - 0.5 * np.sqrt(2 * 2.5 * np.log(25) / counts)
    if size[0] > 60:
        assert figures(lines, "average") == pytest.approx(1 - means if rewards else means, abs=0.005)
        assert figures(lines, "index") == pytest.approx(1 - indices if rewards else indices, abs=0.005)
    assert figures(lines, "pulls") == counts.tolist()
    assert "σ = 0.5, α = 2.5" in text_of(lines)
    assert ("μ̂" in text_of(lines), "m̂" in text_of(lines)) == (rewards, not rewards)


def test_a_player_who_stays_on_a_machine_still_sees_its_recent_results():
    game = game_of()
    assert game.pulls["rival"][-1] != 2
    results = "".join("·" if loss else "$" for loss in game.paid("you")[game.pulls["you"] == 2][-9:])
    assert results in text_of(drawn(game))


def test_t_is_given_where_the_heading_does_not_give_it():
    assert "t = " not in text_of(drawn(game_of()))
    assert "t = 25" in text_of(drawn(game_of(), selected=None))
    assert "t = 35" in text_of(drawn(game_of(opening=(2,) * 5)))


def test_a_remark_that_is_cut_short_says_so():
    lines = board(view_of(game_of(), "open"), (60, 19), BoardState(0), coach=["word " * 200])
    assert plain(lines[6]).endswith("…")


def test_a_rival_with_other_values_has_them_on_the_board_too():
    assert "σ = 0.5, α = 2.5 (UCB: α = 1)" in text_of(drawn(game_of(rival="ucb:alpha=1")))


def steps_of(cell):
    """The eight steps of a cell from the top down, each with the style that a terminal would give it."""
    if cell is None or cell.text == "■":
        return [None] * 8
    roles = cell.style.split()
    ink = roles[0]
    paper = next((role.removeprefix("on-") for role in roles if role.startswith("on-")), None)
    if "reverse" in roles:
        ink, paper = paper, ink
    height = EIGHTHS.index(cell.text)
    return [paper] * (8 - height) + [ink] * height


@given(head=st.floats(0.5, 1), foot=st.floats(0, 0.25), points_up=st.booleans(), rows=st.sampled_from([5, 7, 11]))
def test_a_pin_is_drawn_from_its_average_to_its_index(head, foot, points_up, rows):
    ends = (1 - head, 1 - foot) if points_up else (head, foot)
    shape = PinShape.of(Pin(*ends, 0, "", "", "", ""), points_up, rows)
    cells = draw_pin(shape, "you", "you-soft")
    steps = [step for cell in cells for step in steps_of(cell)][:: -1 if points_up else 1]
    inked = [place for place, step in enumerate(steps) if step]
    span = 8 * (rows - 1)  # from the middle of the first row to that of the last
    assert inked == list(range(inked[0], inked[-1] + 1))
    assert abs(inked[0] - (4 + (1 - head) * span)) <= 1.5
    assert abs(inked[-1] + 1 - (4 + (1 - foot) * span)) <= 0.5 + 1e-9
    assert steps[inked[0]] == "you"
    assert all(markup_of(cell.style) for cell in cells if cell)


def test_a_thompson_guess_on_either_side_of_its_average_can_be_drawn():
    for head, foot, points_up in itertools.product([None, *range(4, 53)], range(4, 53), [False, True]):
        cells = draw_pin(PinShape(head, foot, False, points_up, 7), "rival", "rival-lit")
        assert len(cells) == 7
        assert any(cells)
        assert all(markup_of(cell.style) for cell in cells if cell)


def pin_area(lines):
    rows = list(map(plain, lines))
    top = next(y for y, row in enumerate(rows) if "1┐" in row[:16])
    return lines[top : next(y for y, row in enumerate(rows) if "−1┘" in row[:16]) + 1]


@pytest.mark.parametrize("game", [{}, {"arms": 6}, {"stakes": (5, 20, 75)}])
@pytest.mark.parametrize("coach", [None, ["Well played."]])
def test_at_80_by_24_a_pin_has_at_least_28_heights(game, coach):
    lines = board(view_of(game_of([0] * 25, **game), "all"), (80, 23), BoardState(0), coach=coach)
    rows = len(pin_area(lines))
    shapes = {PinShape.of(Pin(1, foot, 0, "", "", "", ""), False, rows) for foot in np.linspace(0, 1, 500)}
    assert len({tuple(draw_pin(shape, "you", "you-soft")) for shape in shapes}) >= 28


@pytest.mark.parametrize("options", [{}, {"rewards": True}, {"rival": "thompson"}, {"family": "uniform"}])
def test_the_axis_holds_still(options):
    whole = game_of("ucb", **options)
    assert len({compare(view_of(whole.prefix(played), "open")).ticks for played in range(101)}) == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("options", [{}, {"means": (100, 103, 90)}])
def test_an_unbounded_axis_holds_every_average_and_is_still_once_each_machine_is_tried(seed, options):
    whole = game_of("ucb", seed=seed, family="gaussian", **options)
    comparisons = [compare(view_of(whole.prefix(played), "open")) for played in range(5, 101)]
    assert all(0 <= pin.head <= 1 for each in comparisons for player in each.players for pin in player.pins)
    assert sum(one.ticks != other.ticks for one, other in itertools.pairwise(comparisons)) <= 2


@pytest.mark.parametrize("seed", range(8))
def test_an_unbounded_axis_never_shrinks_even_for_a_machine_that_is_tried_late(seed):
    whole = game_of([0] * 250 + [1] * 50, seed=seed, family="gaussian", means=(0, 3), shuffle=False, rounds=300)
    lows, highs = np.array([range_of_losses(view_of(whole.prefix(t), "blind")) for t in range(251, 301)]).T
    assert (np.diff(lows) <= 0).all()
    assert (np.diff(highs) >= 0).all()


def test_the_axis_names_its_ends_exactly():
    view = view_of(game_of(family="gaussian", means=(1000, 1001, 1002, 1000.5, 1001), noise=0.1), "open")
    assert [float(tick.label) for tick in compare(view).ticks] == pytest.approx(range_of_losses(view), abs=1e-9)


def test_a_lot_is_not_shown_as_an_index():
    assert {pin.index for pin in compare(view_of(game_of(rival="uniform"), "open")).players[1].pins} == {"–"}


def test_the_line_is_at_the_rivals_lowest_index_and_its_machine_is_marked():
    whole = game_of("greedy")
    for played in range(15, 100):
        view = view_of(whole.prefix(played), "open")
        machine = whole.pulls["rival"][played]
        comparison = compare(view)
        feet = [pin.foot for pin in comparison.players[1].pins]
        assert comparison.level == min(feet) == feet[machine]
        assert re.findall(r"(\d) UCB next", text_of(board(view, (80, 23), BoardState(0)))) == [str(machine + 1)]
    assert compare(view_of(whole, "open")).level is None


def test_after_a_pull_a_pin_moves_in_steps_to_its_new_place():
    before, after = (view_of(game_of([*OPENING, *more]), "open") for more in ([], [1]))
    frames = [pin_area(board(after, (80, 23), BoardState(1, frame=frame, before=before))) for frame in range(9)]
    assert frames[-1] == pin_area(board(after, (80, 23), BoardState(1)))
    assert len({text_of(frame) for frame in frames}) >= 4


def test_advice_is_shown_only_where_it_is_asked_for():
    view = view_of(game_of(), "open")
    for size in SIZES:
        assert "to you" not in text_of(board(view, size, BoardState(0)))
        assert "UCB to you: Machine 4" in text_of(board(replace(view, advises=True), size, BoardState(0)))
    advised = compare(replace(view, advises=True)).players[0].pins
    assert [pin.pick for pin in advised] == ["", "", "", "advice", ""]


@pytest.mark.parametrize("rewards", [False, True])
def test_the_first_fall_of_regret_is_explained_and_only_where_regret_is_charted(rewards):
    whole = game_of(rewards=rewards)
    first = 1 + min(np.flatnonzero(whole.paid(side) < whole.means.min())[0] for side in ("you", "rival"))
    reason = f"pull {'paid more' if rewards else 'cost less'} than the best machine's average"
    for show, rounds in (("open", [first, first + 1]), ("blind", []), ("all", [])):
        assert [played for played in range(25) if reason in text_of(drawn(whole.prefix(played), show))] == rounds


@pytest.mark.parametrize("options", [{}, {"rival": "kl-ucb"}, {"opening": (3, 0, 1, 0, 9)}, {"rounds": 1_001}])
def test_past_indices_are_those_that_the_rival_had(options):
    game = game_of("greedy", **options)
    view = view_of(game, "open")
    played, indices = past_indices(view, view.rival)
    assert len(played) <= 200
    assert played[-1] == game.played
    for rounds, row in zip(played, indices, strict=True):
        assert row == pytest.approx(game.policy("rival").index(game.prefix(rounds).observed("rival"))[0])


def test_a_large_screen_shows_who_pulled_what_in_each_round():
    game = game_of()
    rows = list(map(plain, drawn(game, size=(120, 39))))
    lanes = {int(lane): marks for row in rows for lane, marks in re.findall(r"││ (\d)┤([ ●○◉]{24})", row)}
    for side, own_marks in (("you", "●◉"), ("rival", "○◉")):
        pulled = [next(lane for lane in lanes if lanes[lane][row] in own_marks) - 1 for row in range(24)]
        assert pulled == game.pulls[side].tolist()
    assert "UCB's indices" in "".join(rows)


@pytest.mark.parametrize("size", SIZES)
def test_a_blind_board_depends_only_on_what_you_observed(size):
    game = game_of()
    seen = np.arange(5) == np.array(OPENING)[:, None]
    other = replace(
        game,
        machines=tuple(Bernoulli(mean) for mean in (0.9, 0.01, 0.6, 0.2, 0.5)),
        losses=np.where(seen, game.losses, 1 - game.losses),
        pulls=game.pulls | {"rival": (game.pulls["rival"] + 2) % 5},
    )
    assert drawn(game, "blind", size) == drawn(other, "blind", size)
    assert drawn(game, "open", size) != drawn(other, "open", size)


def test_an_open_board_does_not_name_the_best_machine():
    game = game_of()
    other = replace(game, machines=game.machines[::-1][1:] + game.machines[-1:])
    assert drawn(game) == drawn(other)
    assert drawn(game, "all") != drawn(other, "all")


@given(
    size=st.sampled_from(SIZES) | st.tuples(st.integers(60, 160), st.integers(19, 50)),
    show=st.sampled_from(["blind", "open", "all"]),
    arms=st.sampled_from([2, 5, 10, 50]),
    played=st.sampled_from([0, 1, 60]),
    options=st.sampled_from(
        [
            {},
            {"rival": "thompson", "rewards": True},
            {"rival": "epsilon-greedy", "family": "uniform"},
            {"rival": "etc", "family": "gaussian", "noise": 1e9},
            {"rival": "moss", "family": "gaussian", "noise": 1e-300},
            {"rival": "kl-ucb", "alpha": 1},
            {"rival": "gittins"},
            {"rival": "sample-average", "sigma": 0.1},
        ]
    ),
)
def test_every_board_fits_its_screen(size, show, arms, played, options):
    lines = drawn(game_of([t * t % arms for t in range(played)], arms=arms, **options), show, size, arms - 1)
    assert len(lines) == size[1]
    assert max(map(width_of, lines)) <= size[0]
    assert any(span.target == PullMachine(arms - 1) for line in lines for span in line)


def test_a_void_guarantee_is_said():
    assert "regret bound is not assured" in text_of(drawn(game_of(alpha=2)))
    assert "regret bound is not assured" not in text_of(drawn(game_of()))


@pytest.mark.parametrize(("means", "word", "other_word"), [((0, 0.5), "free", "cost 1"), ((1, 0.5), "cost 1", "free")])
def test_a_machine_shows_what_its_pull_gave(means, word, other_word):
    text = text_of(drawn(game_of([0], means=means)))
    assert f"Both {word}" in text.replace(":", "")
    assert f"Both {other_word}" not in text.replace(":", "")


@pytest.mark.parametrize("rewards", [False, True])
def test_the_machine_called_best_is_the_one_that_loses_least(rewards):
    game = game_of(rewards=rewards)
    row = next(row for row in map(plain, drawn(game, "all")) if row.startswith(" true"))
    called_best = [word == "best" for word in re.findall("best|Δ", row)]
    assert called_best == (game.means == game.means.min()).tolist()


def test_ucbs_reason_is_true_in_every_round():
    whole = game_of("ucb")
    for played in range(5, 100):
        seen = whole.prefix(played).observed("rival")
        machine = whole.pulls["rival"][played]
        text = text_of(drawn(whole.prefix(played)))
        is_best = seen.means[0] == seen.means.min()
        index = whole.settings.ucb.index(seen)[0]
        if (index == index.min()).sum() > 1:
            assert f"Machine {machine + 1} is the first of those with the lowest index" in text
        elif is_best[machine] and seen.counts[0, machine] < seen.counts[0, is_best].max():
            assert f"Machine {machine + 1} ties for the best average, with fewer pulls" in text
        elif is_best[machine]:
            assert f"Machine {machine + 1} has the best average and the lowest index" in text
        else:
            assert f"Machine {machine + 1} looks worse, but I tried it only" in text
            assert seen.counts[0, machine] < seen.counts[0, seen.means.argmin()]


@pytest.mark.parametrize("rival", CATALOG)
def test_every_rival_gives_its_reason_and_is_introduced(rival):
    for played in (3, 24, 50, 60):
        view = view_of(game_of([0] * played, rival=rival), "open")
        sentence = first_fit(78, *reasoning(view)[0].wordings)
        assert str(view.rival.next_pull + 1) in plain(sentence)
        assert " is next." not in plain(sentence)
    assert CATALOG[rival].summary in text_of(drawn(game_of([], rival=rival)))


@pytest.mark.parametrize("zoom", [0, 1])
def test_a_reel_shows_a_dollar_only_for_a_free_pull(zoom):
    for machine, pulls, frame in itertools.product(range(5), range(6), range(SPIN_FRAMES + 1)):
        symbols = resting_symbols(machine, pulls, won=False)
        assert len(set(symbols)) > 1
        for reel, symbol in enumerate(symbols):
            drawn = tall_reel(symbol, reel, frame, zoom) if zoom else [small_reel(symbol, reel, frame)]
            assert not any("good" in span.style for span in drawn)  # the style of $
    assert "$ │ $ │ $" in "".join(
        map(plain, board(view_of(game_of([0], means=(0, 1)), "open"), (80, 24), BoardState()))
    )


def test_tied_machines_are_not_said_to_look_best():
    (reason,) = reasoning(view_of(game_of(range(5), means=(1,) * 5), "open"))
    assert "is the first of those with the lowest index" in plain(reason.sentences[0])


@pytest.mark.parametrize("rewards", [False, True])
def test_a_sum_on_the_board_is_called_equal_only_if_it_adds_up_as_shown(rewards):
    signs = set()
    for played in range(5, 60):
        view = view_of(game_of([0] * played, rewards=rewards), "open")
        text = "\n".join(map(plain, board(view, (120, 40), BoardState()))).replace("−", "-")
        for mean, operator, bonus, sign, index in re.findall(r"(\d\.\d\d) ([-+]) (\d\.\d\d) ([=≈]) (-?\d\.\d\d)", text):
            assert (round(float(mean) + float(operator + bonus), 2) == float(index)) == (sign == "=")
            signs.add(sign)
    assert signs == {"=", "≈"}
