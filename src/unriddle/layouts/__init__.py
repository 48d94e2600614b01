"""A user's text to symbols and back. `LAYOUTS` lists the ways in which a cipher can be written down."""

from unriddle.layouts.characters import Characters
from unriddle.layouts.course import Course
from unriddle.layouts.layout import Layout, Unfit
from unriddle.layouts.tokens import Tokens
from unriddle.layouts.unspaced import Unspaced
from unriddle.layouts.words import Words
from unriddle.results import Step
from unriddle.text.alphabet import Alphabet

LAYOUTS: dict[str, type[Layout]] = {kind.name: kind for kind in (Words, Course, Unspaced, Tokens, Characters)}


def parse(text: str, alphabet: Alphabet, kind: type[Layout] | None, homophonic: bool) -> list[Layout]:
    """The text in each variant of one layout, or of all, that takes it. If none does, the reason is raised."""
    layouts, refusals = [], []
    for each in [kind] if kind else (each for each in LAYOUTS.values() if each.unasked):
        for variant in each.variants(text):
            try:
                layouts.append(each(text, alphabet, homophonic, variant))
            except Unfit as refusal:
                refusals.append(refusal)
    layouts = [layout for layout in layouts if kind or layout.plausible]
    if not layouts:
        raise next((refusal for refusal in refusals if refusal.past_limit), refusals[0])
    return layouts


def layout_of(step: Step, text: str, alphabet: Alphabet) -> Layout:
    """A tidy text as a step takes it."""
    return LAYOUTS[step["layout"]](text, alphabet, False, step.get("variant", {}))


def lettered_layout(step: Step, text: str, alphabet: Alphabet) -> Layout:
    """The same for a step that works on the letters' places in the alphabet."""
    layout = layout_of(step, text, alphabet)
    if not layout.cipher.ranks:
        raise Unfit(f"the text has symbols that are not letters of the alphabet, which {step['cipher']} needs")
    return layout
