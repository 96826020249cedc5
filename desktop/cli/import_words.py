"""The `keenly import` command, which creates a course from a word list."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.terminal import show_progress_bar
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.session import Profile, Services
    from resources.importers.wordlist import ProgressCallback, WordList
    from resources.library import Library, StoredCourse
    from resources.library.draft import Draft


def import_words(
    file: Annotated[
        Path,
        typer.Argument(
            help="CSV, text, xlsx, ods, an Anki .apkg, a .keenly course or a folder of pictures."
        ),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print each word and meaning, and save nothing.")
    ] = False,
    title: Annotated[str, typer.Option(help="The course's title.")] = "",
    language: Annotated[str, typer.Option(help="The words' language, such as de.")] = "",
    columns: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="WORD MEANING", help="Their columns, from 1. To swap: 2 1."),
    ] = None,
    sheet: Annotated[str, typer.Option(help="A sheet's name, if not the first.")] = "",
    pictures: Annotated[
        bool, typer.Option("--pictures", help="Add pictures to words that the catalogue has.")
    ] = False,
    student: Annotated[str, typer.Option(help="Whose review history an Anki deck holds.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace another version of this course.")
    ] = False,
) -> None:
    """Make a course from your own words."""
    from desktop.config.data_directory import get_data_directory, prepare_directory
    from resources.importers.errors import ImportErrorCode, ImportFileError
    from resources.importers.lists.headings import LANGUAGE_CODES
    from resources.importers.wordlist import ImportOptions
    from resources.library import Library
    from resources.library.importing import (
        attach_confirmed_pictures,
        prepare_import,
        suggest_pictures,
    )

    if language and language not in LANGUAGE_CODES:
        raise UserError(f"--language must be one of: {', '.join(sorted(LANGUAGE_CODES))}.")
    library = Library(get_data_directory())
    if not dry_run:
        prepare_directory(library.data_directory)
    try:
        column_indexes = columns and (columns[0] - 1, columns[1] - 1)
        with show_progress_bar("Reading") as progress:
            choices = ImportOptions(columns=column_indexes, sheet=sheet)
            prepared = prepare_import([file], choices, progress, None if dry_run else library)
        _print_warnings(prepared.word_list)
        if not prepared.draft.items:
            raise ImportFileError(ImportErrorCode.NO_WORDS)
        if dry_run:
            _print_words(prepared.word_list)
            return
        prepared.draft.set_title(title)
        if language:
            prepared.draft.set_language(language)
        suggestions = suggest_pictures(prepared.draft) if pictures else {}
        attached_count = len(attach_confirmed_pictures(prepared.draft, suggestions))
        _save_course(library, prepared.draft, student, replace)
        if pictures:
            _report_pictures(attached_count, len(suggestions) - attached_count)
    except ImportFileError as error:
        raise UserError(f"{file}: {error}") from error


def _print_words(word_list: WordList) -> None:
    """Print each entry of `word_list`, with a picture's name if it has no meaning."""
    sys.stdout.writelines(
        f"{word.text}\t{word.meaning or next(iter(word.pictures.values()))}\n"
        for word in word_list.words
    )


def _print_warnings(word_list: WordList) -> None:
    for line, reason, text in word_list.warnings:
        location = f"{word_list.unit} {line}" if line else ""
        quoted = f"“{text}”" if text else ""
        print(": ".join(filter(None, (location, quoted, reason))), file=sys.stderr)


def _report_pictures(attached_count: int, guess_count: int) -> None:
    print(f"Words given the catalogue's pictures: {attached_count:,}.")
    if guess_count:
        print(
            f"Words that match a picture by meaning alone, and got none: {guess_count:,}. "
            "To choose among those, import the file in the window."
        )


def _save_course(library: Library, draft: Draft, student: str, replace: bool) -> None:
    from resources.library.importing import has_conflicting_version

    draft.check_teachable()
    if not replace and has_conflicting_version(library, draft):
        raise UserError(
            f"Another version of “{draft.title}” is here already, and was kept. "
            "Add --replace to replace it."
        )
    with show_progress_bar("Saving") as progress:
        course = (
            _save_for_learner(student, draft, progress)
            if student
            else library.save_course(draft, progress)
        )
    lessons = f"{len(course.lessons):,} lesson{'s' * (len(course.lessons) > 1)}"
    print(f"Imported “{course.get_title()}”: {course.size:,} words in {lessons}.")
    print(f"Open it with: keenly --course {course.id}")
    if student:
        print(f"Words in {student}'s daily review from Anki's history: {len(draft.history):,}.")
    elif draft.history:
        print("It has review history. To carry on from that, add --student NAME.")


def _save_for_learner(student: str, draft: Draft, progress: ProgressCallback) -> StoredCourse:
    from desktop.app.bootstrap import open_services

    with open_services() as services:
        return services.courses.save_with_history(_find_profile(services, student), draft, progress)


def _find_profile(services: Services, name: str) -> Profile:
    profiles = services.profiles.list_profiles()
    matches = [profile for profile in profiles if profile.name.casefold() == name.casefold()]
    if len(matches) > 1:
        raise UserError(f"Several students are called {name}. Import the deck in the window.")
    if not matches:
        hint = "Give the whole name, or make the profile in the window first."
        raise UserError(f"No student is called {name}. {hint}")
    return matches[0]
