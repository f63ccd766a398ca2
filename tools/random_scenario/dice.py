"""Randomness that knows which server it is for."""

import random
from typing import TypeVar

from real_server import release

T = TypeVar("T")


class Dice(random.Random):
    def __init__(self, seed: str, version: str) -> None:
        super().__init__(seed)
        self.mariadb = "MariaDB" in version
        self._release = release(version)

    def mysql(self, *since: int) -> bool:
        return not self.mariadb and self._release >= since

    def chance(self, percent: float) -> bool:
        return self.random() * 100 < percent

    def one(self, *options: T) -> T:
        return self.choice(options)

    def maybe(self, percent: float, *texts: str) -> str:
        return self.choice(texts) if self.chance(percent) else ""

    def some(self, options: list[T], most: int) -> list[T]:
        """From one to `most` of the options, in any order."""
        return self.sample(options, min(len(options), self.randint(1, most)))
