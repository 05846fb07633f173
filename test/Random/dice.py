"""Seeded draws that are the same in every version of Python."""

import random


class Dice:
    """Python promises the same sequence from `random()` alone, so that is all that these use."""

    def __init__(self, seed: int | str) -> None:
        self.random = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self.random.random() * (high - low + 1))

    def pick(self, choices):
        return choices[self.between(0, len(choices) - 1)]

    def weighted(self, weights: dict):
        return self.pick([key for key, count in weights.items() for _ in range(count)])

    def shuffled(self, members) -> list:
        return sorted(members, key=lambda _: self.random.random())
