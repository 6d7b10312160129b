"""Plays every family against every rival, and sets and dailies. It is run natively and in the browser, to compare."""

import json
from datetime import date

from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.rated import daily_seed
from bandit_tui.features.site.model.link import game_of_link
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.live_game import play_through
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.storage.session import encode_rounds

links = [f"family={family}&rival={rival}&rounds=30" for family in SIMPLE_FAMILIES for rival in CATALOG]
links += [f"scenario={name}&rounds=30" for name in ("jackpot", "needle", "testbed")]
links += ["scenario=horizon", "scenario=high-stakes&rewards", "stakes=2,5,40&opening=3,0,9&rival=thompson"]
games = {str(day): rated_set(daily_seed(day)) for day in (date(2027, 1, 1), date(2031, 12, 31))}
for number, link in enumerate(links):
    try:
        games[link] = game_of_link(f"{link}&seed={2**53 - 1 - number}")
    except BanditError:  # some rivals need Bernoulli machines
        continue

found = {}
for name, game in games.items():
    tables = [table.settings for table in game.set.tables] if game.set else [game.settings]
    moves = sum(settings.moves for settings in tables)
    *_, session = play_through(game, "zoe", [move * move // 3 % 2 for move in range(moves)])
    verdict = judge(session)
    found[name] = {
        "dealt": [
            [table.game.means.tolist(), encode_rounds(table.game, slice(None)).decode()] for table in session.tables
        ],
        "prices": [price for table in verdict.tables for move in table.moves for price in move.prices.tolist()],
    }
result = json.dumps(found)
