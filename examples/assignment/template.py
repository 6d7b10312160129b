"""Three policies for slot machines that pay 1 or 0. Until you change them, they always pull machine 0."""


class UCB1:
    def __init__(self, arms: int, rounds: int) -> None:
        self.pulls = [0] * arms

    def select(self) -> int:
        return 0

    def update(self, arm: int, reward: float) -> None:
        self.pulls[arm] += 1


class Thompson:
    def __init__(self, arms: int, rounds: int) -> None:
        self.pulls = [0] * arms

    def select(self) -> int:
        return 0

    def update(self, arm: int, reward: float) -> None:
        self.pulls[arm] += 1


class Better:
    def __init__(self, arms: int, rounds: int) -> None:
        self.pulls = [0] * arms

    def select(self) -> int:
        return 0

    def update(self, arm: int, reward: float) -> None:
        self.pulls[arm] += 1
