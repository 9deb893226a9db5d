"""The one error that users are meant to read."""


class DcgError(Exception):
    """A fault with a known cause. Its message names the cause and the next step."""


def cause_of(error: Exception) -> str:
    """In words that can follow a colon."""
    return (error.strerror or str(error)).lower() if isinstance(error, OSError) else str(error)
