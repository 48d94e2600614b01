"""What a flag's prefix and tail say for a key, over and above the flat price that the layout pays for them."""

import math
import re

from unriddle.lm.pack import Pack
from unriddle.ranking.probability import log_add
from unriddle.text.flags import CHARACTER_COST

WELL_KNOWN = ("htb", "thm", "chtb", "key", "hxp", "dice", "seccon", "secret", "crypto", "pico", "csaw", "sekai")
# The shares of all prefixes.
FLAG_SHARE, CTF_SHARE, WELL_KNOWN_SHARE, WORD_SHARE, RANDOM_SHARE = 0.2, 0.5, 0.15, 0.1, 0.05
HEX_SHARE = 0.75  # of tails

_HEXADECIMAL = re.compile("[0-9a-f]+")


def _name_cost(name: str, pack: Pack) -> float:
    """For an event's name, which may be a word or initials."""
    word = pack.scorer.cost(pack.alphabet.ids(pack.alphabet.reduce(name) + " "))
    return log_add([word, CHARACTER_COST * len(name)]) if name else 0.0


def prefix_gain(prefix: str, pack: Pack) -> float:
    flat = CHARACTER_COST * len(prefix)
    ways = [flat - math.log(RANDOM_SHARE), _name_cost(prefix, pack) - math.log(WORD_SHARE)]
    ways += [-math.log(WELL_KNOWN_SHARE / len(WELL_KNOWN))] * (prefix in WELL_KNOWN)
    for ending, share in (("ctf", CTF_SHARE), ("flag", FLAG_SHARE)):
        if ending in prefix:
            ways.append(_name_cost(prefix.replace(ending, "", 1), pack) - math.log(share))
    return flat - log_add(ways)


def tail_gain(tail: str) -> float:
    ways = [len(tail) * math.log(36) - math.log(1 - HEX_SHARE)]
    ways += [len(tail) * math.log(16) - math.log(HEX_SHARE)] * bool(_HEXADECIMAL.fullmatch(tail))
    return CHARACTER_COST * len(tail) - log_add(ways)
