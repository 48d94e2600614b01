"""Breaking a cipher: search, rescore the best few, report."""

from collections.abc import Sequence

from unriddle.decipher.families.family import Request
from unriddle.decipher.hints import Hints
from unriddle.decipher.nbest import Readings
from unriddle.decipher.report import report
from unriddle.decipher.solving import Outcome, solve
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.words import Words
from unriddle.lm.pack import open_pack
from unriddle.neural.rescorers import LSTMRescorer, own_rescorers, pretrained_rescorer
from unriddle.options import Options
from unriddle.ranking.rescoring import Rescorer, rescore
from unriddle.results import Decoded
from unriddle.text.files import tidy


def own_readings(
    outcome: Outcome, own: Sequence[Rescorer], pretrained: Rescorer | None, deadline: Deadline
) -> Readings:
    """The n-best list under the pack's own models. If PyTorch will be loaded anyway, the gap network adds to it."""
    readings, pack = Readings(outcome.hypotheses), outcome.hypotheses[0].sample.pack
    if not readings.worth_rescoring(outcome.unknown_cost):
        return readings
    light = [each for each in own if isinstance(each, LSTMRescorer)]
    rescore([readings], light, pack, deadline)
    heavy = [each for each in (*own, pretrained) if each and each not in light]
    if any(readings.is_close(each, outcome.unknown_cost) for each in heavy):
        readings = Readings(outcome.with_proposals())
        rescore([readings], own, pack, deadline)
    return readings


def decode(text: str, options: Options, deadline: Deadline, kind: type[Layout] | None = None) -> Decoded:
    """`kind` is a layout to use instead of the options' own."""
    pack, clean, request = open_pack(options.model), tidy(text), Request(options, deadline)
    kind = kind or LAYOUTS.get(options.layout)
    hints = Hints(options.clues, options.cribs, clean, pack.alphabet)
    if not clean.strip() and not (kind and issubclass(kind, Course) and " " in clean):
        return Decoded(clean, 1.0, (), (), (kind or Words).name, ({},), (), True, False, (), pack.language, ())
    pretrained, own = pretrained_rescorer(pack, options), own_rescorers(pack, options)
    outcome = solve(clean, kind, hints, pack, request)
    readings = own_readings(outcome, own, pretrained, deadline)
    if pretrained and readings.is_close(pretrained, outcome.unknown_cost):
        rescore([readings], [pretrained], pack, deadline)
    return report(text, readings, outcome, hints, request)
