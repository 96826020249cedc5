"""Selects the pictures for teach steps and questions.

For each word, concepts are grouped into a few categories: its meaning, the confusable concepts that
share its pictures, and all other concepts pooled. Every category but the first is a competitor.
Words are given by their index in `Lesson.words`.
"""

import numpy as np

from teacher.belief import EncodedAnswer
from teacher.core.actions import NO_ANSWER, Ask, Form, Teach
from teacher.core.arrays import FloatArray, IndexArray
from teacher.core.exercise_spec import EXERCISE_SPECS
from teacher.core.lesson import Lesson

MAX_CONFUSABLE_CONCEPTS = 4
MAX_PICTURES_PER_WORD = 8
DISTRACTORS_PER_WORD = 24
REPEAT_PENALTY = 0.08
"""`REPEAT_PENALTY` is subtracted from the score of a word's most recently shown picture. Each of
the five preceding uses of a picture subtracts a quarter as much."""


class StimulusSelector:
    """Precomputes the target pictures, distractors and categories of each word in `lesson`."""

    def __init__(self, lesson: Lesson, rng: np.random.Generator) -> None:
        self.lesson = lesson
        matrix = lesson.pictures
        self.confusable_count = min(MAX_CONFUSABLE_CONCEPTS, lesson.concepts - 2)
        other_count = lesson.concepts - 1 - self.confusable_count
        self.competitor_counts = np.tile(
            [*[1.0] * self.confusable_count, other_count], (len(lesson.words), 1)
        )
        self._other_concept_count = other_count
        self._dominant_concepts = matrix.argmax(axis=1)
        self._target_pictures: list[IndexArray] = []
        self._distractors: list[IndexArray] = []
        categories = []
        (teachable,) = lesson.teachable.nonzero()
        for word in lesson.words:
            probabilities = matrix[teachable, word]
            (matches,) = (probabilities >= 0.5 * probabilities.max()).nonzero()
            targets = teachable[matches[np.argsort(-probabilities[matches], kind="stable")]]
            self._target_pictures.append(targets[:MAX_PICTURES_PER_WORD])
            cooccurrence = matrix[self._target_pictures[-1]].sum(axis=0)
            cooccurrence[word] = np.inf
            categories.append(np.argsort(-cooccurrence, kind="stable")[: 1 + self.confusable_count])
            self._distractors.append(
                self._sample_distractor_pool(teachable[probabilities == 0], categories[-1][1:], rng)
            )
        self._category_concepts = np.array(categories)
        self._target_distributions = [
            self.get_category_distributions(word_index, targets)
            for word_index, targets in enumerate(self._target_pictures)
        ]
        self._distractor_distributions = [
            self.get_category_distributions(word_index, distractors)
            for word_index, distractors in enumerate(self._distractors)
        ]
        self.clarity = np.array([rows[:2, 0].mean() for rows in self._target_distributions])
        self.max_choice_counts = np.array(
            [
                1 + len(set(self._dominant_concepts[distractors]))
                for distractors in self._distractors
            ]
        )

    def get_category_distributions(self, word_index: int, pictures: IndexArray) -> FloatArray:
        """Return P(concept | picture) for `pictures`, by (picture, category of `word_index`).

        The last category pools all remaining concepts, and holds their mean probability.
        """
        rows = np.empty((len(pictures), self.confusable_count + 2), dtype=np.float32)
        rows[:, :-1] = self.lesson.pictures[pictures[:, None], self._category_concepts[word_index]]
        rows[:, -1] = np.maximum(1 - rows[:, :-1].sum(axis=1), 0) / self._other_concept_count
        return rows

    def encode_answer(self, ask: Ask, picture: int) -> EncodedAnswer:
        """Encode the response `picture` (or NO_ANSWER) to `ask` for the belief update."""
        if not ask.choice_count or picture == NO_ANSWER:
            return EncodedAnswer.from_free_recall(picture != NO_ANSWER, self.confusable_count + 2)
        options = self.get_category_distributions(
            self.lesson.get_word_index(ask.word), np.array(ask.pictures)
        )
        return EncodedAnswer.from_choice(options, list(ask.pictures).index(picture))

    def encode_test_answers(self, responses: IndexArray) -> EncodedAnswer:
        """Encode a test's `responses`, one concept or NO_ANSWER per word, for the belief update."""
        selected = np.zeros((len(responses), self.confusable_count + 2), dtype=np.float32)
        selected[:, :-1] = self._category_concepts == responses[:, None]
        selected[:, -1] = ~selected.any(axis=1) / self._other_concept_count
        guess_probability = np.full(len(responses), 1 / self.lesson.concepts, dtype=np.float32)
        is_blank = responses == NO_ANSWER
        blank_answer = EncodedAnswer.from_free_recall(False, self.confusable_count + 2)
        selected[is_blank] = blank_answer.selected
        guess_probability[is_blank] = blank_answer.guess_probability
        return EncodedAnswer(selected, np.ones_like(selected), guess_probability)

    def select_teach_action(
        self, word_index: int, confusion: FloatArray, picture_history: list[int]
    ) -> Teach:
        """Return a teach step whose picture best separates the word from its competitors.

        `confusion` weights the competitors, and pictures in `picture_history` are penalised.
        """
        targets, rows = self._target_pictures[word_index], self._target_distributions[word_index]
        # Score pictures by sqrt(P(concept | picture)), a compromise between a Bayesian learner,
        # whose gain is logarithmic in that probability, and an all-or-none learner, whose gain is
        # linear.
        evidence = np.sqrt(rows)
        scores = evidence[:, 0] - evidence[:, 1:] @ confusion
        if picture_history:
            scores -= REPEAT_PENALTY / 4 * (targets[:, None] == picture_history[-6:]).sum(axis=1)
            is_repeated = picture_history[-2:] == [picture_history[-1]] * 2
            scores -= (targets == picture_history[-1]) * (
                10 if is_repeated else REPEAT_PENALTY * 3 / 4
            )
        return Teach(self.lesson.words[word_index], int(targets[scores.argmax()]))

    def select_question(
        self,
        word_index: int,
        exercise_type: Form,
        choice_count: int,
        confusion: FloatArray,
        picture_history: list[int],
        rng: np.random.Generator,
        *,
        use_confusable: bool = True,
    ) -> Ask:
        """Return a question of `exercise_type` with up to `choice_count` pictures.

        Distractors depict the competitors that `confusion` weights highest if `use_confusable` is
        true, and avoid them otherwise.
        """
        word = self.lesson.words[word_index]
        if not EXERCISE_SPECS[exercise_type].has_choices:
            # A picture of several concepts has several valid answers, so use only pictures whose
            # P(`word` | picture) is at least 90% of the highest.
            probabilities = self._target_distributions[word_index][:, 0]
            unambiguous = self._target_pictures[word_index][probabilities >= 0.9 * probabilities[0]]
            return Ask(
                word,
                (int(unambiguous[len(picture_history) % len(unambiguous)]),),
                form=exercise_type,
            )
        pictures = [self.select_teach_action(word_index, confusion, picture_history).picture]
        pictures += self._select_distractors(
            word_index, confusion if use_confusable else -confusion, choice_count - 1, rng
        )
        rng.shuffle(pictures)
        return Ask(word, tuple(pictures), form=exercise_type)

    def _select_distractors(
        self, word_index: int, competitor_weights: FloatArray, count: int, rng: np.random.Generator
    ) -> list[int]:
        """Return up to `count` distractors of distinct concepts, ranked by `competitor_weights`."""
        distractors = self._distractors[word_index]
        rows = self._distractor_distributions[word_index]
        counts = self.competitor_counts[word_index]
        scores = rows[:, 1:] @ competitor_weights + rng.random(len(distractors)) / counts.sum()
        by_concept: dict[int, int] = {}
        for distractor in distractors[np.argsort(-scores)]:
            by_concept.setdefault(self._dominant_concepts[distractor], int(distractor))
            if len(by_concept) == count:
                break
        return list(by_concept.values())

    def _sample_distractor_pool(
        self, candidates: IndexArray, confusable_concepts: IndexArray, rng: np.random.Generator
    ) -> IndexArray:
        if not len(candidates):
            return candidates
        confusable_pictures = candidates[
            self.lesson.pictures[candidates[:, None], confusable_concepts].argmax(axis=0)
        ]
        random_pictures = rng.choice(
            candidates, min(DISTRACTORS_PER_WORD, len(candidates)), replace=False
        )
        return np.union1d(confusable_pictures, random_pictures)
