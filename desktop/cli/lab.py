"""`keenly lab`: administration commands for instructors."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.store_options import open_store
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.features.classroom.enrolment import NameConflict

MIN_PIN_LENGTH = 4

app = typer.Typer(no_args_is_help=True, help="Class lists, the instructor's PIN and backups.")


@app.command("settings")
def print_settings_template() -> None:
    """Print a settings file for a managed lab, to edit and put in place."""
    from desktop.config.machine_config import TEMPLATE_PATH, get_system_config_path

    typer.echo(TEMPLATE_PATH.read_text(encoding="utf-8"), nl=False)
    typer.echo(f"\nSave this as {get_system_config_path()}.", err=True)


@app.command("pin")
def print_pin_hash() -> None:
    """Ask for an instructor's PIN, and print its line for the settings file."""
    from desktop.common.hashing import hash_secret

    typed = typer.prompt("PIN", hide_input=True, confirmation_prompt=True, err=True)
    if len(typed.strip()) < MIN_PIN_LENGTH:
        raise UserError(f"A PIN needs at least {MIN_PIN_LENGTH} digits or letters.")
    typer.echo(f"instructor_pin = '{hash_secret(typed)}'")


@app.command("class-list")
def import_class_list(
    file: Annotated[Path, typer.Argument(help="A CSV, xlsx or ods file with a Name column.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print id, name and class, and change nothing.")
    ] = False,
    rename: Annotated[
        bool,
        typer.Option(
            "--rename", help="Confirm that a known id with a new name is the same student."
        ),
    ] = False,
) -> None:
    """Give each student in a spreadsheet a profile, with the same id on every computer."""
    from desktop.features.classroom.enrolment import enrol_roster, plan_enrolment
    from desktop.features.classroom.roster import read_roster

    roster = read_roster(file)
    with open_store(create=not dry_run) as store:
        conflicts = plan_enrolment(store, roster).conflicts
        can_ask = not dry_run and sys.stdin.isatty()
        confirmed = {
            conflict.key
            for conflict in conflicts
            if rename or (can_ask and _confirm_rename(conflict))
        }
        if dry_run:
            plan = plan_enrolment(store, roster, confirmed)
        else:
            plan = enrol_roster(store, roster, _get_local_time(), confirmed_keys=confirmed)
    if dry_run:
        students = plan.new + plan.changed + plan.unchanged
        for student in sorted(students, key=lambda student: (student.sheet, student.line)):
            typer.echo(f"{student.id}\t{student.name}\t{student.class_name}")
    else:
        typer.echo(
            f"Students: {len(plan.new)} added, {len(plan.changed)} changed, "
            f"{len(plan.unchanged)} already here."
        )
    for conflict in plan.conflicts:
        if conflict.key in confirmed:
            result = "The profile takes the new name."
        elif conflict.is_new:
            result = "Each has a profile of their own. If they are one student, join the profiles."
        else:
            result = "The profile keeps its name. --rename changes it."
        typer.echo(f"{_describe_conflict(conflict)} {result}", err=True)
    for row in plan.rejected_rows:
        typer.echo(row, err=True)


def _describe_conflict(conflict: NameConflict) -> str:
    listed, known = (
        f"{record.name} ({record.class_name})" if record.class_name else record.name
        for record in (conflict.entry, conflict.profile)
    )
    return f"Line {conflict.entry.line}: {listed} has the id of {known}."


def _confirm_rename(conflict: NameConflict) -> bool:
    question = f"Is this the same student, who keeps {conflict.profile.name}'s work?"
    return typer.confirm(f"{_describe_conflict(conflict)} {question}", default=False, err=True)


@app.command("save-class-list")
def save_class_list(file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Write this computer's profiles as a CSV file that `class-list` reads."""
    from desktop.features.classroom.roster import write_roster
    from desktop.storage.repositories.profiles import list_profiles

    if file.suffix.lower() != ".csv":
        raise UserError(f"{file}: the name must end in .csv.")
    with open_store() as store:
        profiles = list_profiles(store)
    write_roster(profiles, file)
    typer.echo(f"Students written to {file}: {len(profiles)}.")


@app.command("unlock")
def unlock_profile(
    name: Annotated[str, typer.Argument(help="The student's name or, if it is shared, id.")],
) -> None:
    """Take away a forgotten picture password."""
    from desktop.storage.repositories.passwords import set_password
    from desktop.storage.repositories.profiles import list_profiles

    with open_store() as store:
        query = " ".join(name.split()).casefold()
        locked = [profile for profile in list_profiles(store) if profile.locked]
        matches = [profile for profile in locked if query in (profile.name.casefold(), profile.id)]
        if not matches:
            raise UserError(f"Nobody called {name} has a picture password.")
        if len(matches) > 1:
            choices = "".join(
                f"\n  {profile.id}  {profile.picture} {profile.class_name or ''}"
                for profile in matches
            )
            raise UserError(f"Several students are called {name}. Give an id:{choices}")
        set_password(store, matches[0].id, None, _get_local_time())
    typer.echo(f"{matches[0].name} no longer has a picture password.")


@app.command("restore")
def restore_store(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Go back to the last good backup. The present file is kept under another name."""
    from desktop.config.data_directory import STORE_NAME, get_data_directory
    from desktop.storage.maintenance import restore as restoring

    path = get_data_directory() / STORE_NAME
    if not (backup := restoring.find_latest_valid_backup(path)):
        raise UserError(f"There is no good backup in {path.parent}.")
    if not yes:
        typer.confirm(f"Go back to the backup of {backup.day}, without later work?", abort=True)
    quarantined_path = restoring.restore_backup(path, backup)
    note = f" The file that was there is now {quarantined_path}." if quarantined_path else ""
    typer.echo(f"The records are back as they were on {backup.day}.{note}")


def _get_local_time() -> datetime:
    return datetime.now().astimezone()
