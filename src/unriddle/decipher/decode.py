"""Breaking a cipher: search, rescore the best few, report."""

from unriddle.decipher.families.family import Request
from unriddle.decipher.hints import Hints
from unriddle.decipher.nbest import Readings
from unriddle.decipher.report import report
from unriddle.decipher.solving import solve
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.words import Words
from unriddle.lm.pack import open_pack
from unriddle.neural.rescorers import own_rescorers, pretrained_rescorers
from unriddle.options import Options
from unriddle.ranking.rescoring import rescore
from unriddle.results import Decoded
from unriddle.text.files import tidy


def decode(text: str, options: Options, deadline: Deadline, kind: type[Layout] | None = None) -> Decoded:
    """`kind` is a layout to use instead of the options' own."""
    pack, clean, request = open_pack(options.model), tidy(text), Request(options, deadline)
    kind = kind or LAYOUTS.get(options.layout)
    hints = Hints(options.clues, options.cribs, clean, pack.alphabet)
    if not clean.strip() and not (kind and issubclass(kind, Course) and " " in clean):
        return Decoded(clean, 1.0, (), (), (kind or Words).name, ({},), (), True, False, (), pack.language, ())
    outcome = solve(clean, kind, hints, pack, request)
    readings = Readings(outcome.hypotheses)
    if readings.worth_rescoring(outcome.unknown_cost):
        rescore([readings], own_rescorers(pack, options) + pretrained_rescorers(pack, options), pack, deadline)
    return report(text, readings.ranked(), outcome, hints, request)
