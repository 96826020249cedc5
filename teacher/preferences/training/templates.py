"""Generates training utterances from templates."""

from collections.abc import Iterator
from itertools import product

from teacher.preferences.networks import PhraseType
from teacher.preferences.training.dataset import LabelledUtterance

TOPIC_WORDS = {
    "questions": "quizzes, questions, tests, testing, being asked",
    "typing": "typing, spelling, writing, spelling questions, the keyboard",
    "listening": "listening, audio, hearing words, the voice, listening questions",
    "cues": "chimes, breaks, beeps, reminders, cheering, interruptions",
    "variety": "variety, different words",
}
TOPIC_TEMPLATES = {
    (PhraseType.IMPERATIVE, "+"): "more {}, more {} please, give me {}, can we have more {}, "
    "I want {}, I need more {}, add some {}, do not stop the {}, {} please, bring back {}, "
    "let me do {}, keep the {}",
    (
        PhraseType.IMPERATIVE,
        "-",
    ): "less {}, fewer {} please, stop the {}, no more {}, no {}, skip {}, "
    "I do not want {}, turn off the {}, cut down on {}, do not give me {}, please remove {}, "
    "could you give me less {}",
    (
        PhraseType.DESCRIPTIVE,
        "+",
    ): "I like {}, I love the {}, {} is fun, the {} are great, {} helps me, "
    "not enough {}, there is too little {}, {} is not bad, I miss the {}, I hardly get {}, {}, "
    "the {}, {} next, {} now, some {}",
    (PhraseType.DESCRIPTIVE, "-"): "too many {}, too much {}, I hate {}, I do not like the {}, "
    "the {} are annoying, {} is no fun, {} is awful, there are so many {}, I have had enough {}, "
    "{} does not help, I am tired of {}, {} all the time",
}
QUALITY_WORDS = {
    ("difficulty", "+", "-"): "hard, difficult, tricky, fast, tough",
    ("difficulty", "-", "+"): "easy, simple, slow",
    ("variety", "-", "+"): "repetitive, monotonous",
    ("cues", "+", "-"): "loud, noisy",
}
QUALITY_TEMPLATES = {
    (PhraseType.IMPERATIVE, True): "make it {}, make it more {}, more {} please, I want {} words",
    (PhraseType.IMPERATIVE, False): "make it less {}, do not make it {}, not so {} please",
    (PhraseType.DESCRIPTIVE, True): "not {} enough, I like {} ones, it is not {} enough",
    (PhraseType.DESCRIPTIVE, False): "too {}, this is too {}, it is so {}, the words are too {}, "
    "way too {} for me, that was {}",
}
EVALUATION_WORDS = {
    ("praise", "blame"): "great, good, fun, nice, awesome, brilliant, helpful, cool, perfect",
    ("blame", "praise"): "bad, awful, terrible, annoying, stupid, horrible, useless",
}
EVALUATION_TEMPLATES = "{}, that was {}, this is {}, so {}, really {}, {} lesson, it was very {}"
SENTIMENT_VERBS = {
    "praise": "like, love, enjoyed, liked",
    "blame": "hate, hated, dislike, do not like",
}
COMMANDS = {
    "praise": "more, more of that, do that again, more like this, again, more of those please",
    "blame": "stop, stop that, stop it, less of that, no more, enough, skip these, stop doing that",
}
OFF_TOPIC_WORDS = (
    "apples, my uncle, trains, the moon, school, shoes, chocolate, rain, zxcv, la casa"
)
NEUTRAL_TEMPLATES = (
    "what is a {}, I have a {}, is this a {}, was that a {}, when is the {}, which {}, "
    "I had a {}, there is a {}, one {}, it is a {}"
)


def _split_items(items: str) -> list[str]:
    return items.split(", ")


def _fill_templates(templates: str, values: str) -> list[str]:
    return [
        template.format(value)
        for template, value in product(_split_items(templates), _split_items(values))
    ]


def _generate_batches() -> Iterator[tuple[PhraseType, str, list[str]]]:
    for (kind, sign), templates in TOPIC_TEMPLATES.items():
        for feature, topics in TOPIC_WORDS.items():
            yield kind, feature + sign, _fill_templates(templates, topics)
        yield PhraseType.OTHER, "", _fill_templates(templates, OFF_TOPIC_WORDS)
    for (kind, is_requested), templates in QUALITY_TEMPLATES.items():
        for (feature, requested_sign, rejected_sign), qualities in QUALITY_WORDS.items():
            yield (
                kind,
                feature + (requested_sign if is_requested else rejected_sign),
                _fill_templates(templates, qualities),
            )
    for (label, opposite), evaluations in EVALUATION_WORDS.items():
        yield PhraseType.EVALUATIVE, label, _fill_templates(EVALUATION_TEMPLATES, evaluations)
        yield (
            PhraseType.EVALUATIVE,
            opposite,
            _fill_templates("not {}, that was not {}", evaluations),
        )
        yield (
            PhraseType.EVALUATIVE,
            label,
            _fill_templates("I {} it, I {} this, I really {} that", SENTIMENT_VERBS[label]),
        )
        yield PhraseType.IMPERATIVE, label, _fill_templates("{}, please {}, ok {}", COMMANDS[label])
    yield (
        PhraseType.OTHER,
        "",
        _fill_templates(NEUTRAL_TEMPLATES, "quiz, question, test, break, keyboard, bell, voice"),
    )


def generate_utterances() -> list[LabelledUtterance]:
    """Return every template instance, with its phrase type as its `group`."""
    return [
        LabelledUtterance(kind, label, text)
        for kind, label, texts in _generate_batches()
        for text in texts
    ]
