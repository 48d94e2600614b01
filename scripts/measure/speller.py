"""What the neural speller buys: alone on words that the lexicon lacks, and in the whole cascade."""

import re

from measure.common import Bench, heading, row, scores
from unriddle.kernels.arrange import arrangements
from unriddle.kernels.deadline import Deadline
from unriddle.neural.inference import spell

CASCADES = {
    "Greedy (`--beam 1`)": {"beam": 1},
    "N-grams and the word LSTM (default)": {},
    "With the speller (`--effort deep`)": {"effort": "deep"},
}


def measure(bench: Bench) -> None:
    pack, trials = bench.pack, bench.trials("unshuffle", 300)
    unlisted = []
    for text in (pack.alphabet.clean(trial.truth) for trial in trials):
        for match in re.finditer(r"\b\w{4,20}\b", text):
            before, word = pack.alphabet.ids(text[: match.start()]), pack.alphabet.ids(match[0])
            if pack.scorer.describe(word) is None:
                unlisted.append((before, word))
    jobs = [(before, word[:1], bytes(sorted(word[1:]))) for before, word in unlisted]
    spelt = {
        "Spelling n-grams": [arrangements(pack.scorer, first, rest, b"", 120, Deadline()) for _, first, rest in jobs],
        "Speller, greedy": spell(pack, jobs, 1),
        "Speller, beam of 12": spell(pack, jobs, 12),
    }
    heading(f"alone, on {len(jobs)} unlisted words given the first letter", "exact")
    for name, beams in spelt.items():
        row(
            name,
            f"{sum(beam[0] == word for beam, (_, word) in zip(beams, unlisted, strict=True)) / max(len(jobs), 1):.1%}",
        )
    print()
    heading("cascade", "words wrong", "exact", "time")
    for name, options in CASCADES.items():
        row(name, *scores(trials, lambda trial, options=options: bench.solve(trial, **options).plaintext))
