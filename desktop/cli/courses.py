"""The `keenly courses` command, which lists the courses or the words of one course."""

from typing import Annotated

import typer


def list_courses(
    course_id: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="Print this course's words, meanings and examples."),
    ] = None,
) -> None:
    """List each course's id, title, lesson count and word count, separated by tabs."""
    from desktop.app.bootstrap import open_services

    with open_services() as services:
        if course_id is None:
            for course in services.courses.list_courses():
                _print_row(course.id, course.get_title(), len(course.lessons), course.size)
            return
        course = services.courses.get_course(course_id)
        for lesson in course.lessons:
            for entry in course.get_lesson_entries(lesson.id):
                # The third column is the example sentence, which no course has yet.
                _print_row(entry.label, entry.get_meaning(), "")


def _print_row(*values: object) -> None:
    """Print `values` separated by tabs, replacing tabs and line breaks within them by spaces."""
    print("\t".join(" ".join(str(value).replace("\t", " ").splitlines()) for value in values))
