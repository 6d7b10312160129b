"""The lab, as text and colours."""

import pytest

from bandit_tui.features.lab.model.experiment import make_lab
from bandit_tui.kit.ui.requests import Open, Place
from tests.app.test_snapshots import SIZES, TextFile, picture
from tests.driver import opened


def lab(**options):
    return lambda: Open(Place.LAB, make_lab(**options))


# name: (what opens it, the keys pressed)
SCENES = {
    "lab-bonus": (lab(), "1"),
    "lab-bonus-rewards": (lab(rewards=True), "1"),
    "lab-tails": (lab(), "2"),
    "lab-sub-gaussian": (lab(), "3"),
    "lab-confidence": (lab(), "4"),
    "lab-chernoff": (lab(), "5"),
    "lab-sums": (lab(), "6"),
}


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("scene", SCENES)
async def test_screen(scene, size, snapshot):
    opening, keys = SCENES[scene]
    async with opened(opening(), size) as ui:
        await ui.press(*keys.split())
        await ui.finish_work()
        assert picture(ui) == snapshot(extension_class=TextFile)
