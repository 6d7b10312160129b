"""The race's whole screen: the question while it runs, and then the answer and the ways onward."""

from bandit_tui.core.policies.builtin.greedy import Greedy
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.features.course.race.model import Race
from bandit_tui.features.course.race.views import every_game_picture, race_crossing, race_picture, race_truths
from bandit_tui.kit.layout import centred, first_fit, padded, wrap
from bandit_tui.kit.text import Line, bold, button, dim, joined, line

_TALLEST_PICTURE = 16  # where both pictures are shown
_HEIGHT_FOR_BOTH = 29
_HEIGHT_FOR_A_GAP = 16
_TERMS = (
    "Cost in hindsight: what pulling worse machines gave away, on their true means. "
    "Stuck: no pull of the best machine in the later half of the rounds so far."
)


def race_page(race: Race, t: int, every_game: bool, width: int, height: int) -> list[Line]:
    question = _question(race.runs, race.rounds, width)
    answer = _answer(race, width)
    room = height - max(len(question), len(answer))  # the picture keeps its size when the race ends
    gap = 1 if room >= _HEIGHT_FOR_A_GAP else 0
    pictures = padded(_pictures(race, t, every_game, width, room - gap), room)
    return pictures + (answer if t >= race.rounds else question)


def waiting_page(runs: int, rounds: int, width: int, height: int) -> list[Line]:
    question = _question(runs, rounds, width)
    room = height - len(question)
    notice = padded([], room // 2) + centred([dim(f"Playing {runs:,} games…")], width)
    return padded(notice, room) + question


def _pictures(race: Race, t: int, every_game: bool, width: int, height: int) -> list[Line]:
    if every_game:
        return every_game_picture(race, t, width, height)
    if height < _HEIGHT_FOR_BOTH:
        return race_picture(race, t, width, height)
    averages = race_picture(race, t, width, _TALLEST_PICTURE)
    return [*averages, [], *every_game_picture(race, t, width, height - len(averages) - 1)]


def _question(runs: int, rounds: int, width: int) -> list[Line]:
    players = line(
        bold(Greedy.title, "you"),
        " always pulls the machine that looks best. ",
        bold(UCB.title, "rival"),
        " keeps checking the others. ",
        bold(f"Who does better, in the same {runs:,} games of {rounds:,} rounds?"),
    )
    return wrap(players, width) + wrap(dim(_TERMS), width)


def _answer(race: Race, width: int) -> list[Line]:
    games, averages = race_truths(race)
    truths = line(bold(games), " ", averages, " ", dim(race_crossing(race)))
    return [*wrap(truths, width), _ways_onward(width)]


def _ways_onward(width: int) -> Line:
    new_game = button("n", "New game")
    long = [button("l", "Lesson: when to stop looking"), button("o", f"Proof: why {UCB.title} works"), new_game]
    brief = [button("l", "Lesson"), button("o", "Proof"), new_game]
    return first_fit(width, joined(long, "    "), joined(brief, "    "))
