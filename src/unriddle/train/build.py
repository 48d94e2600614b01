"""From a corpus to a pack: count, train the networks, calibrate."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

from unriddle.errors import InputError
from unriddle.lm.pack import ACCENTS, TYPOGRAPHY, Pack, open_pack
from unriddle.text.alphabet import Alphabet
from unriddle.text.files import tidy
from unriddle.text.orthography import WORD
from unriddle.train import accents, calibration, corpus, tables, typography
from unriddle.train.sizes import FEWEST_MEGABYTES, counted_within
from unriddle.train.staging import staging
from unriddle.train.word_counts import WordCounts, count_words
from unriddle.train.writer import PackWriter

if TYPE_CHECKING:
    from unriddle.train.loop import Metrics

Report = Callable[[str, float], None]  # what is being done, and the share of that step that is done

FEWEST_WORDS = 100
HELD_OUT_SHARE, MOST_HELD_OUT, LEAST_HELD_OUT = 0.02, 1_000_000, 400  # the last two in characters
DEV_BLOCKS = 8


@dataclass(frozen=True)
class Recipe:
    corpus: tuple[Path, ...]
    dev: tuple[Path, ...]
    word_list: Path | None
    base: str | None
    letters: str | None
    keep_accents: bool
    language: str
    minutes: Mapping[str, float]  # for each kind of network
    trials: int
    megabytes: float | None = None  # for the tables, compressed

    def __post_init__(self) -> None:
        if not all(0 <= minutes < 1e6 for minutes in self.minutes.values()) or not 0 <= self.trials <= 100_000:
            raise InputError("each kind of --minutes takes 0 or more, and --trials 0 to 100000")
        if self.base is not None and (self.letters or self.keep_accents or self.word_list or self.minutes["reader"]):
            raise InputError("--from takes no --alphabet, --accents, --word-list or --reader-minutes")
        if self.megabytes is not None and (self.base is not None or not FEWEST_MEGABYTES <= self.megabytes < 1e6):
            raise InputError(f"--megabytes takes {FEWEST_MEGABYTES} or more, and does not go with --from")
        for path in (*self.corpus, *self.dev):
            if not path.is_file():
                raise InputError(f"cannot read {path}: it is not a file")

    def job(self) -> str:
        """What a checkpoint is good for."""
        files = [(path.name, path.stat().st_size) for path in self.corpus]
        return json.dumps([files, self.base, self.letters, self.keep_accents, bool(self.dev), self.megabytes])


def _word_list(path: Path) -> dict[str, float]:
    words = {}
    for line in (line for block in corpus.blocks([path]) for line in block.splitlines() if line.strip()):
        try:
            word, share = line.split()
            if not 0 < float(share) <= 1:
                raise ValueError(share)
        except ValueError:
            raise InputError(f"{path} has the line {line!r:.40}, not a word and its share between 0 and 1") from None
        if WORD.fullmatch(word):
            words[word] = float(share)
    return words


def _sparing(blocks: Iterable[str], held_out: list[str], report: Report) -> Iterator[str]:
    """The blocks without their ends, which go to `held_out`, unless it starts with some text."""
    wanted, read = 0 if held_out else MOST_HELD_OUT, 0
    for block in blocks:
        cut = block.find(" ", len(block) - int(len(block) * HELD_OUT_SHARE))
        if wanted > 0 and 0 <= cut < len(block) - LEAST_HELD_OUT:
            held_out.append(block[cut:])
            block, wanted = block[:cut], wanted - (len(block) - cut)
        if math.log2(read + len(block) + 1) // 1 > math.log2(read + 1) // 1:
            report(f"reading the corpus: {(read + len(block)) / 1e6:.1f} million characters", 0)
        read += len(block)
        yield block


def _add_networks(
    writer: PackWriter,
    recipe: Recipe,
    base: Pack | None,
    splits: tuple[WordCounts, WordCounts],
    checkpoints: Path,
    report: Report,
) -> None:
    for kind, minutes in recipe.minutes.items():
        inherited = base if base and kind in base.networks else None
        if inherited and not minutes:
            writer.add_network_of(inherited, kind)
        # A few seconds can adapt a network, but one made from scratch in that time would only do harm.
        if not minutes or (base and not inherited and minutes < 1):
            continue
        from unriddle.train.networks import train_network

        def tell(metrics: "Metrics", kind: str = kind, minutes: float = minutes) -> None:
            report(_metrics_line(kind, vars(metrics), splits[0] is not splits[1]), metrics.seconds / 60 / minutes)

        report(f"training the {kind} network", 0)
        checkpoint = checkpoints / f"{kind}.pt"
        train_network(kind, writer, *splits, base=inherited, seconds=60 * minutes, checkpoint=checkpoint, report=tell)


def _metrics_line(kind: str, facts: Mapping[str, float], held_out: bool) -> str:
    text, unit = "validation" if held_out else "training", "words" if kind == "reader" else "letters"
    return (
        f"{kind} network after {facts['seconds'] / 60:.1f} minutes: "
        f"{text} loss {facts['nats']:.3f} nats, {facts['accuracy']:.1%} of {unit} right"
    )


def build(recipe: Recipe, out: Path, *, replace: bool, report: Report) -> list[str]:
    """Make a pack at `out`, and return a summary of it."""
    installed = recipe.base == "en" and not Path("en").exists()
    base = None if recipe.base is None else open_pack(None if installed else recipe.base)
    with staging(out, recipe.job(), replace) as (checkpoints, folder):
        if base:
            alphabet = base.alphabet
        else:
            letters = tidy(recipe.letters or "").lower()
            alphabet = Alphabet(letters) if letters else corpus.find_alphabet(recipe.corpus, recipe.keep_accents)
        held_out = list(islice(corpus.blocks(recipe.dev), DEV_BLOCKS))
        word_list = _word_list(recipe.word_list) if recipe.word_list else {}
        printed: list[str] = []
        blocks = typography.sampled(_sparing(corpus.blocks(recipe.corpus), held_out, report), printed)
        counted = count_words(blocks, alphabet, word_list)
        if len(counted.stream) < FEWEST_WORDS:
            raise InputError(f"the corpus has fewer than {FEWEST_WORDS} words in the alphabet {alphabet.letters}")
        steps = cycle(range(tables.STEPS))

        def step(name: str) -> None:
            report(f"counting: {name}", next(steps) / tables.STEPS)

        text = counted.text()
        if base:
            parts, facts = tables.adapt(base, counted, text, step)
        else:
            parts, facts = counted_within(recipe.megabytes, partial(tables.count, counted, text, alphabet.size, step))
        language = recipe.language or (base.language if base else "")
        writer = PackWriter(folder, language=language, letters=alphabet.letters, words=facts, typical_cost=1.0)
        for name in list(parts):
            writer.add_table(name, parts.pop(name))
        del text
        if base and TYPOGRAPHY in base.manifest["files"]:
            writer.add_file(TYPOGRAPHY, bytes(base.file(TYPOGRAPHY)))
        elif len(counted.stream) >= typography.FEWEST_WORDS:
            report("counting: capitals and punctuation", 1)
            writer.add_json(TYPOGRAPHY, typography.count(printed))
        if base and ACCENTS in base.manifest["files"]:
            writer.add_file(ACCENTS, bytes(base.file(ACCENTS)))
        elif not base and (forms := accents.count(printed, word_list, alphabet)):
            writer.add_json(ACCENTS, forms)

        spared = count_words(held_out, alphabet, {})
        tests = spared if len(spared.stream) > FEWEST_WORDS / 4 else None
        _add_networks(writer, recipe, base, (counted, tests or counted), checkpoints, report)
        writer.save()
        if base:
            writer.manifest |= {"typical_cost": base.typical_cost, "calibration": base.calibration}
        else:
            writer.manifest["typical_cost"] = calibration.typical_cost(Pack(folder), tests)
            writer.save()
            writer.manifest["calibration"] = calibration.calibrate(Pack(folder), held_out, recipe.trials, report)
        writer.save()
    size = sum(entry["bytes"] for entry in writer.manifest["files"].values())
    return [
        *(
            _metrics_line(kind, entry, bool(tests))
            for kind, entry in writer.manifest["networks"].items()
            if recipe.minutes[kind]
        ),
        f"wrote {out}: {size / 1e6:.1f} MB, letters {alphabet.letters}, "
        f"{writer.manifest['typical_cost']:.2f} nats a symbol on ordinary text",
    ]
