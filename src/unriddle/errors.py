"""The one exception that bad input raises."""


class InputError(ValueError):
    """A text, option, file or model pack cannot be used. The message is one line and names the cause."""
