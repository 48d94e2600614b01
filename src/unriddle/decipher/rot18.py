"""ROT13 and ROT18 differ only in their digits, so a reading under the one always has the other as a rival."""

from unriddle import tuning
from unriddle.decipher.answer import Answer
from unriddle.decipher.codes import ROT5
from unriddle.decipher.families.family import Request
from unriddle.decipher.families.substitution.nbest import NBest
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.text.flags import BRACES

LOOKED_AT = 5000  # characters


def with_digits_rotated(rot13: Hypothesis, request: Request) -> list[Hypothesis]:
    """Inside a flag the words decide. Outside one the numbers do, as years and ordinals are likelier than others."""
    layer, pack = rot13.sample.layer, rot13.sample.pack
    text, written = ROT5.undo(layer.text, {}), BRACES.sub(" ", Answer(rot13).written[:LOOKED_AT])
    gain = pack.typography.numbers_cost(written) - pack.typography.numbers_cost(ROT5.undo(written, {}))
    rotated = layer.undone({"cipher": ROT5.name}, text, tuning.ROT18_COST - tuning.NUMBERS_WEIGHT * gain)
    nbest = NBest(rot13.sample.of_layer(rotated), request)
    return [nbest.judged(scored) for scored in [nbest.borrowed(rot13)] if scored]
