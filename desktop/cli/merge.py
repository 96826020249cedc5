"""The `keenly merge` command, which merges other machines' records into the local store."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli import store_options
from desktop.cli.terminal import show_progress_bar
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.sync.changes import Erasures, LearnerLabel
    from desktop.sync.merge import MergeResult


def merge_records(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Saved files, data folders, or folders that hold any number of them."),
    ] = None,
    join: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="KEPT DUPLICATE",
            help="Then join two profiles of one person, by pseudonym or name. It cannot be undone.",
        ),
    ] = None,
    erase: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHO",
            help="Then erase this learner everywhere, by pseudonym or name. Repeatable. "
            "It cannot be undone.",
        ),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only list what the files would erase here.")
    ] = False,
) -> None:
    """Add other machines' records to this machine's, and apply their erasures."""
    from desktop.export.query import ExportFilter, ExportQuery
    from desktop.storage.erasure import erase_learner
    from desktop.sync.bundle import BUNDLE_SUFFIX
    from desktop.sync.merge import find_record_files, merge_files
    from desktop.sync.preview import preview_erasures
    from desktop.sync.profile_merging import find_duplicate_names, merge_profiles

    if not (paths or join or erase):
        raise typer.BadParameter("Give the files or folders to merge.")
    if preview and (join or erase):
        raise typer.BadParameter("--preview cannot be combined with --join or --erase.")
    if paths and not any(find_record_files(paths)):
        raise UserError(f"There is no {BUNDLE_SUFFIX} file or data folder in {paths[0]}.")
    with store_options.open_store(create=True) as store:
        if preview:
            with show_progress_bar("Reading") as progress:
                erasures = preview_erasures(store, paths or (), progress)
            typer.echo(_describe_erasures("A merge would erase", erasures))
            return
        with show_progress_bar("Merging") as progress:
            merged = merge_files(store, paths or (), progress)
        if paths:
            _print_counts(merged, store.path.parent)
        for message in merged.errors:
            typer.echo(f"Left out: {message}", err=True)
        if join:
            primary_id, duplicate_id = map(ExportQuery(store, ExportFilter()).find_learner, join)
            if primary_id == duplicate_id:
                raise UserError(f"{join[0]} and {join[1]} are one profile already.")
            merge_profiles(store, primary_id, duplicate_id)
            typer.echo(f"{join[1]} is now part of {join[0]}.")
        # Resolve all names in `erase` first, so that an unknown name raises `UserError` before any
        # learner is erased.
        for learner, name in {
            ExportQuery(store, ExportFilter()).find_learner(name): name for name in erase or ()
        }.items():
            erase_learner(store, learner, datetime.now(UTC))
            typer.echo(f"{name} is erased here, and wherever these records are merged.")
        for name, pseudonyms in find_duplicate_names(store).items():
            typer.echo(f"Kept apart, though each is called {name}: {', '.join(pseudonyms)}.")
    if merged.errors:
        raise typer.Exit(1)


def _print_counts(merged: MergeResult, directory: Path) -> None:
    typer.echo(
        f"Files merged: {merged.file_count:,}. New sittings: {merged.new_session_count:,}. "
        f"New learners: {merged.new_learner_count:,}. "
        f"Now in {directory}: learners {merged.learner_count:,}, sittings {merged.session_count:,}."
    )
    typer.echo(_describe_erasures("Erased", merged.erased))
    if merged.skipped_learner_count:
        typer.echo(f"Learners not added, since they were erased: {merged.skipped_learner_count:,}.")
    if count := merged.skipped_readings_session_count:
        typer.echo(f"Sittings with readings not added, since those were erased: {count:,}.")
    if merged.unconfirmed:
        typer.echo(
            "Kept, though an older Keenly deleted them on another computer: "
            f"{_join_pseudonyms(merged.unconfirmed)}. "
            "If one of them asked to be erased, run `keenly merge --erase WHO`."
        )


def _describe_erasures(label: str, erasures: Erasures) -> str:
    phrases = []
    if learners := erasures.learners:
        phrases.append(f"learners {len(learners):,} ({_join_pseudonyms(learners)})")
        phrases.append(f"sittings {erasures.session_count:,}")
    if counts := erasures.reading_counts:
        phrases.append(f"readings {erasures.reading_count:,} (of {_join_pseudonyms(counts)})")
    return f"{label}: {', '.join(phrases) or 'nothing'}."


def _join_pseudonyms(learners: Iterable[LearnerLabel]) -> str:
    return ", ".join(sorted(learner.pseudonym for learner in learners))
