"""Makes a question's choices either all pictures or all text cards.

With mixed kinds, a learner could answer by recalling only whether the word had a picture.
"""

from dataclasses import replace
from random import Random

from resources import Picture, Snapshot
from teacher import Ask


def unify_choice_kinds(snapshot: Snapshot, ask: Ask, rng: Random) -> Ask:
    """Return `ask` with choices that are all pictures or all text cards, like its correct choice.

    Mismatched distractors are replaced by ones sampled from `snapshot` with `rng`. Return `ask`
    unchanged if `snapshot` has too few replacements.
    """
    if not _has_mixed_kinds(snapshot, ask):
        return ask
    is_text = [picture.kind == "text" for picture in snapshot.pictures]
    (is_target_text,) = (
        is_text[index]
        for index in ask.pictures
        if ask.word in snapshot.concept_probabilities[index]
    )
    retained_concepts = {
        _get_main_concept(snapshot, index)
        for index in ask.pictures
        if is_text[index] == is_target_text
    }
    candidates = {
        _get_main_concept(snapshot, index): index
        for index, picture in enumerate(snapshot.pictures)
        if is_text[index] == is_target_text
        and not picture.test_only
        and ask.word not in snapshot.concept_probabilities[index]
    }
    replacements = [
        index for concept, index in candidates.items() if concept not in retained_concepts
    ]
    if len(replacements) < sum(is_text[index] != is_target_text for index in ask.pictures):
        return ask
    rng.shuffle(replacements)
    pictures = (
        index if is_text[index] == is_target_text else replacements.pop() for index in ask.pictures
    )
    return replace(ask, pictures=tuple(pictures))


def get_displayed_choices(
    snapshot: Snapshot, ask: Ask, *, allow_translation: bool
) -> tuple[Picture, ...]:
    """Return the choices to display for `ask`.

    If `allow_translation` is true and the choices mix pictures with text cards, the pictures are
    converted to text cards, provided that each has a meaning.
    """
    pictures = tuple(snapshot.pictures[index] for index in ask.pictures)
    if not allow_translation or not _has_mixed_kinds(snapshot, ask):
        return pictures
    text_cards = []
    for index, picture in zip(ask.pictures, pictures, strict=True):
        meaning = snapshot.entries[get_picture_concept(snapshot, index, ask.word)].get_meaning()
        text_cards.append(picture if picture.kind == "text" else Picture("text", meaning))
    # An entry that has only a picture has an empty meaning, so it cannot become a text card.
    return tuple(text_cards) if all(card.source for card in text_cards) else pictures


def get_picture_concept(snapshot: Snapshot, picture_index: int, word_index: int) -> int:
    """Return `word_index` if picture `picture_index` shows that word. Otherwise return the index of
    the concept that the picture most probably shows.
    """
    shows_word = word_index in snapshot.concept_probabilities[picture_index]
    return word_index if shows_word else _get_main_concept(snapshot, picture_index)


def _has_mixed_kinds(snapshot: Snapshot, ask: Ask) -> bool:
    return len({snapshot.pictures[index].kind == "text" for index in ask.pictures}) > 1


def _get_main_concept(snapshot: Snapshot, picture_index: int) -> int:
    probabilities = snapshot.concept_probabilities[picture_index]
    return max(probabilities, key=probabilities.__getitem__)
