"""The command line's grammar and help."""

import argparse
from typing import Any, NoReturn, get_args

from unriddle import __version__
from unriddle.errors import InputError
from unriddle.options import DEFAULT_BEAM, Effort, Keep, LayoutName

COMMANDS = {
    "decode": (
        "read a cipher or a code",
        [
            'decode "Uryyb, jbeyq!"',
            "decode -f puzzle.txt --hint 2",
            "decode -f puzzle.txt --top 3 --clue Q=t",
            'decode -f numbers.txt --crib "at dawn"',
            "decode -f second.txt --key-from first.json",
        ],
    ),
    "unshuffle": ("put the letters of each word back in order", ['unshuffle "ehT cikuq nwrob xfo"']),
    "fill": ("predict each _ in a text", ['fill "a monad is _ust a monoid in"']),
    "encode": (
        "make a cipher",
        ['encode "Meet me at noon." --seed 7', "encode -f story.txt --cipher rot13 --cipher base64"],
    ),
    "shuffle": ("shuffle the letters of each word", ['shuffle "Call me Ishmael." --keep ends']),
    "batch": ("answer JSON Lines requests in order, on all cores", ["batch < requests.jsonl > answers.jsonl"]),
    "train": (
        "build a model pack from text files",
        [
            "train de.txt.xz --out de",
            "train book.txt --from en --out my-book",
            "train corpus/*.xz --out big --minutes 60",
        ],
    ),
}


_NAMES = "<names>"  # in a line of help; listing them imports every cipher, so that waits until it is printed


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    """With a fixed width: one is made for every argument, and asking the terminal takes a slow import."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=79)

    def _split_lines(self, text: str, width: int) -> list[str]:
        if _NAMES in text:
            from unriddle.decipher.catalogue import kinds

            text = text.replace(_NAMES, ", ".join(kinds()))
        return super()._split_lines(text, width)


def _text(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="the text; by default, standard input")
    source.add_argument("-f", "--file", help="read the text from this file")


def _seed_and_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same output")
    parser.add_argument("--language", metavar="CODE", help="en, de, es, fr, it, la or pt; a solver finds it out")
    parser.add_argument("--model", metavar="DIR", help="use this model pack, not an installed one")


def _solving(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print the whole result as JSON")
    add("--top", type=int, metavar="N", help="give the N best readings, however bad")
    add(
        "--effort",
        choices=get_args(Effort),
        default="normal",
        help="deep searches longer, and asks the networks that need PyTorch",
    )
    add("--time-limit", type=float, metavar="SECONDS", help="stop then, with the best so far")
    add(
        "--lm", metavar="NAME_OR_DIR", help="let a pretrained language model judge close calls; by default, UNRIDDLE_LM"
    )
    add("--words", dest="words_file", metavar="FILE", help="names and jargon to expect, one a line")
    _seed_and_model(parser)


def _ciphers(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--cipher", action="append", default=[], metavar="NAME", help=f"{purpose}: {_NAMES}")
    parser.add_argument("--key", help="the keyword, number or alphabet of one --cipher, or of a substitution")


def _decoding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _ciphers(parser, "use no other kinds of step than these")
    add("--layout", choices=get_args(LayoutName), default="auto", help="what is enciphered; by default it finds out")
    add(
        "--breakpoint",
        action=argparse.BooleanOptionalAction,
        help="the key changes once, or never; by default it finds out",
    )
    add("--homophonic", action="store_true", help="several symbols may stand for one letter")
    add("--unreadable", metavar="CHAR", help="this marks a symbol that could not be read; by default ? may")
    add(
        "--clue",
        action="append",
        default=[],
        dest="clues",
        metavar="QZX=the",
        help="these symbols are these letters; with none, as in 91=, they are nulls",
    )
    add("--crib", action="append", default=[], dest="cribs", metavar="WORDS", help="these words occur somewhere")
    add("--not", action="append", default=[], dest="nots", metavar="Q=e", help="this symbol is not this letter")
    add("--no-self", action="store_true", help="no letter stands for itself")
    add("--key-from", metavar="FILE", help="replay the steps of an earlier --json result")
    add("--hint", type=int, metavar="N", help="show only the N letters that help most")


def _by_hand(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interactive", action="store_true", help="solve it by hand, with help, full screen")
    parser.add_argument("--blank", action="store_true", help="the same, starting with no letters shown")


def _unshuffling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beam", type=int, default=DEFAULT_BEAM, metavar="N", help="the beam's width; 1 is greedy")


def _filling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gap", default="_", metavar="CHAR", help="the gaps' marker, if not _")


def _encoding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _ciphers(parser, "apply these in order, not a substitution")
    add("--layout", choices=get_args(LayoutName), default="auto", help="by default words, or tokens if homophonic")
    add("--breakpoint", action="store_true", help="change the key at a random place")
    add("--breakpoint-at", type=int, dest="breakpoint", metavar="OFFSET", help="change the key there")
    add("--json", action="store_true", help="print the ciphertext with its true steps and keys")
    add("--homophonic", action="store_true", help="give common letters several symbols")
    _seed_and_model(parser)


def _shuffling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep", choices=get_args(Keep), help="leave the first letter, or the first and last, in place"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same output")


def _batching(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-f", "--file", help="read the requests from this file, not standard input")


def _training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files: plain, .gz, .bz2 or .xz")
    add("--out", required=True, metavar="DIR", help="where the pack goes")
    add("--force", action="store_true", help="replace the pack that is there")
    add("--from", dest="base", metavar="PACK", help="adapt this pack to the corpus; en is the installed one")
    add("--alphabet", metavar="LETTERS", help="the letters; by default, those of the corpus")
    add("--accents", choices=("fold", "keep"), default="fold", help="read accented letters as plain ones, or keep them")
    add("--language", default="", metavar="CODE", help="a label for the manifest")
    add(
        "--dev",
        nargs="+",
        default=[],
        metavar="FILE",
        help="text to validate and calibrate on; by default 2%% of the corpus",
    )
    add("--word-list", metavar="FILE", help="more words: one a line, then a blank and its share of running text")
    add("--minutes", type=float, metavar="M", help="train the gap network this long; by default 0, or 0.25 with --from")
    add("--reader-minutes", type=float, default=0, metavar="M", help="and the word LSTM; by default 0")
    add("--megabytes", type=float, metavar="MB", help="keep the tables within this size, once they are compressed")
    add("--trials", type=int, default=240, metavar="N", help="ciphers to calibrate on")


_SECTIONS = {
    "decode": (_text, _decoding, _by_hand, _solving),
    "unshuffle": (_text, _unshuffling, _solving),
    "fill": (_text, _filling, _solving),
    "encode": (_text, _encoding),
    "shuffle": (_text, _shuffling),
    "batch": (_batching, _decoding, _unshuffling, _filling, _solving),
    "train": (_training,),
}


def _examples(examples: list[str]) -> dict[str, Any]:
    epilog = "examples:\n" + "\n".join(f"  unriddle {example}" for example in examples)
    return {"epilog": epilog, "formatter_class": _Formatter, "allow_abbrev": False}


def parse(arguments: list[str]) -> argparse.Namespace:
    firsts = [examples[0] for _, examples in COMMANDS.values()]
    parser = _Parser(prog="unriddle", description="Get scrambled text back.", **_examples(firsts))
    parser.add_argument("--version", action="version", version=f"unriddle {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    named = [name for name in arguments[:1] if name in COMMANDS]  # making every parser takes as long as a search
    for name in named or COMMANDS:
        job, examples = COMMANDS[name]
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.", **_examples(examples))
        for section in _SECTIONS[name] if named else ():
            section(command)
    return parser.parse_args(arguments or ["--help"])
