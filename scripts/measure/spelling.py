"""What restricted decoding buys: alone on words that the lexicon lacks, and in the whole of `unshuffle`."""

from measure.common import Bench, heading, row, scores
from unriddle import InputError
from unriddle.kernels.arrange import arrangements
from unriddle.kernels.deadline import Deadline
from unriddle.neural.hub import model_folder
from unriddle.neural.rescorers import PretrainedRescorer
from unriddle.neural.restricted import Blank
from unriddle.text.orthography import WORD


def measure(bench: Bench) -> None:
    if not (lm := bench.arguments.lm):
        raise InputError("this needs --lm NAME")
    pack, trials = bench.pack, bench.trials("unshuffle", 300)
    model = PretrainedRescorer(pack, model_folder(lm))
    found = [
        (trial.truth[: match.start()], match[0])
        for trial in trials
        for match in WORD.finditer(trial.truth)
        if 4 <= len(match[0]) <= 20 and match[0].isascii() and match[0].isalpha() and pack.describe(match[0]) is None
    ]
    blanks = [Blank(before, word[0], "".join(sorted(word[1:]))) for before, word in found]
    ids = [(pack.alphabet.ids(opening.lower()), pack.alphabet.ids(rest.lower())) for _, opening, rest in blanks]
    spelt = {
        "Spelling n-grams": [
            [*map(pack.alphabet.spell, arrangements(pack.scorer, *each, b"", 120, Deadline()))] for each in ids
        ]
    }
    for name, width in (("Restricted decoding, greedy", 1), ("Restricted decoding, beam of 12", 12)):
        spelt[name] = [model.spell([blank], width, Deadline())[0] for blank in blanks]
    heading(f"alone, on {len(found)} unlisted words given the first letter", "exact")
    for name, beams in spelt.items():
        right = sum("".join(beam[:1]).lower() == word.lower() for beam, (_, word) in zip(beams, found, strict=True))
        row(name, f"{right / max(len(found), 1):.1%}")
    print()
    heading("unshuffling", "words wrong", "exact", "time")
    for name, options in {"Greedy (`--beam 1`)": {"beam": 1}, "Default": {}, "With `--lm`": {"lm": lm}}.items():
        row(name, *scores(trials, lambda trial, options=options: bench.solve(trial, **options).plaintext))
