"""The exceptions. Where the C library found the fault, the text is its message."""


class Error(Exception):
    """Anything that hetchem raises."""


class BadInput(Error, ValueError):
    """An argument or a file was refused, and nothing was changed."""


class Failure(Error, RuntimeError):
    """Something went wrong while working."""
