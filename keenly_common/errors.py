"""The base class of errors that invalid user input causes."""


class UserError(ValueError):
    """Invalid user input. The message states the cause and is shown to the user unchanged.

    An exception that is neither a `UserError` nor an `OSError` is treated as a bug and is logged.
    """
