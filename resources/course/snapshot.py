"""An immutable copy of the entries of one session, and the test questions built from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, Any, Self

from keenly_common.errors import UserError
from resources.course.concepts import Concept, compute_concept_probabilities, group_concepts
from resources.model import Course, Entry, Picture, Translations
from resources.text.answer_matching import has_shared_sense, is_correct_answer

if TYPE_CHECKING:
    from teacher import Lesson

SNAPSHOT_VERSION = 1
CHOICE_COUNT = 4
DEFAULT_PASS_MARK = 0.9
# The search for distractors reads at most the first `MAX_SEARCHED_LESSONS` (50) lessons of a
# course. If it finds too few, a question has fewer than `CHOICE_COUNT` choices.
MAX_SEARCHED_LESSONS = 50


@dataclass(frozen=True)
class ChoiceQuestion:
    """A multiple-choice test question about `word`, in which `pictures[i]` shows `concepts[i]`."""

    word: int
    pictures: tuple[int, ...]
    concepts: tuple[int, ...]

    @property
    def correct_index(self) -> int:
        return self.concepts.index(self.word)


@dataclass(frozen=True)
class Snapshot:
    """The course data of one session, with the word and picture indices that the teacher uses.

    The first `word_count` items of `entries` are taught, and the rest only supply distractors.
    """

    course_id: str
    course_titles: Translations
    lesson_id: str
    lesson_titles: Translations
    language: str
    diacritics_optional: bool
    entries: tuple[Entry, ...]
    entry_ids: tuple[tuple[str, ...], ...]
    pictures: tuple[Picture, ...]
    concept_probabilities: tuple[Mapping[int, float], ...]

    @classmethod
    def from_lesson(cls, course: Course, lesson_id: str) -> Self:
        """Build the snapshot of `lesson_id` in `course`.

        Raises `KeyError` for an unknown lesson, and `UserError` if a word has no distractor.
        """
        entries = course.get_lesson_entries(lesson_id)
        titles = next(lesson.titles for lesson in course.lessons if lesson.id == lesson_id)
        return cls._build_snapshot(course, entries, lesson_id, titles)

    @classmethod
    def from_entries(cls, course: Course, entry_ids: Iterable[str]) -> Self:
        """Build a review snapshot of `entry_ids`, which may span the lessons of `course`.

        Raises `UserError` if none of them exists or a word has no distractor.
        """
        return cls._build_snapshot(course, course.get_entries(dict.fromkeys(entry_ids)), "", {})

    @classmethod
    def _build_snapshot(
        cls, course: Course, entries: Sequence[Entry], lesson_id: str, titles: Translations
    ) -> Self:
        targets = group_concepts(entries)
        if not targets:
            raise UserError("None of these words is in the course any more.")
        concepts = _add_distractors(targets, course)
        if (relaxed := [target.relax_lesson_rules(concepts) for target in targets]) != targets:
            concepts = _add_distractors(relaxed, course)
        pictures, probabilities = compute_concept_probabilities(concepts)
        for word, target in enumerate(targets):
            if all(word in row for row in probabilities):
                raise UserError(
                    f"No question can be asked about “{target.entry.label}”: "
                    "the course needs another word with a different meaning."
                )
        return cls(
            course_id=course.id,
            course_titles=dict(course.titles),
            lesson_id=lesson_id,
            lesson_titles=dict(titles),
            language=course.language,
            diacritics_optional=course.diacritics_optional,
            entries=tuple(concept.entry for concept in concepts),
            entry_ids=tuple(tuple(entry.id for entry in target.members) for target in targets),
            pictures=tuple(pictures),
            concept_probabilities=tuple(probabilities),
        )

    @property
    def word_count(self) -> int:
        return len(self.entry_ids)

    def create_lesson(self, pass_mark: float | None = None, **options: Any) -> Lesson:
        """Return a `teacher.Lesson` for this snapshot, passing `options` to its constructor.

        `pass_mark` is the fraction of test answers that must be correct. It defaults to
        `DEFAULT_PASS_MARK` (0.9), lowered for lessons of 2 to 9 words to allow one error.
        """
        import numpy as np

        from teacher import Lesson

        table = np.zeros((len(self.pictures), len(self.entries)))
        for picture, row in enumerate(self.concept_probabilities):
            table[picture, list(row)] = list(row.values())
        if pass_mark is None:
            pass_mark = min(DEFAULT_PASS_MARK, max(1, self.word_count - 1) / self.word_count)
        return Lesson(
            table,
            pass_mark,
            words=tuple(range(self.word_count)),
            test_pictures=tuple(i for i, picture in enumerate(self.pictures) if picture.test_only),
            **options,
        )

    def create_test_question(
        self, word: int, rng: Random, choice_count: int = CHOICE_COUNT
    ) -> ChoiceQuestion:
        """Return up to `choice_count` pictures of distinct concepts; exactly one shows `word`."""
        concept_by_picture = {rng.choice(self._find_pictures(word, for_test=True)): word}
        others = rng.sample(range(len(self.entries)), len(self.entries))
        # Prefer text distractors for a text answer and image distractors for an image answer,
        # because the only choice of its kind would reveal the answer.
        text_pictures = (
            picture for picture, candidate in enumerate(self.pictures) if candidate.kind == "text"
        )
        text_concepts = {
            concept
            for picture in text_pictures
            for concept in self.concept_probabilities[picture]
            if self._is_main_concept(picture, concept)
        }
        for other in sorted(
            others, key=lambda concept: (concept in text_concepts) != (word in text_concepts)
        ):
            if len(concept_by_picture) == choice_count:
                break
            distractor_pictures = [
                picture
                for picture, row in enumerate(self.concept_probabilities)
                if word not in row and picture not in concept_by_picture
            ]
            # Prefer `test_only` pictures for distractors, because otherwise the correct choice
            # would be the only picture that the learner has not seen.
            if candidates := self._find_pictures(
                other, for_test=True, candidates=distractor_pictures
            ):
                concept_by_picture[rng.choice(candidates)] = other
        pictures = rng.sample(list(concept_by_picture), len(concept_by_picture))
        return ChoiceQuestion(
            word, tuple(pictures), tuple(concept_by_picture[picture] for picture in pictures)
        )

    def find_clearest_picture(self, word: int, for_test: bool = False) -> int:
        """Return the index of the picture with the highest P(`word` | picture), preferring pictures
        whose `test_only` equals `for_test`.
        """
        return max(
            self._find_pictures(word, for_test),
            key=lambda picture: self.concept_probabilities[picture][word],
        )

    def find_typed_concept(self, word: int, answer: str) -> int | None:
        """Return `word` if `answer` is correct, else the concept that `answer` spells, or None."""
        matches = [
            concept
            for concept, entry in enumerate(self.entries)
            if is_correct_answer(
                entry, answer, language=self.language, diacritics_optional=self.diacritics_optional
            )
        ]
        if word in matches or any(
            has_shared_sense(self.entries[word], self.entries[concept]) for concept in matches
        ):
            return word
        return matches[0] if matches else None

    def to_dict(self) -> dict[str, Any]:
        """Return the snapshot as a JSON-serialisable dict. Stored document ids are hashes of this
        dict, so its keys must not be renamed.
        """
        return {
            "version": SNAPSHOT_VERSION,
            "course_id": self.course_id,
            "course_titles": dict(self.course_titles),
            "lesson_id": self.lesson_id,
            "lesson_titles": dict(self.lesson_titles),
            "language": self.language,
            "marks_optional": self.diacritics_optional,
            "entries": tuple(entry.to_dict() for entry in self.entries),
            "entry_ids": self.entry_ids,
            "pictures": tuple(picture.to_dict() for picture in self.pictures),
            "shows": [list(row.items()) for row in self.concept_probabilities],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Parse `data`, the output of `to_dict`. Raises `UserError` if its version exceeds
        `SNAPSHOT_VERSION`.
        """
        if data["version"] > SNAPSHOT_VERSION:
            raise UserError("This lesson was saved by a newer version of Keenly.")
        return cls(
            course_id=data["course_id"],
            course_titles=data["course_titles"],
            lesson_id=data["lesson_id"],
            lesson_titles=data["lesson_titles"],
            language=data["language"],
            diacritics_optional=data["marks_optional"],
            entries=tuple(map(Entry.from_dict, data["entries"])),
            entry_ids=tuple(map(tuple, data["entry_ids"])),
            pictures=tuple(map(Picture.from_dict, data["pictures"])),
            concept_probabilities=tuple(map(dict, data["shows"])),
        )

    def _is_main_concept(self, picture: int, concept: int) -> bool:
        probabilities = self.concept_probabilities[picture]
        return probabilities.get(concept) == max(probabilities.values())

    def _find_pictures(
        self, concept: int, for_test: bool, candidates: Iterable[int] | None = None
    ) -> list[int]:
        """Return the indices in `candidates` (default: all pictures) whose most probable concept is
        `concept`. If any has `test_only == for_test`, only those are returned.
        """
        matches = [
            picture
            for picture in (range(len(self.pictures)) if candidates is None else candidates)
            if self._is_main_concept(picture, concept)
        ]
        return [
            picture for picture in matches if self.pictures[picture].test_only == for_test
        ] or matches


def _add_distractors(targets: list[Concept], course: Course) -> list[Concept]:
    """Return `targets`, followed by the concepts of `course` that are needed to give each target
    `CHOICE_COUNT - 1` distractors, if the course has enough.
    """
    concepts = list(targets)
    for target in targets:
        missing_count = (
            CHOICE_COUNT - 1 - sum(target.can_use_as_distractor(other) for other in concepts)
        )
        candidates = _iter_distractor_candidates(target, course)
        while missing_count > 0 and (candidate := next(candidates, None)):
            is_new = not any(
                candidate.names & concept.names or candidate.spellings & concept.spellings
                for concept in concepts
            )
            if is_new and target.can_use_as_distractor(candidate):
                concepts.append(candidate)
                missing_count -= 1
    return concepts


def _iter_distractor_candidates(target: Concept, course: Course) -> Iterator[Concept]:
    """Yield the concepts in the lesson of `target`, then those in the first `MAX_SEARCHED_LESSONS`
    lessons of `course`.
    """
    first_lessons = (
        course.lessons[i].id for i in range(min(MAX_SEARCHED_LESSONS, len(course.lessons)))
    )
    for lesson_id in chain([course.get_lesson_id(target.entry.id)], first_lessons):
        yield from group_concepts(course.get_lesson_entries(lesson_id))
