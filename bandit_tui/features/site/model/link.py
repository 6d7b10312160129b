"""Links that carry a game after their #, such as #seed=5&rounds=20, or a whole scenario.

Those that the program writes stand between slashes, as in #/seed=5&rounds=20/, so that a cut one can be told.
"""

import base64
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.options import Options, parse_show
from bandit_tui.core.parsing import parse_yes_or_no
from bandit_tui.core.text import canonical_name, printable
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.sets.dealing import game_of_scenario, requested_game
from bandit_tui.storage.scenarios import BUILTIN_NAMES, TomlFile, parse_toml, read_options, scenario_in
from bandit_tui.storage.session import Header

LONGEST_LINK = 50_000  # characters after the #
_KEYS = (
    *(key for key in Options.__struct_fields__ if key not in ("records", "machines")),
    *("scenario", "text", "show", "no-hints"),
)
_THE_LINK = Path("the link")
_CUT_SHORT = "the link was cut short, so a part of the game is missing"
_DAMAGED = "the scenario in it is damaged. Perhaps only a part of the link was copied"
_ESCAPED_AMPERSAND = re.compile(r"&(?:(?:amp|#0*38)(?:;|%3B))+", re.IGNORECASE)
_TRACKING = re.compile(r"(?:^|&)(?:utm_\w+|\w*clid|mc_[ce]id|igsh\w*|_hs\w+|mkt_tok|si)=[^&]*", re.IGNORECASE)
_CLOSING_PUNCTUATION = ".,;:!?)]}>\"'*’”»…。、）」 "


def without_litter(address: str) -> str:
    """Return the link in what follows an address's #, without what mail and chat programs add."""
    if len(address) > LONGEST_LINK:
        raise BanditError(f"a link may have at most {LONGEST_LINK:,} characters after its #")
    link = address.removeprefix("#").partition("?")[0]
    link = re.split(r"(?<=./)(?: |%20)", link)[0]  # the next word of a message may stick to it
    if "=" not in link and "%3D" in link.upper():  # a program has escaped all of it
        link = unquote(link)
    link = _TRACKING.sub("", _ESCAPED_AMPERSAND.sub("&", link))
    pieces = re.findall(r"(?:%[89a-fA-F]\w)+|%\w\w|.", link)  # a browser writes some punctuation as %22
    while pieces and not unquote(pieces[-1]).strip(_CLOSING_PUNCTUATION):
        pieces.pop()
    link = "".join(pieces)
    if link.startswith("/") and not link[1:].endswith("/"):
        raise BanditError(_CUT_SHORT)
    return link.strip("/")


def between_slashes(link: str) -> str:
    return f"/{link}/" if link else ""


def keys_of(link: str) -> dict[str, str]:
    """Return what a link sets. A key without a value, as in #rewards, is turned on."""
    keys = {}
    for spelling, value in parse_qsl(link, keep_blank_values=True):
        key = canonical_name("game option", spelling, dict.fromkeys(_KEYS, ()))
        if key in keys:
            raise BanditError(f"{key} is given twice")
        keys[key] = value or ("true" if key in ("shuffle", "rewards", "no-hints") else "")
    return keys


def link_of(keys: Mapping[str, str]) -> str:
    return urlencode(keys, safe=",:")


def game_of_link(link: str) -> NewGame:
    """Deal the game that a link describes, as `play` deals the same options."""
    keys = keys_of(link)
    name = keys.pop("scenario", None)
    text = keys.pop("text", None)
    show = parse_show(keys.pop("show")) if "show" in keys else None
    no_hints = parse_yes_or_no("no-hints", keys.pop("no-hints", "false"))
    try:
        options = read_options(TomlFile(_THE_LINK, "", {}), keys)
    except FileError as error:
        raise BanditError(error.reason) from None
    if text is not None:
        source = printable(name or "scenario.toml")[: limits.MAX_NAME].removesuffix(".toml") + ".toml"
        game = game_of_scenario(options, scenario_in(parse_toml(Path(source), _unpacked(text))), source)
    elif name is not None:
        game = requested_game(options, canonical_name("scenario", name, dict.fromkeys(BUILTIN_NAMES, ())))
    else:
        game = requested_game(options, None)
    return replace(game.shown_as(show), aids=replace(game.aids, no_hints=no_hints or game.aids.no_hints))


def packed(text: str) -> str:
    """Return a scenario's text in a short form that a link can carry."""
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def _unpacked(text: str) -> str:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), limits.MAX_SCENARIO_MB * limits.MB)
    except (ValueError, zlib.error):
        raise BanditError(_DAMAGED) from None
    if unpacker.unconsumed_tail:
        raise BanditError(f"a scenario may be at most {limits.MAX_SCENARIO_MB} MB")
    if not unpacker.eof:
        raise BanditError(_DAMAGED)
    return content.decode(errors="surrogateescape")


def link_to_the_same_game(link: str, header: Header) -> str:
    """Return the link that dealt a game, with the seed that it got."""
    return link_of({"seed": str(header.dealing_seed)} | _without_the_seed(link))


def link_to_a_game_like(link: str) -> str:
    """Return the link without its seed. A scenario in it may have a seed of its own, so then it is the usual game."""
    keys = _without_the_seed(link)
    return "" if "text" in keys else link_of(keys)


def _without_the_seed(link: str) -> dict[str, str]:
    return {key: value for key, value in keys_of(link).items() if key != "seed"}
