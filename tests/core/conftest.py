import math

import pytest

from bandit_tui.core.runs import runner


@pytest.fixture
def eager_workers(monkeypatch):
    """Any job seems large, and there are three cores. A job that really is worth workers would slow each test."""
    monkeypatch.setattr(runner, "work_per_run", lambda settings: math.inf)
    monkeypatch.setattr(runner, "available_cores", lambda: 3)
