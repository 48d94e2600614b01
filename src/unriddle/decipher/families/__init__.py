"""The kinds of cipher. To add one, write a `Family` and list it here."""

from enum import IntEnum
from functools import cache

from unriddle.decipher.families.family import Family


class Need(IntEnum):
    """When a family is called on. An ordinary cryptogram does not even import the later ones."""

    ALWAYS = 0
    FLAWED = 1  # the text is unlike print, or a part of the best reading is not language
    UNREAD = 2  # the best reading is not clearly language at all


@cache
def families(need: Need, codes: bool = True) -> tuple[Family, ...]:
    """Without `codes`, the family whose steps are codes is left out, as it is slow to import."""
    if need is Need.ALWAYS:
        from unriddle.decipher.families.substitution import Substitution

        return (Substitution(),)
    if need is Need.FLAWED:
        from unriddle.decipher.families.all_characters import AllCharacters
        from unriddle.decipher.families.damage import Damage
        from unriddle.decipher.families.patchwork import Patchwork
        from unriddle.decipher.families.rule_keys import RuleKeys

        keyed = AllCharacters(), Patchwork(), Damage()
        if not codes:
            return RuleKeys(), *keyed
        from unriddle.decipher.families.rekeying import Rekeying

        return RuleKeys(), Rekeying(), *keyed
    from unriddle.decipher.families.periodic import Periodic
    from unriddle.decipher.families.quagmire import Quagmire
    from unriddle.decipher.families.shuffled_words import ShuffledWords
    from unriddle.decipher.families.transposition import Transposition

    return Periodic(), Quagmire(), Transposition(), ShuffledWords()
