"""Grouping entries into concepts, and computing P(concept | picture)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from resources.builtin.catalogue import is_plausibly_depicted
from resources.model import Entry, Picture, PictureKind
from resources.text.answer_matching import get_senses, normalize_word
from resources.text.senses import has_clause_comma

# `PLAUSIBLE_PROBABILITY` is the unnormalised P(concept | picture) for a concept that is a plausible
# answer for the picture but is not its subject.
PLAUSIBLE_PROBABILITY = 0.01

_PictureKey = tuple[PictureKind, str]


@dataclass(frozen=True)
class Concept:
    """A group of entries, `members`, that is taught and tested as a single word."""

    members: tuple[Entry, ...]
    # If `uses_lesson_rules` is true, the catalogue's rules for whole lessons (such as "any object
    # has a colour") also disqualify pictures as distractors for this concept.
    uses_lesson_rules: bool = True

    @cached_property
    def entry(self) -> Entry:
        """One `Entry` that merges the spellings, meanings and readings of `members`."""
        first = self.members[0]
        spellings = [word for member in self.members for word in (member.label, *member.synonyms)]
        # If several members have the same `Entry.concept`, use only the first one's meaning.
        distinct = {member.concept: member for member in reversed(self.members)}
        meanings = {
            language: "; ".join(
                dict.fromkeys(
                    member.get_meaning(language) for member in reversed(distinct.values())
                )
            )
            for language in first.meanings
        }
        readings = dict.fromkeys(member.reading for member in self.members if member.reading)
        return replace(
            first,
            meanings=meanings,
            pictures=(),
            synonyms=tuple(word for word in dict.fromkeys(spellings) if word != first.label),
            reading=("; " if has_clause_comma(first.word) else ", ").join(readings),
        )

    @cached_property
    def pictures(self) -> tuple[Picture, ...]:
        """The distinct pictures of `members`, or a text card if they have none.

        At least one has `test_only=False`. If there are two or more, at least one has
        `test_only=True`.
        """
        unique_pictures = {
            (picture.kind, picture.source): picture
            for member in self.members
            for picture in member.pictures
        }
        pictures = list(unique_pictures.values()) or [Picture("text", self.entry.get_meaning())]
        if all(picture.test_only for picture in pictures):
            pictures[0] = replace(pictures[0], test_only=False)
        if len(pictures) > 1 and not any(picture.test_only for picture in pictures):
            pictures[-1] = replace(pictures[-1], test_only=True)
        return tuple(pictures)

    @cached_property
    def names(self) -> set[str]:
        """The concept keys by which `Picture.other_concepts` may refer to this concept."""
        subjects = {picture.subject for picture in self.pictures} - {""}
        return subjects | {member.concept for member in self.members}

    @cached_property
    def senses(self) -> set[str]:
        return {
            sense
            for member in self.members
            for sense in get_senses(member.get_meaning(), member.word)
        }

    @cached_property
    def spellings(self) -> set[str]:
        """The normalised spellings and readings of `members`. Readings are included so that
        homophones can be detected.
        """
        texts = (
            text
            for member in self.members
            for text in (member.word, member.label, member.reading, *member.synonyms)
        )
        return {normalize_word(text) for text in texts if text}

    def get_probability_in(self, picture: Picture, owner: Concept) -> float:
        """Return the unnormalised P(`self` | `picture`), where `picture` belongs to `owner`."""
        declared_probability = sum(
            probability for name, probability in picture.other_concepts if name in self.names
        )
        is_plausible = (
            self.senses & owner.senses
            or self.spellings & owner.spellings
            or self.names & owner.names
            or any(
                is_plausibly_depicted(name, picture, self.uses_lesson_rules) for name in self.names
            )
        )
        return declared_probability or (PLAUSIBLE_PROBABILITY if is_plausible else 0.0)

    def relax_lesson_rules(self, concepts: Iterable[Concept]) -> Concept:
        """Return `self` if any of `concepts` can be its distractor, and otherwise a copy with
        `uses_lesson_rules=False`.
        """
        has_distractor = any(map(self.can_use_as_distractor, concepts))
        return self if has_distractor else replace(self, uses_lesson_rules=False)

    def can_use_as_distractor(self, other: Concept) -> bool:
        """Return whether `other` has a picture that is not `test_only` and does not show `self`."""
        own_keys = {(picture.kind, picture.source) for picture in self.pictures}
        return any(
            not picture.test_only
            and (picture.kind, picture.source) not in own_keys
            and not self.get_probability_in(picture, other)
            for picture in other.pictures
        )


def group_concepts(entries: Iterable[Entry]) -> list[Concept]:
    """Group `entries` by `Entry.concept`, then merge groups that have identical sets of words.

    Groups that share only some words stay separate, because the other senses of a shared word do
    not apply to its synonyms.
    """
    by_meaning: dict[str, list[Entry]] = {}
    for entry in entries:
        by_meaning.setdefault(entry.concept, []).append(entry)
    by_words: dict[frozenset[tuple[str, str]], list[Entry]] = {}
    for synonyms in by_meaning.values():
        words = frozenset(
            (normalize_word(entry.label), normalize_word(entry.reading)) for entry in synonyms
        )
        by_words.setdefault(words, []).extend(synonyms)
    return [Concept(tuple(members)) for members in by_words.values()]


def compute_concept_probabilities(
    concepts: Sequence[Concept],
) -> tuple[list[Picture], list[dict[int, float]]]:
    """Return the distinct pictures of `concepts` and, for each picture, a mapping from concept
    index to P(concept | picture).
    """
    pictures: dict[_PictureKey, Picture] = {}
    weights: dict[_PictureKey, dict[int, float]] = {}
    owners: dict[_PictureKey, list[int]] = {}
    for index, owner in enumerate(concepts):
        for picture in owner.pictures:
            key = (picture.kind, picture.source)
            is_held_out = picture.test_only and pictures.get(key, picture).test_only
            pictures[key] = Picture(picture.kind, picture.source, test_only=is_held_out)
            owners.setdefault(key, []).append(index)
            row = weights.setdefault(key, {})
            for column, other in enumerate(concepts):
                if other is not owner and (probability := other.get_probability_in(picture, owner)):
                    row[column] = max(probability, row.get(column, 0.0))
    rows = []
    for key, row in weights.items():
        other_probabilities = [
            probability for column, probability in row.items() if column not in owners[key]
        ]
        owner_probability = max(
            [(1 - sum(other_probabilities)) / len(owners[key]), *other_probabilities]
        )
        row |= dict.fromkeys(owners[key], owner_probability)
        total = sum(row.values())
        rows.append({column: probability / total for column, probability in sorted(row.items())})
    return list(pictures.values()), rows
