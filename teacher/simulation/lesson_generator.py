"""Generates random lessons, with single-concept and multi-concept pictures."""

import numpy as np

from teacher.core.arrays import FloatArray


def sample_pictures(word_count: int, rng: np.random.Generator) -> FloatArray:
    """Return P(concept | picture) for 3 to 6 random pictures of each of `word_count` words."""
    scene_probability = rng.uniform(0.2, 1) * (rng.random() < 0.85)
    pictures_per_word = rng.integers(3, 7)
    pictures = np.zeros((word_count * pictures_per_word, word_count))
    for word in range(word_count):
        is_always_scene = scene_probability > 0 and rng.random() < 0.15
        for row in pictures[word * pictures_per_word : (word + 1) * pictures_per_word]:
            is_scene = is_always_scene or rng.random() < scene_probability
            row[word] = rng.uniform(0.4, 0.8) if is_scene else min(1, rng.uniform(0.85, 1.15))
            other_count = min(word_count - 1, 1 + (rng.random() < 0.25))
            others = (
                word + 1 + rng.choice(word_count - 1, other_count, replace=False)
            ) % word_count
            row[others] = (1 - row[word]) * rng.dirichlet(np.full(other_count, 3.0))
    return pictures
