"""The numbers that steer scoring and search. Costs, margins and slacks are in nats.

Those marked "swept" were chosen by trying values on held-out text. Without one that is marked "needed", that text is
read worse or more slowly. The rest were set by judgement, and are priors or concern rare texts. To try another:

    scripts/benchmark accuracy TEXT... --cases 1000 --set WORD_WEIGHT=0.8

Whether a reading is language, and how sure it is, is fitted for each pack: see `ranking/weights.py`.
"""

# The scorer
WORD_WEIGHT = 0.88  # swept: the word model's share of a word's cost; the character model has the rest
CLASS_SHARE = 0.25  # swept: of the word model that is the trigram of word classes
CLASS_BACKOFF = 0.6  # how far classes steer a pair of words that has not been seen
TOPICAL_COST = 8.5  # needed: commoner words do not come in bursts
CACHE_SHARE = 0.12  # swept: of words that are best explained as having been used before
EXPECTED_COST = 3.5  # for using any of the words that the user expects
JUNK_COST = 4.0  # swept: for a word of random letters, as in a code or a flag
SUFFIX_COST = 1.5  # swept: a known word with the language's commonest suffix, among unknown words
STRAY_APOSTROPHE_COST = 5.0  # for one where the word never has it
TRAIT_WEIGHTS = {
    "capital": 0.9,
    "pause_before": 0.5,
    "pause_after": 0.6,
    "number_after": 0.6,
    "apostrophe": 1.0,
}  # swept
LSTM_SHARE = 0.75  # swept: the word LSTM's, in its mixture with the word n-grams
LSTM_WEIGHT = 0.7  # swept: how far a cost moves from the n-grams' to the mixture's

# What a hypothesis pays for
PLAIN_SHARE, SHIFT_SHARE, REVERSED_SHARE, AFFINE_SHARE, KEYWORD_SHARE = 0.1, 0.2, 0.05, 0.05, 0.15  # of all keys
KEYWORD_LENGTHS = range(3, 16)  # in distinct letters
RULE_COST = 12.0  # a key that costs less than this to describe was made by a rule
LANGUAGE_COST = 6.0  # for a language other than English that the user did not name
ALPHABET_COST = 1.5  # for its alphabet with a further letter, as in Spanish
UNASKED_CHANGE_COST = 12.0  # for a change of key that the user did not announce
EXCHANGE_COST = 7.0  # for a key that is another with two letters exchanged
CODE_COST = 4.0  # for a code with its commonest settings
ROT18_COST, NUMBERS_WEIGHT = 2.5, 0.6  # over ROT13; and the weight of what the numbers cost under each
SLIP_COST = 6.0  # needed: for a mistyped letter, in a text that has any
SWITCH_COST = 6.0  # for going from language to an unexplained stretch, or back
REPEAT_FACTOR = 2.0  # swept: times the log of a text's length, the shortest run that is paid for as a pointer
SHORT_REPEAT = 5  # swept: every other start counts even repeats this short only once
HINT_TRUST = 12.0  # by how much better a text must read without a clue or crib for that to be likelier wrong than right

# What prose costs, as a ratio to the pack's typical cost
SYMBOLS_A_LETTER = 1.25  # spaces included
EDGE_COST = 8.0  # for a text's two ends
EASY_PROSE, HARD_PROSE, READABLE_RATIO, HOPELESS_RATIO = 1.1, 1.45, 1.7, 2.1
NOISE_RATIO = 2.69  # of English letters out of context. The ratios above are scaled for other packs

# The scheduler
WORK, DEEP_WORK = 2.4e8, 2e9  # table look-ups for one text
INNER_WORK = 2.5e7  # for what one family has left for another
HOPE_MARGIN = 5.0  # needed: a search is run if it could come this close to the best
OPTIMISM_KEPT = 0.5  # needed: of the way from what a search has reached to what it promised, after each run
EASY_MARGIN = 20.0  # a search does not hope to come further than this below its promise
FIRST_ROUNDS = (3, 2)  # swept: that a simple key has before other families, on a few words and on a sentence
RUN_CHARGE = 30.0  # a search waits for the others by this much for each run that it has had
PATIENCE = 90.0  # and is given up once that puts it this far behind "I don't know"
READ_SHARE = 0.25  # of its typical cost by which a reading must beat "I don't know" for other families to rest
READ_RATIO = 0.95  # and the most that it may cost against not knowing any of the text, in whatever layout
CONVINCING_MARGIN = 55.0  # over "I don't know", for a key that starts agree on to need no second round
COUNTS_WEIGHT = 2.0  # of what the symbols' counts say against a layout
LENGTHS_WEIGHT = 4.0  # needed: and of what the words' lengths say
FAR_FETCHED = 25.0  # hints are not tried in a layout that looks this much worse than another

# Substitution. An effort is for a budget of 1: beams, their width, restarts of the annealer, and its look-ups
SPACED_EFFORT, UNSPACED_EFFORT, HOMOPHONIC_EFFORT = (1, 100, 2, 40_000), (0.5, 300, 4, 65_000), (0, 0, 4, 800_000)
SALVAGE_WIDTH = 150  # needed: of the beams that keep a few letters of a false reading
CHANGE_WIDTH = 560  # swept: of the beams for two keys
SURE_RATIO = 1.15  # swept: of the typical cost, under which one side of a change needs no second round
FEW_WORDS, SURE_LENGTH = 60, 120  # symbols; from the second on, a search that three rounds have not settled is given up
AMPLE_LENGTH = 600  # symbols; from here on two rounds are enough for a simple key, and the dense table seldom errs
BEAM_MARGIN = 16.0  # swept: a partial key this far behind is dropped
SPACING_MARGIN = 13.0  # swept: and so is a way to restore spaces
BEAM_REPEAT_WEIGHT = 0.25  # swept: what a repeat counts for in a beam
FREQUENCY_WEIGHT = 1.0  # swept: of a symbol's count in the rest of the text, as a hint of its letter
SPACED_TEMPERATURES = (0.75, 0.4)  # swept: first and last, for each occurrence of a symbol
UNSPACED_TEMPERATURES, HOMOPHONIC_TEMPERATURES = (0.62, 0.33), (0.5, 0.27)  # swept
QUENCHES, QUENCH_TEMPERATURES = 4, (0.3, 0.15)  # swept: short, cool walks from a homophonic key before it is climbed
OFFER_POWER = 0.6  # swept: the annealer offers a letter as often as its frequency to this power
STEP_MARGIN = 8.0  # swept: a step is given up once its first n-grams are this far past what would be accepted
LATE_WARMTHS = (1.0, 1.3, 1.7)  # times those, for the restarts of a late round in turn
ROUGH_AGREEMENT = 0.85  # two homophonic keys agree if they do on this share of the text
SWAP_SLACK, SWAP_SLACK_A_WINDOW = 6.0, 0.4  # needed: how bad a swap may look in the dense table and still be scored
HOMOPHONIC_SLACK, ROUGH_SLACK = 0.4, 0.4  # swept: times that, for homophones and for one side of a change of key
WIDE_SLACK = 4.0  # and when more readings are wanted than came close
MOST_CLIMBED = 3  # needed: hill climbing is for so many of the best starts
RECHECK_WIDTH, RARE_COUNTS = 60, (3, 1)  # needed: the last beams read afresh the symbols that are this rare
DENSE_LANGUAGE = 2.75  # in the dense table of letters, what a symbol of even hard prose costs less than
NEUTRAL_COST = 3.1  # in the dense table, between what a symbol costs under the right key and under a wrong one
CRIB_LOOKUPS = 20_000  # the annealer's budget for one place of a crib
PROPOSALS, PROPOSAL_MARGIN = 8, 4.0  # the swaps that the gap network adds, and how much it may dislike them

# Quagmires
BIGRAM_WEIGHT = 7.0  # swept: of a repeated bigram against a repeated letter, in lining columns up

# Ranking
READINGS, NBEST_MARGIN = 24, 14.0  # the n-best list's length, and how close a key must come to be kept for it
HOPELESS_SHORTFALL = 20.0  # needed: a reading that is this much worse than "I don't know" is not rescored
WORTH_LOADING = 0.02  # swept: the share of the other readings from which a model that needs PyTorch is asked
DOUBTFUL_CHANCE = 0.05  # of being wrong, from which a letter is doubtful

# Shuffled words
WORDS_SCALE = 0.85  # needed: n-gram odds are overconfident
WORDS_MARGIN = 7.0  # swept: a path this far behind the best is dropped
RARE_WORD_COST = 12.0  # a word dearer than this may as well be one that the lexicon lacks
SPELLING_FLOOR = 8.0  # swept: such a word costs at least this and a nat for each letter
LISTED_KEPT, LISTED_MARGIN = 10, 7.0  # swept: the lexicon's options for a word, and how far behind the commonest
SPELT_KEPT, LETTERS_A_BEAM = 12, 10  # swept: its other options, and the width of their search for each of --beam
INNER_CAPITAL_COST = 11.0  # swept: for a spelling whose capital is not its first letter
ACRONYM_GAIN, FAMOUS_COST = 14.0, 13.0  # for the capitals before it, unless a name this cheap has its letters
RESPELT_COST = 4.0  # at most, against the best, for a spelling that a pretrained model has written
ACCENT_CHANCE = 0.6  # that an accent is on the right one of several like letters
EXCEPTIONS = 0.01  # of words that break the rule by which the others were shuffled
CLEAR, SETTLED = 0.97, 0.9999  # a word this likely is expected to recur, and one this likely has no alternatives
