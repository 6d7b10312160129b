import pytest
from rich.color import Color as RichColor
from rich.color import ColorSystem
from textual import events
from textual._xterm_parser import XTermParser

from bandit_tui.kit.ui.themes import DAY, NIGHT
from tests.driver import playing
from tests.games import ROOT, stored_games


def post(ui, sequence):
    """As a terminal would. Pilot takes only the names of keys, and Textual's parser has no public counterpart."""
    for event in XTermParser().feed(sequence):
        assert isinstance(event, events.Key)
        ui.app.post_message(event)


async def send(ui, sequence):
    post(ui, sequence)
    await ui.settle()


@pytest.mark.parametrize("sequence", ["F", "\x1b[102;65;70u", "\x1b[102;2u"], ids=["plain", "kitty", "shifted"])
async def test_a_capital_letter_does_what_the_small_one_does(sequence):
    async with playing() as ui:
        await send(ui, sequence)
        assert ui.screen == "Result"


@pytest.mark.parametrize("sequence", ["\uff13", "\u06f3", "\u0663", "\x1b[1779;;1779u"], ids=ascii)
async def test_a_digit_of_any_script_pulls(sequence):
    async with playing() as ui:
        await send(ui, sequence)
        assert ui.app.game.live.game.pulls["you"].tolist() == [2]


@pytest.mark.parametrize(
    ("sequence", "is_idle"),
    [("&", True), ("\u0439", True), ("\x1b[A", True), ("\t", True), ("\x1b[C", False), ("\x1b[57441;2u", False)],
    ids=["azerty", "russian", "up", "tab", "right", "shift"],
)
async def test_a_key_that_does_nothing_says_which_keys_pull(sequence, is_idle):
    async with playing() as ui:
        await send(ui, sequence)
        assert ("Press 1-5 to pull a machine." in ui.rows[1]) == is_idle
        await send(ui, "+")
        assert "does nothing" not in ui.text


@pytest.mark.parametrize("letter", "c\u0441\u03c8", ids=ascii)
async def test_ctrl_c_quits_on_any_layout(letter):
    async with playing() as ui:
        post(ui, f"\x1b[{ord(letter)};5u")
        await ui.until_it_has_quit()
        assert ui.app.return_code == 0


async def test_the_keypads_plus_and_minus_change_the_speed():
    async with playing() as ui:
        await send(ui, "\x1b[57413;129;43u" * 2)
        assert "20 rounds/s" in ui.text
        await send(ui, "\x1b[57412;129;45u")
        assert "10 rounds/s" in ui.text


@pytest.mark.parametrize(
    ("arms", "keys", "pulled"),
    [
        (20, "1 2", [12]),
        (20, "1 enter 2 0 3 3 0", [1, 20, 3, 3, 10]),
        (20, "2 5 7", [7]),
        (20, "1 right enter 4", [2, 4]),
        (50, "5 0 6", [50, 6]),
        (10, "1 0 1 2", [1, 10, 1, 2]),
        (5, "7 0 5", [5]),
    ],
)
async def test_any_machine_can_be_typed(arms, keys, pulled, home):
    async with playing(arms=arms) as ui:
        await ui.press(*keys.split())
    assert (stored_games(home)[0].game.pulls["you"] + 1).tolist() == pulled


async def test_half_a_number_and_a_wrong_one_are_answered():
    async with playing(arms=20) as ui:
        await ui.press("2")
        assert "press Enter for machine 2" in ui.text
        await ui.press("5")
        assert "There is no machine 25" in ui.text


@pytest.mark.parametrize("theme", [NIGHT, DAY], ids=lambda theme: theme.name)
def test_in_256_colours_plain_text_is_grey_and_the_styles_stay_apart(theme):
    def rounded(colour):
        return RichColor.parse(colour).downgrade(ColorSystem.EIGHT_BIT).get_truecolor()

    assert len(set(rounded(theme.foreground))) == 1
    styles = (theme.foreground, theme.primary, theme.accent, theme.warning, theme.success, theme.error)
    assert len({rounded(style) for style in styles}) == len(styles)


def test_no_character_is_drawn_that_windows_terminals_font_is_known_to_lack():
    for path in (ROOT / "bandit_tui").rglob("*.py"):
        # The theory's formulas need a subscript i, which that terminal takes from another font.
        has_formulas = {"course", "proof"} & set(path.parts) or path.name == "ucb.py"
        assert not set("⁺✕" if has_formulas else "ᵢ⁺✕") & set(path.read_text(encoding="utf-8")), path
