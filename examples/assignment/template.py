"""Three policies for slot machines that pay 1 or 0. Until you change them, they always pull machine 0."""


class UCB1:
    def __init__(self, arms, rounds):
        self.pulls = [0] * arms

    def select(self):
        return 0

    def update(self, arm, reward):
        self.pulls[arm] += 1


class Thompson:
    def __init__(self, arms, rounds):
        self.pulls = [0] * arms

    def select(self):
        return 0

    def update(self, arm, reward):
        self.pulls[arm] += 1


class Better:
    def __init__(self, arms, rounds):
        self.pulls = [0] * arms

    def select(self):
        return 0

    def update(self, arm, reward):
        self.pulls[arm] += 1
