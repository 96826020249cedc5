"""Study file fragments and plugin teachers for tests."""

import random

from teacher import Cue, Teach, Test
from teacher.baselines import FlashcardTeacher

STUDY_HEADER = """name = "Pictures"
seed = 7
course = "ten-words"
minutes = 30
consent = "You will learn ten words."
"""
DEFAULT_ARMS = """
[[arm]]
teacher = "keenly"

[[arm]]
teacher = "flashcards"
"""


def format_arm(teacher, *lines):
    return "\n".join(["", "[[arm]]", f'teacher = "{teacher}"', *lines, ""])


class PausingTeacher(FlashcardTeacher):
    """A flashcard teacher that first issues `breaks` pause cues, each lasting 8 to 20 seconds."""

    def __init__(self, lesson, seed, breaks=0):
        super().__init__(lesson, seed)
        self.breaks = breaks

    def choose(self):
        return Cue("pause") if self.breaks else super().choose()

    def observe(self, action, outcome):
        self.breaks -= isinstance(action, Cue)
        super().observe(action, outcome)


class RandomTeacher:
    """A plugin teacher that draws a random number on every call to `choose`, for testing that a
    resumed session is deterministic.
    """

    camera = True

    def __init__(self, lesson, seed):
        self.lesson, self.rng, self.steps = lesson, random.Random(seed), 0

    def choose(self):
        word = self.rng.choice(self.lesson.words)
        picture = int((self.lesson.pictures[:, word] * self.lesson.teachable).argmax())
        return Test() if self.steps % 30 == 29 else Teach(word, picture)

    def observe(self, action, outcome):
        self.steps += 1


class InvalidActionTeacher(RandomTeacher):
    def choose(self):
        return Teach(99, 0)
