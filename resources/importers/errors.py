"""The errors and warnings of the importers. Each value is a message template for the user."""

from enum import StrEnum

from keenly_common.errors import UserError
from keenly_common.translation import QT_TRANSLATE_NOOP


class ImportErrorCode(StrEnum):
    """The reason that an entire file is rejected."""

    UNREADABLE = QT_TRANSLATE_NOOP("Errors", "The file cannot be read: {cause}.")
    DAMAGED = QT_TRANSLATE_NOOP("Errors", "The file is damaged or incomplete. Export it again.")
    NOT_A_TABLE = QT_TRANSLATE_NOOP(
        "Errors", "This is not a list or a spreadsheet. Save it as CSV, text, xlsx or ods."
    )
    TOO_LARGE = QT_TRANSLATE_NOOP(
        "Errors", "The file holds more than {megabytes} MB, which is the limit for its kind."
    )
    TOO_MANY_ROWS = QT_TRANSLATE_NOOP(
        "Errors", "The file has more than {limit} rows. Split it into smaller files."
    )
    SHEET_TOO_LARGE = QT_TRANSLATE_NOOP(
        "Errors", "A sheet spans more than {limit} cells. Copy the list to a new file."
    )
    NO_SUCH_SHEET = QT_TRANSLATE_NOOP(
        "Errors", "There is no sheet named “{name}”. The sheets are: {sheets}."
    )
    MISSING_COLUMNS = QT_TRANSLATE_NOOP("Errors", "No row names these columns: {names}.")
    TOO_MANY_WORDS = QT_TRANSLATE_NOOP(
        "Errors", "The file has more than {limit} words. Split it into smaller files."
    )
    TOO_MANY_FILES = QT_TRANSLATE_NOOP(
        "Errors", "There are more than {limit} files in it, which is the limit."
    )
    NO_WORDS = QT_TRANSLATE_NOOP(
        "Errors", "No words were found. Each row needs a word and its meaning or picture."
    )
    NO_SUCH_COLUMN = QT_TRANSLATE_NOOP("Errors", "Choose two different columns, from 1 to {count}.")
    NOT_A_DECK = QT_TRANSLATE_NOOP(
        "Errors", "This archive is not an Anki deck or a Keenly course. Unpack it first."
    )
    NEWER = QT_TRANSLATE_NOOP(
        "Errors", "This was made by a newer version of {program}. Update Keenly to open it."
    )
    TOO_FEW_WORDS = QT_TRANSLATE_NOOP(
        "Errors", "A course needs at least two words with different meanings."
    )
    UNFINISHED = QT_TRANSLATE_NOOP(
        "Errors", "“{text}” is unfinished. Each word needs a meaning or a picture."
    )
    DAMAGED_COURSE = QT_TRANSLATE_NOOP(
        "Errors", "The course in {path} is damaged or gone. Import it again."
    )
    SEVERAL_FILES = QT_TRANSLATE_NOOP(
        "Errors", "Add one list at a time. Only pictures and sounds can be added together."
    )


class ImportWarningCode(StrEnum):
    """The reason that a row, sheet or media file is skipped."""

    ABOVE_HEADER = QT_TRANSLATE_NOOP("Errors", "skipped, as it is above the header")
    HEADER = QT_TRANSLATE_NOOP("Errors", "skipped, as it repeats the header")
    NO_WORD = QT_TRANSLATE_NOOP("Errors", "skipped, as it has no word")
    NO_MEANING = QT_TRANSLATE_NOOP("Errors", "skipped, as it has no meaning or picture")
    TOO_LONG = QT_TRANSLATE_NOOP("Errors", "skipped, as it is too long for a card")
    OCCLUSION = QT_TRANSLATE_NOOP(
        "Errors", "skipped, as it hides parts of a picture and has no word"
    )
    REPEAT = QT_TRANSLATE_NOOP("Errors", "repeats an earlier word, and is learned once")
    OTHER_SHEET = QT_TRANSLATE_NOOP("Errors", "this sheet was not read")
    OTHER_FILE = QT_TRANSLATE_NOOP(
        "Errors", "skipped, as it is neither a picture nor the sound of a pictured word"
    )
    MISSING_MEDIA = QT_TRANSLATE_NOOP("Errors", "this picture or sound was not found")
    BAD_PICTURE = QT_TRANSLATE_NOOP(
        "Errors", "this picture is damaged, or not PNG, JPEG, GIF, WebP, BMP, TIFF, AVIF or SVG"
    )
    BAD_SOUND = QT_TRANSLATE_NOOP("Errors", "this sound is not MP3, WAV, Ogg, FLAC, M4A or WebM")
    LARGE_MEDIA = QT_TRANSLATE_NOOP(
        "Errors", "this picture or sound is over 30 MB, 64 megapixels or, as SVG, 2 MB"
    )
    MANY_PICTURES = QT_TRANSLATE_NOOP("Errors", "this picture is over the limit of 20 for a word")


class ImportFileError(UserError):
    """A file cannot be imported. `code` and `details` are stored separately for translation."""

    def __init__(self, code: ImportErrorCode, **details: object) -> None:
        super().__init__(code.format(**details))
        self.code = code
        self.details = details


class InvalidMediaError(UserError):
    """One picture or sound is invalid. The rest of the import can continue."""

    def __init__(self, code: ImportWarningCode) -> None:
        super().__init__(code.value)
        self.code = code
