"""The frozen program. Its first argument, from the launcher, says which command to be."""

import sys

from unriddle.cli import entry

COMMANDS = {"decode-cli": entry.decode_cli, "unriddle": entry.unriddle}

COMMANDS[sys.argv.pop(1)]()
