"""Predicting each gap of a text from what stands on both sides."""

import math

from unriddle import tuning
from unriddle.errors import InputError
from unriddle.filling.gaps import CONTEXT, MOST_TOGETHER, Gap, GapCall, read_gaps
from unriddle.filling.printing import Printing
from unriddle.kernels.deadline import Deadline
from unriddle.kernels.word_costs import word_costs
from unriddle.lm.languages import Languages
from unriddle.lm.pack import Pack
from unriddle.lm.typography import PLAIN_FORMS
from unriddle.neural.rescorers import own_rescorers, pretrained_rescorer
from unriddle.options import MAX_GAPS, Options
from unriddle.parallel import parallel_map
from unriddle.ranking.choices import Choice, ChoiceCall, closest, rescore_choices, result, written
from unriddle.ranking.language import Profile
from unriddle.ranking.probability import probabilities
from unriddle.ranking.rescoring import rescore
from unriddle.results import Filled
from unriddle.text.alphabet import small
from unriddle.text.files import tidy
from unriddle.text.orthography import no_features

HURRIED = 0.9  # the say that the models have in a text that there was no time to judge
NONSENSE = 60.0  # nats of excess in an unexplained stretch that leave them a third of their say
JUDGED = 300  # characters that tell the language
MOST_FOR_A_DIGIT = 0.8  # no language model can know a number


class PrintedGapCall(ChoiceCall):
    job = "gaps"


def _language_chance(call: GapCall) -> float:
    """The chance that the text around a gap is language, so that the models can say anything of it."""
    pack, start = call.pack, max(call.run.start - CONTEXT, 0)
    text = call.text[start : call.run.start + CONTEXT]
    features = no_features(len(text))
    for run, cost in Profile(*word_costs(pack.scorer, text, features, True, start == 0, 0), features).unexplained(pack):
        if call.run.start - start in run:
            return math.exp(-(cost - pack.entropy * len(run)) / NONSENSE)
    return 1.0


def _choice(text: str, gap: Gap, call: GapCall, printing: Printing, deadline: Deadline) -> Choice:
    language, before = HURRIED if deadline.expired else _language_chance(call), text[gap.offset - 1 : gap.offset]
    ranked = []
    for option, (share, chars) in enumerate(zip(probabilities(call.costs), gap.chars, strict=True)):
        share = language * share + (1 - language) / len(gap.options)
        owns = probabilities([*chars.values()]) if len(chars) > 1 else [1.0]
        for char, own in zip(chars, owns, strict=True):
            # Gaps that bear on each other keep the options that go together, which need not be each one's likeliest.
            ranked.append((gap.alone or option == gap.pick, share * own, char))
    forms = ((printing.styled(char, before), chance) for _, chance, char in sorted(ranked, reverse=True))
    return Choice([gap.offset], list(forms))


def _spread_digits(choice: Choice) -> None:
    """Share a part of the digits' chance evenly among them."""
    total = sum(chance for char, chance in choice.options if char.isdigit())
    choice.options = [
        (char, MOST_FOR_A_DIGIT * chance + (1 - MOST_FOR_A_DIGIT) * total / 10 if char.isdigit() else chance)
        for char, chance in choice.options
    ]


def _chances(choice: Choice, printing: Printing) -> dict[str, float]:
    """A capital's share goes to its small letter."""
    chances = dict.fromkeys(printing.chars, 0.0)
    for char, chance in choice.options:
        chances[char if char in chances else small(char).translate(PLAIN_FORMS)] += chance
    return {char: float(f"{chance:.6g}") for char, chance in chances.items()}


def _without_gaps(text: str, marker: str) -> str:
    return " ".join(word for word in text.split() if marker not in word)


def _language(text: str, options: Options) -> Pack:
    """By the whole words around the first gap."""
    start, languages = max(text.index(options.gap) - JUDGED // 2, 0), Languages(options)
    known = _without_gaps(text[start : start + JUDGED], options.gap)

    if not any(map(str.isalpha, known)):
        return languages.first

    def cost(pack: Pack) -> float:
        """Letters that the pack lacks must be paid for too."""
        lacking = sum(char.isalpha() and not pack.alphabet.fold(char) for char in known)
        return float(pack.scorer.cost(pack.alphabet.ids(pack.alphabet.clean(known) + " "))) + tuning.SLIP_COST * lacking

    return languages.likeliest(cost, tuning.HARD_PROSE * languages.first.typical_cost * len(known) + tuning.EDGE_COST)


def fill(text: str, options: Options, deadline: Deadline) -> Filled:
    text = tidy(text)
    if not 0 < (count := text.count(options.gap)) <= MAX_GAPS:
        raise InputError(
            f"the text must have from 1 to {MAX_GAPS:,} gaps, each written as {options.gap}, and has {count}"
        )
    pieces, pack = text.split(options.gap), _language(text, options)
    printing = Printing(_without_gaps(text, options.gap) if pack.accents else "".join(pieces), pack)
    gaps, calls = read_gaps(pieces, printing, deadline)
    alone, rescorers = [call for gap, call in zip(gaps, calls, strict=True) if gap.alone], own_rescorers(pack, options)
    batches = (alone[at : at + MOST_TOGETHER] for at in range(0, len(alone), MOST_TOGETHER))
    parallel_map(lambda batch: rescore(batch, rescorers, pack, deadline), batches)
    choices = [_choice(text, gap, call, printing, deadline) for gap, call in zip(gaps, calls, strict=True)]
    if pretrained := pretrained_rescorer(pack, options):
        filled = written(text, [(choice, 0) for choice in choices])
        rescore_choices(
            [PrintedGapCall(filled, choice, pack) for choice in closest(choices)], pretrained, pack, deadline
        )
    for choice in choices:
        if choice.options[0][0].isdigit():
            _spread_digits(choice)
    found = result(text, choices, (), min(math.prod(choice.chance for choice in choices), 1), options.top)
    return Filled(**vars(found), gaps=tuple(_chances(choice, printing) for choice in choices))
