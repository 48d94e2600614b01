"""The kinds of cipher. To add one, write a `Family` and list it here."""

from unriddle.decipher.families.family import Family
from unriddle.decipher.families.substitution import Substitution

FAMILIES: dict[str, Family] = {family.name: family for family in (Substitution(),)}
