"""The numbers that steer scoring and search, in nats unless they are shares.

Check a change with `scripts/benchmark` on held-out text. The weights that `unriddle train` fits are in the pack.
"""

from typing import Any

# The scorer
WORD_WEIGHT = 0.88  # the word model's share of a word's cost; the character model has the rest
GROUP_SHARE = 0.25  # of the word model that is the trigram of word groups
GROUP_BACKOFF = 0.6  # how far groups steer a pair of words that has not been seen
TOPICAL_COST = 8.5  # commoner words do not come in bursts
MEMORY_SHARE = 0.12  # of words that are best explained as repeats
JUNK_COST = 4.0  # for a word of random letters, as in a code or a flag
SUFFIX_COST = 1.5  # a known word with the language's commonest suffix, among unknown words
STRAY_APOSTROPHE_COST = 5.0
MOST_TRAIT_COST = 5.0  # titles and careless typing break every rule
TRAIT_WEIGHTS = (0.9, 0.5, 0.6, 0.6, 1.0)  # in the order of `text.marks`

# Keys: the prior chance of each way of making one. What is left goes to a random permutation.
PLAIN_SHARE, SHIFT_SHARE, REVERSED_SHARE, AFFINE_SHARE, KEYWORD_SHARE = 0.1, 0.2, 0.05, 0.05, 0.15
KEYWORD_LENGTHS = range(3, 16)  # in distinct letters

# Search
BEAM_MARGIN = 18.0  # a partial key this far behind the best is dropped
FREQUENCY_WEIGHT = 1.0  # of a symbol's count in the rest of the text, as a hint of its letter
SPACING_MARGIN = 13.0
SWAP_SLACK, SWAP_SLACK_A_WINDOW = 6.0, 0.4  # how bad a swap may look on the grid and still be scored in full
SPREAD_WEIGHT = 0.8  # on the grid, of the cost of choosing among a letter's homophones
NEUTRAL_COST = 3.1  # on the grid, between what a symbol costs under the right key and under a wrong one

# Rounds of search for one key: beams, their width, restarts of the annealer, and its sweeps times the text's length
SPACED_ROUNDS = ((1, 100, 2, 60_000), (2, 400, 4, 150_000), (4, 1600, 8, 400_000), (8, 8000, 32, 1_000_000))
UNSPACED_ROUNDS = ((0, 0, 4, 80_000), (1, 800, 8, 200_000), (2, 4000, 12, 600_000), (2, 8000, 24, 1_200_000))
HOMOPHONIC_ROUNDS = ((0, 0, 4, 1_500_000), (0, 0, 8, 4_000_000), (0, 0, 12, 10_000_000), (0, 0, 32, 20_000_000))
HEATS = {True: (0.75, 0.4), False: (0.62, 0.33)}  # first and last, for each occurrence of a symbol; with spaces or not
RECHECK_WIDTH, RARE_COUNT = 60, 3
SHORT = {True: 60, False: 90}  # symbols, with spaces or not
CHANGE_WIDTHS = (600, 2500, 6000, 20000)
KEYS_KEPT = 24
GLANCE_LOOKUPS = 20_000
WIDE_SLACK = 4.0  # when more readings are wanted than came close
FAR_FETCHED = 25.0
RULE_COST = 12.0  # a key that costs less than this to describe was made by a rule
WORTH_POLISHING, MOST_POLISHED = 60.0, 3
POOL_MARGIN = 14.0
HOMOPHONIC_SLACK = 0.4
ROUGH_AGREEMENT = 0.85
HOPE_MARGIN = 5.0
UNASKED_CHANGE_COST = 8.0
SHORTEST_CHANGED = 40
TINY = 45
SURE_LENGTH = 200  # from here on, two rounds find a single key if there is one


# Judging a reading. Strain is its cost over that of ordinary text; a stretch is its worst run, in nats.
SYMBOLS_A_LETTER = 1.25
EDGE_COST = 8.0
SUSPECT_STRAIN, GOOD_STRAIN, HOPELESS_STRAIN = 1.6, 1.7, 2.1
EASY_STRAIN, SIDE_STRAIN = 1.2, 1.45
SUSPECT_STRETCH, GOOD_STRETCH = 8.0, 16.0
CHANGE_STRAIN = 1.8
FOREIGN_STRAIN = 1.95
LANGUAGE_STRAIN, STRAIN_SPREAD = 1.78, 0.035  # where a reading is as likely to be language as not
BROKEN_STRETCH = 60.0
HOPELESS_CHANCE = 0.02

# Ranking
DOUBT, DEEP_DOUBT = 0.2, 0.01  # the share of other readings from which the network is asked
JUDGED, JUDGED_MARGIN = 24, 10.0
PROPOSALS, PROPOSAL_MARGIN = 8, 4.0
LM_READINGS, LM_MARGIN, LM_CLOSE = 10, 7.0, 4.5  # it is asked only if the runner-up is that close
LM_WEIGHT, LM_OWN_WEIGHT = 0.3, 0.65
DOUBTFUL_CHANCE = 0.05
MOST_LOG_ODDS = 9.0

# Gaps
GAP_DOUBT = 0.01

# Shuffled words
WORDS_SCALE = 0.85
RARE_WORD_COST = 12.0  # a word dearer than this may as well be one that the lexicon lacks
LISTED_KEPT, SPELT_KEPT, LETTER_BEAM = 10, 12, 120
INNER_CAPITAL_COST = 8.0
CLEAR = 0.97  # a word likelier than this is settled
SPELLER_WEIGHT = 0.4
MANNER_COSTS: dict[Any, float] = {"free": 0, "none": 0.5, "first": 4, "ends": 4, "some": 5, "last": 6}

# For a pack that had too little text to fit its own: the order of each row is that of its features.
NEUTRAL_WEIGHTS = {
    "ngrams": (0.8,),
    "readings": (0.8, 0.08),
    "confidence": (0.0, 0.9, -0.3, -2.0, -1.0, -2.0, -0.5, -2.0),
    "gap-ngrams": (0.8,),
    "gap": (0.75, 0.2),
    "unshuffled": (-0.3, 0.9, -0.5),
}
