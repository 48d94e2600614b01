"""Breaking a cipher: search, rescore the best few, report."""

from unriddle.decipher.families.family import Request
from unriddle.decipher.nbest import Readings
from unriddle.decipher.report import report
from unriddle.decipher.solving import Outcome, solve
from unriddle.kernels.deadline import Deadline
from unriddle.layouts import LAYOUTS
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout
from unriddle.layouts.words import Words
from unriddle.lm.languages import Languages
from unriddle.neural.rescorers import LSTMRescorer, own_rescorers, pretrained_rescorer
from unriddle.options import Options
from unriddle.ranking.rescoring import rescore
from unriddle.results import Decoded
from unriddle.text.files import tidy


def own_readings(outcome: Outcome, options: Options, deadline: Deadline) -> Readings:
    """The n-best list under its pack's own models. If PyTorch will be loaded anyway, the gap network adds to it."""
    readings = Readings(outcome.hypotheses)
    if not readings.worth_rescoring(outcome.unknown_cost):
        return readings
    pack = readings.pack
    own = own_rescorers(pack, options)
    light = [each for each in own if isinstance(each, LSTMRescorer)]
    rescore([readings], light, pack, deadline)
    heavy = [each for each in (*own, pretrained_rescorer(pack, options)) if each and each not in light]
    if any(readings.is_close(each, outcome.unknown_cost) for each in heavy):
        readings = Readings(outcome.with_proposals())
        rescore([readings], own, pack, deadline)
    return readings


def _outcome(text: str, kind: type[Layout] | None, languages: Languages, request: Request) -> Outcome:
    if request.options.gives_key:
        from unriddle.decipher.given_keys import under_given_key

        return under_given_key(text, kind, languages, request)
    return solve(text, kind, languages, request)


def decode(text: str, options: Options, deadline: Deadline, kind: type[Layout] | None = None) -> Decoded:
    """`kind` is a layout to use instead of the options' own, and then the first language is the only one."""
    languages, clean, request = Languages(options), tidy(text), Request(options, deadline)
    pack = languages.first
    languages, kind = (Languages(options, pack), kind) if kind else (languages, LAYOUTS.get(options.layout))
    if not clean.strip() and not (kind and issubclass(kind, Course) and " " in clean):
        return Decoded(clean, 1.0, (), (), (kind or Words).name, ({},), (), True, False, (), pack.language, ())
    own_rescorers(pack, options), pretrained_rescorer(pack, options)  # what cannot be had fails before the search
    outcome = _outcome(clean, kind, languages, request)
    readings = own_readings(outcome, options, deadline)
    pretrained = pretrained_rescorer(readings.pack, options)
    if pretrained and readings.is_close(pretrained, outcome.unknown_cost):
        rescore([readings], [pretrained], readings.pack, deadline)
    result = report(text, readings, outcome, request)
    if options.hint is not None:
        from unriddle.decipher.revealing import only_hints

        return only_hints(result, options)
    return result
