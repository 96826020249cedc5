"""Parsing a column heading, in any catalogue language, into a role and a language."""

import re
from enum import Enum
from typing import NamedTuple

from keenly_common.text import normalize_text


class ColumnRole(Enum):
    """The role of a column. Each value is a space-separated list of heading keywords.

    A heading that matches several roles is assigned the one that is declared first.
    """

    OTHER = (
        "example examples sentence sentences note notes comment comments tag tags id guid index "
        "no nr number rank frequency pos type part speech gender plural level extra hint date "
        "ejemplo notas exemple beispiel notizen wortart esempio exemplo voorbeeld 例文 例句 مثال"
    )
    PICTURE = (
        "picture pictures image images photo img imagen foto bild immagine imagem afbeelding "
        "plaatje 画像 写真 图片 圖片 صورة الصورة"
    )
    SOUND = "sound audio recording sonido son ton suono som geluid 音声 音频 صوت الصوت"
    ARTICLE = "article articulo artikel articolo artigo lidwoord"
    LESSON = (
        "lesson unit chapter topic theme category deck week leccion unidad tema categoria lecon "
        "unite chapitre categorie lektion kapitel thema kategorie lezione unita licao unidade les "
        "hoofdstuk 課 レッスン 课 课程 单元 درس الدرس"
    )
    READING = (
        "reading pronunciation transliteration transcription romanization phonetic ipa kana "
        "hiragana furigana romaji pinyin lectura pronunciacion lecture prononciation lesung "
        "aussprache lettura pronuncia leitura uitspraak 読み 読み方 よみ ふりがな ひらがな かな "
        "発音 拼音 读音 发音 نطق النطق"
    )
    MEANING = (
        "meaning meanings definition definitions translation translations gloss back answer "
        "significado definicion traduccion reverso respuesta sens signification traduction verso "
        "reponse bedeutung ubersetzung uebersetzung ruckseite antwort significato definizione "
        "traduzione retro risposta definicao traducao resposta betekenis definitie vertaling "
        "achterkant antwoord 意味 訳 和訳 翻訳 定義 裏面 意思 释义 含义 词义 意义 翻译 翻譯 定义 "
        "背面 معنى المعنى ترجمة الترجمة تعريف التعريف"
    )
    WORD = (
        "word words term terms expression vocabulary vocab phrase headword lemma front question "
        "kanji hanzi simplified traditional character characters palabra palabras termino "
        "vocabulario anverso pregunta mot mots terme vocabulaire recto wort worter begriff vokabel "
        "vokabeln vorderseite frage parola parole termine vocabolo fronte domanda palavra palavras "
        "termo frente pergunta woord woorden voorkant vraag 単語 言葉 語彙 漢字 表現 表面 单词 "
        "單詞 词 词语 词汇 生词 汉字 正面 كلمة الكلمة مصطلح المصطلح"
    )


_LANGUAGE_NAMES = {
    "en": "english ingles anglais englisch inglese engels 英語 英语 英文 الإنجليزية إنجليزي",
    "es": "spanish espanol castellano espagnol spanisch spagnolo espanhol spaans スペイン語 "
    "西班牙语 الإسبانية",
    "fr": "french frances francais franzosisch francese frans フランス語 法语 الفرنسية",
    "de": "german aleman allemand deutsch tedesco alemao duits ドイツ語 德语 الألمانية",
    "it": "italian italiano italien italienisch italiaans イタリア語 意大利语 الإيطالية",
    "pt": "portuguese portugues portugais portugiesisch portoghese portugees ポルトガル語 "
    "葡萄牙语 البرتغالية",
    "nl": "dutch neerlandes holandes neerlandais niederlandisch olandese nederlands オランダ語 "
    "荷兰语 الهولندية",
    "ja": "japanese japones japonais japanisch giapponese japans 日本語 日语 اليابانية",
    "zh": "chinese mandarin chino chinois chinesisch cinese chines chinees 中国語 中文 汉语 "
    "الصينية",
    "ar": "arabic arabe arabisch arabo アラビア語 阿拉伯语 العربية عربي",
    "af": "afrikaans",
    "ca": "catalan catala",
    "cs": "czech cestina",
    "cy": "welsh cymraeg",
    "da": "danish dansk",
    "el": "greek ελληνικά",
    "fa": "persian farsi فارسی",
    "fi": "finnish suomi",
    "ga": "irish gaeilge",
    "he": "hebrew עברית",
    "hi": "hindi हिन्दी",
    "hu": "hungarian magyar",
    "id": "indonesian",
    "ko": "korean 한국어",
    "la": "latin latein latijn",
    "nb": "norwegian norsk",
    "pl": "polish polski",
    "ro": "romanian romana",
    "ru": "russian russisch ruso russe русский",
    "sv": "swedish svenska",
    "sw": "swahili kiswahili",
    "th": "thai ไทย",
    "tr": "turkish turkce",
    "uk": "ukrainian українська",
    "vi": "vietnamese",
}
LANGUAGE_CODES = tuple(_LANGUAGE_NAMES)
_STOP_WORDS = frozenset(("in", "en", "em", "auf", "of", "the", "target", "foreign", "new", "file"))


class Heading(NamedTuple):
    """The role and language code that a heading specifies, if any."""

    role: ColumnRole | None = None
    language: str = ""


def _split_tokens(text: str) -> list[str]:
    text = normalize_text(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text), strip_diacritics=True)
    return [token for token in re.split(r"[\s\d_()\[\]:./*#-]+", text) if token]


_ROLE_BY_TOKEN = {token: role for role in ColumnRole for token in _split_tokens(role.value)}
_LANGUAGE_BY_TOKEN = {
    token: code for code, names in _LANGUAGE_NAMES.items() for token in _split_tokens(names)
}


def parse_heading(text: str, is_known_heading: bool = False) -> Heading:
    """Return the role and language that the heading `text` specifies.

    If `is_known_heading` is false, the result is empty unless every token of `text` is a role
    keyword, a language name or a stop word.
    """
    tokens = _split_tokens(text[:60])
    roles = {_ROLE_BY_TOKEN[token] for token in tokens if token in _ROLE_BY_TOKEN}
    languages = [_LANGUAGE_BY_TOKEN[token] for token in tokens if token in _LANGUAGE_BY_TOKEN]
    # Recognise a trailing language code in parentheses, as in "word (de)".
    if (code := re.search(r"\(([a-z]{2,3})\)$", text)) and code[1] in _LANGUAGE_NAMES:
        languages.append(tokens.pop())
    is_known = (
        token in _ROLE_BY_TOKEN or token in _LANGUAGE_BY_TOKEN or token in _STOP_WORDS
        for token in tokens
    )
    if not is_known_heading and (tokens[:1] == ["the"] or not all(is_known)):
        return Heading()
    return Heading(
        next((role for role in ColumnRole if role in roles), None), "".join(languages[:1])
    )
