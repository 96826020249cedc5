"""Splitting a meaning into senses: "big, large" has two, and "yes, thank you" has one.

If the word being defined is a single word rather than a phrase, every comma in its meaning that is
outside brackets and numbers separates senses.
"""

import re
import unicodedata

# Do not split inside brackets or numbers: "busy (people, days)", "1,000", "1/2".
_OUTSIDE_BRACKETS_AND_NUMBERS = r"(?![^()]*\))(?!(?<=\d[,/])\d)"
_SEMICOLON = re.compile(f"[;；]{_OUTSIDE_BRACKETS_AND_NUMBERS}")
_COMMA = re.compile(f"[,，、،]{_OUTSIDE_BRACKETS_AND_NUMBERS}")
_SLASH = re.compile(f"/{_OUTSIDE_BRACKETS_AND_NUMBERS}")
BRACKETED = re.compile(r"\([^()]*\)")
# In "he/she drinks" and "alto/a", the slash separates word variants, not senses.
_FUNCTION_WORDS = (
    "i|you|he|she|it|we|they|me|him|her|us|them|my|your|his|its|our|their|a|an|the|am|is|are|"
    "él|ella|ellos|ellas|usted|el|la|los|las|un|una|il|elle|ils|elles|le|une|lui|lei|lo|"
    "er|sie|es|der|die|das|hij|zij|ele|ela|o"
)
_FUNCTION_WORD_VARIANTS = re.compile(
    rf"\b(?:{_FUNCTION_WORDS})(?:/(?:{_FUNCTION_WORDS}))+\b(?![-'’])", re.IGNORECASE
)
_SUFFIX_VARIANT = re.compile(r"(?<=\w\w\w)/(?:-\w+|[aeo]s?|s|ra|in)\b")
_SLASH_PLACEHOLDER = "\N{DIVISION SLASH}"

_YES_OR_NO = "yes|no|sí|sì|oui|non|ja|nein|nee|sim|não"
_COURTESY = (
    "please|thanks|thank you|sir|madam|gracias|por favor|señora?|merci|s'il vous plaît|danke|"
    "bitte|grazie|per favore|bedankt|dank u|obrigad[oa]"
)
_GREETING = "hello|hi|goodbye|bye|sorry|oh|well|hola|adiós|bonjour|salut|hallo|ciao|olá"
_INTERJECTION = re.compile(f"{_YES_OR_NO}|{_COURTESY}|{_GREETING}", re.IGNORECASE)
_POLITE_ANSWER = re.compile(rf"(?:{_YES_OR_NO}), *(?:{_COURTESY})\b", re.IGNORECASE)
_LEADING_ARTICLE = re.compile(
    r"^(?:the|an?|el|la|l[oae]s|le|il|der|die|das|de|het|o) ", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?:[!?。！？]|[^\W\d]{2}(?<!etc|sth)(?<!sb)\.)[\"”»]?$")
_END_PUNCTUATION = " .!?¡¿"


def split_senses(meaning: str, word: str = "") -> list[str]:
    """Return the senses of `meaning`. A semicolon outside brackets always separates them.

    `word`, if given, helps to decide whether a comma separates senses or clauses.
    """
    senses = []
    for segment in map(str.strip, _SEMICOLON.split(meaning)):
        if _is_phrase(segment, word):
            senses.append(segment)
        else:
            senses += (
                alternative
                for part in _COMMA.split(segment)
                for alternative in _split_alternatives(part)
            )
    return senses


def has_clause_comma(word: str) -> bool:
    """Return whether a comma in `word` separates clauses, not inflections ("der Hund, -e")."""
    normalized = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    first, *others = (part.split() for part in _COMMA.split(normalized))
    return any(
        first and other and other[0][0] not in "-–¨" and not _is_inflection(first, other)
        for other in others
    )


def _is_inflection(first: list[str], other: list[str]) -> bool:
    return len(first) == len(other) <= 2 and first[-1][:2] == other[-1][:2]


def _is_phrase(text: str, word: str) -> bool:
    parts = [BRACKETED.sub("", part).strip() for part in _COMMA.split(text)]
    if len(parts) < 2 or _is_single_word(word) or all(map(_SENTENCE_END.search, parts)):
        return False
    if _POLITE_ANSWER.match(text):
        return True
    stripped_parts = [_LEADING_ARTICLE.sub("", part.strip(_END_PUNCTUATION)) for part in parts]
    if stripped_parts[0][:3].lower() == "to " and stripped_parts[1][:3].lower() == "to ":
        return False
    has_clause = any(" " in part for part in stripped_parts)
    is_sentence = bool(_SENTENCE_END.search(text))
    if has_clause_comma(word):
        return has_clause or is_sentence or any(map(_INTERJECTION.fullmatch, stripped_parts))
    return is_sentence and (has_clause or not text.endswith("."))


def _is_single_word(word: str) -> bool:
    """Return whether `word` is one word. False for scripts that are written without spaces."""
    letters = _LEADING_ARTICLE.sub("", word.strip(_END_PUNCTUATION))
    return letters.isalpha() and max(letters) < "\N{THAI CHARACTER KO KAI}"


def _split_alternatives(part: str) -> list[str]:
    escaped = _FUNCTION_WORD_VARIANTS.sub(
        lambda match: match[0].replace("/", _SLASH_PLACEHOLDER), _SUFFIX_VARIANT.sub("", part)
    )
    # If `part` consists only of slash-separated function words, such as "he/she", each is a
    # separate sense.
    is_variants_only = _FUNCTION_WORD_VARIANTS.fullmatch(part.strip())
    return [
        alternative.replace(_SLASH_PLACEHOLDER, "/")
        for alternative in _SLASH.split(part if is_variants_only else escaped)
    ]
