"""`python -m unriddle` is the `unriddle` command."""

from unriddle.cli.main import main

main()
