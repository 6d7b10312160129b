"""The proof's screen, as text and colours."""

import pytest

from tests.app.test_snapshots import SIZES, TextFile, picture
from tests.features.proof.test_proof_screen import press, proof

# name: (the game, the keys)
SCENES = {
    "run": ({}, "2"),
    "late-pull": ({"alpha": 0.25, "seed": 5, "runs": 3}, "slash"),
    "several-in-rewards": ({"means": (1, 0.5, 0, 1), "rewards": True, "alpha": 0.5, "runs": 3}, "2 right right up"),
    "how-often": ({}, "3"),
    "how-often-small-alpha": ({"alpha": 0.5}, "3"),
    "growth": ({}, "4"),
    "guarantee": ({}, "1"),
}


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("scene", SCENES)
async def test_screen(scene, size, snapshot):
    game, keys = SCENES[scene]
    async with proof(size, **game) as ui:
        await press(ui, *keys.split())
        assert picture(ui) == snapshot(extension_class=TextFile)
