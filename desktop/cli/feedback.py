"""The `keenly feedback` command, which prints how a text changes the preference weights."""

import json
from enum import StrEnum
from typing import Annotated

import typer


class ParserName(StrEnum):
    LITERAL = "literal"
    PRAGMATIC = "pragmatic"
    NETWORK = "network"


def parse_feedback(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="A remark, in English.")],
    learner: Annotated[
        ParserName | None,
        typer.Option(case_sensitive=False, help="Who reads it. By default, the app's own."),
    ] = None,
    after: Annotated[
        str,
        typer.Option(
            metavar="STEPS",
            help='What "that" refers to, such as teach,spell,cue. '
            "Steps: teach, recognise, spell, hear, cue. By default, showings and questions.",
        ),
    ] = "",
) -> None:
    """Print, as JSON, how a student's remark would change each of their weights."""
    from teacher.preferences import Preferences, RecentSteps
    from teacher.preferences.learners import DEFAULT_PREFERENCE_LEARNER, PREFERENCE_LEARNERS
    from teacher.preferences.steps import DEFAULT_STEPS

    recent_steps = RecentSteps.from_steps(
        after.casefold().replace(",", " ").split() or DEFAULT_STEPS
    )
    initial_preferences = Preferences()
    parse_result = PREFERENCE_LEARNERS[learner or DEFAULT_PREFERENCE_LEARNER](
        " ".join(words), recent_steps, initial_preferences
    )
    typer.echo(json.dumps(parse_result.preferences.compute_change(initial_preferences), indent=2))
    if not parse_result.references:
        typer.echo("No wish about the lesson was found in that, so nothing changes.", err=True)
    elif parse_result.has_ignored_phrase:
        typer.echo("Part of that was not understood, and had no effect.", err=True)
