"""The `keenly replay` command, which recomputes the teacher's logged estimates to verify them."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.store_options import open_store

if TYPE_CHECKING:
    from desktop.session.replay import ReplayStep

# `DEFAULT_TOLERANCE` (0.001) allows for rounding, because logged values have four decimal digits.
DEFAULT_TOLERANCE = 0.001


def replay_sessions(
    sessions: Annotated[
        list[str] | None,
        typer.Argument(help="Sessions' ids, as exported, or their first letters. Default: all."),
    ] = None,
    study: Annotated[str | None, typer.Option(help="Only this study's sessions.")] = None,
    tolerance: Annotated[
        float, typer.Option(min=0, help="The largest difference that still matches.")
    ] = DEFAULT_TOLERANCE,
    steps: Annotated[bool, typer.Option("--steps", help="Print each step as JSON.")] = False,
) -> None:
    """Rebuild sessions' beliefs from their logs, and confirm that they match."""
    from desktop.session.replay_check import compare_beliefs, select_sessions
    from desktop.storage.erasure.retention import load_retention

    counts: Counter[str] = Counter()
    on_step = _print_step if steps else None
    with open_store() as store:
        retention = load_retention()
        for session in select_sessions(store, sessions or [], study):
            status, detail = compare_beliefs(store, session, tolerance, retention, on_step)
            counts[status] += 1
            typer.echo(f"{session.id}  {status}: {detail}")
    typer.echo(
        f"Within {tolerance:g}: {counts['matches']:,} match, {counts['differs']:,} differ, "
        f"{counts['skipped']:,} skipped."
    )
    raise typer.Exit(1 if counts["differs"] or not counts["matches"] else 0)


def _print_step(step: ReplayStep) -> None:
    beliefs = {name: round(value, 4) for name, value in step.rebuilt.items()}
    typer.echo(json.dumps({"sequence": step.event.sequence, "action": step.event.kind} | beliefs))
