"""Generates the command and schema references: `python -m tests.support.references`."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.main import get_command

from desktop.cli.commands import app
from desktop.storage.store import Store
from desktop.storage.tables import EVENT_KINDS, TABLES
from tests.support.paths import CHECKOUT

GENERATED_NOTICE = "`python -m tests.support.references` generates this page from the code."
TABLE_DESCRIPTIONS = {
    "learners": "A learner's profile and settings.",
    "joins": "A profile that was joined to another.",
    "removals": "A learner who was removed from this computer alone.",
    "aliases": "Another id of a learner whose class list id was already taken.",
    "consents": "One answer to a consent question, for the camera or for a study.",
    "tombstones": "An erasure of a learner or of their readings, which merges obey.",
    "documents": "A JSON document, keyed by its digest: a lesson, model, policy or configuration.",
    "words": "A word of a stored lesson.",
    "sittings": "A session: one lesson, review or test.",
    "erasures": "The last event of a session whose readings were erased.",
    "events": "One step of a session, or a note between steps.",
    "readings": "The camera's reading for an event.",
    "beliefs": "The teacher's belief and prediction before an event.",
    "estimates": "The teacher's estimate of the learner at the start or end of a session.",
    "activity": "The seconds that a session took on one day.",
    "reviews": "A scored answer that counts towards a word's schedule.",
    "cards": "A word's schedule, derived from its reviews.",
}


def format_row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def describe_command(name, command):
    """Yield the Markdown lines for `command` and its subcommands."""
    yield from ("", f"## {name}", "", " ".join(command.help.split()))
    if command.params:
        yield from ("", "| argument or option | meaning | default |", "| --- | --- | --- |")
    for parameter in command.params:
        is_option = parameter.param_type_name == "option"
        label = ", ".join(parameter.opts) if is_option else parameter.name.upper()
        is_unset = parameter.default is None or parameter.default is False
        default = "required" if parameter.required else "" if is_unset else f"`{parameter.default}`"
        yield format_row(f"`{label}`", parameter.help or "", default)
    for subcommand_name, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from describe_command(f"{name} {subcommand_name}", subcommand)


def describe_commands():
    yield from ("# Commands", "", f"Each command also takes `--help`. {GENERATED_NOTICE}")
    yield from describe_command("keenly", get_command(app))


def describe_schema():
    with TemporaryDirectory() as directory:
        path = Path(directory, "keenly.db")
        Store(path).close()
        with closing(sqlite3.connect(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            query = "SELECT name, type, pk FROM pragma_table_info(?)"
            columns = {name: connection.execute(query, (name,)).fetchall() for name in TABLES}
    yield from ("# The store's schema", "")
    yield f"These are the tables of `keenly.db` in format version {version}. {GENERATED_NOTICE}"
    yield "An export's codebook explains the values. Only `coursework` is handed in to an"
    yield "instructor, and `camera` data is erased with the readings. Key columns are in bold."
    for name, table in TABLES.items():
        yield from ("", f"## {name}", "", TABLE_DESCRIPTIONS[name], "")
        yield from ("| sensitivity | columns |", "| --- | --- |")
        groups = {}
        for column, sql_type, key_position in columns[name]:
            label = f"**`{column}`**" if key_position else f"`{column}`"
            sensitivity = table.columns[column].sensitivity.name.lower()
            groups.setdefault(sensitivity, []).append(f"{label} {sql_type.lower()}")
        yield from (format_row(group, ", ".join(labels)) for group, labels in groups.items())
    yield from ("", "## Event kinds", "", "| `events.kind` | sensitivity |", "| --- | --- |")
    for kind, sensitivity in EVENT_KINDS.items():
        yield format_row(f"`{kind}`", sensitivity.name.lower())


def render_references():
    """Return each reference page's text, by path."""
    pages = {"commands.md": describe_commands(), "schema.md": describe_schema()}
    return {CHECKOUT / "docs" / name: "\n".join(lines) + "\n" for name, lines in pages.items()}


if __name__ == "__main__":
    for page_path, text in render_references().items():
        page_path.write_text(text, encoding="utf-8", newline="\n")
