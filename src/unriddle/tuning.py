"""The numbers that steer scoring and search. Costs, margins and slacks are in nats.

Those marked "swept" were chosen by trying values on held-out text, and the rest by judgement. To try another:

    scripts/benchmark accuracy TEXT... --cases 1000 --set WORD_WEIGHT=0.8

The weights that `unriddle train` fits are in the pack.
"""

import math
from typing import Any

# The scorer
WORD_WEIGHT = 0.88  # swept: the word model's share of a word's cost; the character model has the rest
GROUP_SHARE = 0.25  # swept: of the word model that is the trigram of word groups
GROUP_BACKOFF = 0.6  # how far groups steer a pair of words that has not been seen
TOPICAL_COST = 8.5  # commoner words do not come in bursts
MEMORY_SHARE = 0.12  # swept: of words that are best explained as repeats
JUNK_COST = 4.0  # swept: for a word of random letters, as in a code or a flag
SUFFIX_COST = 1.5  # swept: a known word with the language's commonest suffix, among unknown words
STRAY_APOSTROPHE_COST = 5.0  # for one where the word never has it
MOST_TRAIT_COST = 5.0  # titles and careless typing break every rule
TRAIT_WEIGHTS = (0.9, 0.5, 0.6, 0.6, 1.0)  # swept: in the order of `text.marks`

# The reader
READER_SHARE = 0.75  # swept: in its mixture with the word n-grams
READER_WEIGHT = 0.7  # swept: how far a cost moves from the n-grams' to the mixture's
READER_BEFORE, READER_AFTER = 96, 48  # swept: the symbols that it is shown around a difference
REREAD_MARGIN = 7.0  # swept: it judges a cipher's readings that are this close to the best
REREAD_OPTIONS, REREAD_CHANCE = 4, 0.04  # swept: and this many options of a word or a gap, if they are this likely

# Keys: the prior chance of each way of making one. What is left goes to a random permutation.
PLAIN_SHARE, SHIFT_SHARE, REVERSED_SHARE, AFFINE_SHARE, KEYWORD_SHARE = 0.1, 0.2, 0.05, 0.05, 0.15
KEYWORD_LENGTHS = range(3, 16)  # in distinct letters
RULE_COST = 12.0  # a key that costs less than this to describe was made by a rule
UNASKED_CHANGE_COST = 8.0  # for a change of key that the user did not announce

# The kernels
BEAM_MARGIN = 18.0  # a partial key this far behind the best is dropped
FREQUENCY_WEIGHT = 1.0  # swept: of a symbol's count in the rest of the text, as a hint of its letter
SPACING_MARGIN = 13.0  # the same margin when word spaces are restored
SWAP_SLACK, SWAP_SLACK_A_WINDOW = 6.0, 0.4  # how bad a swap may look on the grid and still be scored in full
HOMOPHONIC_SLACK, WIDE_SLACK = 0.4, 4.0  # times that: for homophones, and when more readings are wanted than came close
SPREAD_WEIGHT = 0.8  # on the grid, of the cost of choosing among a letter's homophones
NEUTRAL_COST = 3.1  # on the grid, between what a symbol costs under the right key and under a wrong one

# Rounds of search for one key, swept: beams, their width, restarts of the annealer, and its sweeps times the length
SPACED_ROUNDS = ((1, 100, 2, 60_000), (2, 400, 4, 150_000), (6, 1400, 8, 400_000), (8, 8000, 32, 1_000_000))
UNSPACED_ROUNDS = ((0, 0, 4, 80_000), (1, 800, 8, 200_000), (2, 3000, 36, 200_000), (2, 6000, 120, 250_000))
HOMOPHONIC_ROUNDS = ((0, 0, 4, 1_500_000), (0, 0, 8, 4_000_000), (0, 0, 12, 10_000_000), (0, 0, 32, 20_000_000))
CHANGE_WIDTHS = (600, 2500, 6000, 20000)  # of the beams for two keys, by round
SPACED_HEATS, UNSPACED_HEATS = (0.75, 0.4), (0.62, 0.33)  # first and last, for each occurrence of a symbol
LATE_HEATS = (1.0, 1.3, 1.7)  # times those, for the restarts of a late round in turn
GLANCE_LOOKUPS = 20_000  # the annealer's budget for one place of a crib
KEYS_KEPT = 24  # of a beam's, to be scored in full
WORTH_POLISHING, MOST_POLISHED = 60.0, 3  # starts of a round are polished if they are this close, and among these
POOL_MARGIN = 14.0  # a polish keeps the keys that it meets this close to the best
RECHECK_WIDTH, RARE_COUNTS = 60, (3, 1)  # the last beams read afresh the symbols that occur at most so often
ROUGH_AGREEMENT = 0.85  # two homophonic keys agree if they do on this share of the text

# Lengths, in symbols
TINY = 45  # every round can still find a better key
SHORT_SPACED, SHORT_UNSPACED = 60, 90  # the first round can agree on a wrong one
SURE_LENGTH = 200  # two rounds find a single key if there is one
SHORTEST_CHANGED = 40  # no change of key is looked for unasked

# The contest of layouts
HOPE_MARGIN = 5.0  # a layout is searched if the right reading could come this close to the leader's
FAR_FETCHED = 25.0  # a layout that looks this much worse than the favourite is a last resort
PATIENCE = (25.0, 25.0, 80.0, math.inf, math.inf)  # by turn: how much worse it may look and be tried
LEAST_UNEVENNESS = 0.25  # of the symbols' counts, for them to be prose: 0 is noise, and 1 the language's own

# A reading's strain is its cost over that of ordinary text of its length
SYMBOLS_A_LETTER = 1.25  # in ordinary text, spaces included
EDGE_COST = 8.0  # for the text's two ends
EASY_STRAIN = 1.2  # above this, a short text gets a further round
STUCK_STRAIN = 1.45  # and the last round
SIDE_STRAIN = 1.45  # one side of a change is searched again
SUSPECT_STRAIN = 1.6  # a change of key is looked for
GOOD_STRAIN = 1.7  # it does not read well
CHANGE_STRAIN = 1.8  # a change of key has not explained it
LANGUAGE_STRAIN, STRAIN_SPREAD = 1.78, 0.035  # it is likelier not to be language, and how sharply
FOREIGN_STRAIN = 1.95  # far-fetched layouts are tried
HOPELESS_STRAIN = 2.1  # it is not worth polishing

# A reading's stretch is by how much its worst run falls short of language
SUSPECT_STRETCH, GOOD_STRETCH = 8.0, 16.0  # as for strain
BROKEN_STRETCH = 60.0  # the confidence falls

# Ranking
JUDGED, JUDGED_MARGIN = 24, 10.0  # the readings that are compared
TOSS_UP_MARGIN, TOSS_UP_CHANCE = 0.5, 0.3  # swept: the gap network seldom turns a wider lead, or one in a wider field
DEEP_DOUBT = 0.01  # with deep effort, it is asked if the other readings have this share
PROPOSALS, PROPOSAL_MARGIN = 8, 4.0  # the swaps that it adds, and how much it may dislike them
GAP_DOUBT = 0.25  # swept: it is asked about a gap if the other symbols have this share
LM_READINGS, LM_MARGIN, LM_CLOSE = 10, 7.0, 4.5  # a pretrained model judges so many, so close, if the runner-up is this
LM_WEIGHT, LM_OWN_WEIGHT = 0.3, 0.65  # swept: of its costs and of ours
HOPELESS_CHANCE = 0.02  # of being language, below which no network is asked and every letter is doubtful
DOUBTFUL_CHANCE = 0.05  # of being wrong, from which a letter is doubtful
MOST_LOG_ODDS = 9.0  # that a search can vouch for

# Shuffled words
WORDS_SCALE = 0.85  # n-gram odds are overconfident
WORDS_MARGIN = 7.0  # swept: a path this far behind the best is dropped
RARE_WORD_COST = 12.0  # a word dearer than this may as well be one that the lexicon lacks
SPELLING_FLOOR = 8.0  # swept: such a word costs at least this and a nat for each letter
LISTED_KEPT, LISTED_MARGIN = 10, 7.0  # swept: the lexicon's options for a word, and how far behind the commonest
SPELT_KEPT, LETTERS_A_BEAM = 12, 10  # swept: its other options, and the width of their search for each of --beam
INNER_CAPITAL_COST = 11.0  # swept: for a spelling whose capital is not its first letter
ACRONYM_GAIN, FAMOUS_COST = 14.0, 13.0  # for the capitals before it, unless a name this cheap has its letters
ACCENT_CHANCE = 0.6  # that an accent is on the right one of several like letters
CLEAR, SETTLED = 0.97, 0.9999  # a word this likely is expected to recur, and one this likely has no alternatives
SPELLER_DOUBT, SPELLER_WEIGHT = 0.2, 0.4  # the share of other spellings from which it is asked, and its weight
MANNER_COSTS: dict[Any, float] = {"free": 0, "none": 0.5, "first": 4, "ends": 4, "some": 5, "last": 6}  # priors

# For a pack that had too little text to fit its own: the order of each row is that of its features.
NEUTRAL_WEIGHTS = {
    "ngrams": (0.8,),
    "readings": (0.8, 0.08),
    "confidence": (0.0, 0.9, -0.3, -2.0, -1.0, -2.0, -0.5, -2.0),
    "gap-ngrams": (0.8,),
    "gap": (0.75, 0.2),
    "unshuffled": (-0.3, 0.9, -0.5),
}
