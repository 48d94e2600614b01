"""The frozen program. Its first argument, from the launcher, says which command to be."""

import sys
from importlib import import_module

COMMANDS = {"decode-cli": "unriddle.cli.grader", "unriddle": "unriddle.cli.main"}

import_module(COMMANDS[sys.argv.pop(1)]).main()
