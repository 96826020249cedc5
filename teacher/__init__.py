"""The teaching algorithm, which treats vocabulary teaching as a partially observable Markov
decision process.
"""

from teacher.core.actions import (
    CUE_KINDS,
    FORMS,
    NO_ANSWER,
    Action,
    Ask,
    Cue,
    CueKind,
    Form,
    Outcome,
    Teach,
    Test,
)
from teacher.core.lesson import Lesson
from teacher.core.student_model import MODEL_VERSION, StudentModel
from teacher.policy import Policy
from teacher.teacher import Reason, Summary, Teacher

__all__ = [
    "CUE_KINDS",
    "FORMS",
    "MODEL_VERSION",
    "NO_ANSWER",
    "Action",
    "Ask",
    "Cue",
    "CueKind",
    "Form",
    "Lesson",
    "Outcome",
    "Policy",
    "Reason",
    "StudentModel",
    "Summary",
    "Teach",
    "Teacher",
    "Test",
]
