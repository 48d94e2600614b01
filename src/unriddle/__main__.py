"""`python -m unriddle` is the `unriddle` command."""

from unriddle.cli import entry

entry.unriddle()
