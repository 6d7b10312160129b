from types import SimpleNamespace

from bandit_tui.kit import playback as module
from bandit_tui.kit.playback import Playback


def test_rounds_come_due_at_the_speed_and_a_stall_is_not_made_up_for(monkeypatch):
    times = iter([0, 0, 0.125, 0.25, 100])
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: next(times)))
    playback = Playback(rounds=2_000)
    playback.start()
    assert playback.speed == 100
    assert [playback.rounds_due() for _ in range(4)] == [1, 12, 13, 25]


def test_the_speed_stops_at_both_ends():
    playback = Playback(rounds=100)
    playback.change_speed(-99)
    assert playback.speed == 1
    playback.change_speed(99)
    assert playback.speed == 5_000
