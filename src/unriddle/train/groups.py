"""Groups of words that keep the same company, and a trigram model of groups.

It knows that an adjective may follow "a quite" where the word n-grams have never seen the pair.
"""

import numpy as np
from numpy.typing import NDArray

from unriddle.lm.scorer import GROUP_ZERO
from unriddle.train.characters import Ids, conditional, quantised

MOST_GROUPS, WORDS_A_GROUP = 144, 20_000
ALONE_SHARE = 0.3  # of the groups that hold one of the commonest words each
ROUNDS = 16


def find_groups(stream: NDArray[np.int32], kinds: int) -> Ids:
    """A group for each kind of token, by k-means on the groups of its neighbours."""
    groups = int(np.clip(len(stream) // WORDS_A_GROUP, 8, MOST_GROUPS))
    pairs, counts = np.unique(stream[:-1].astype(np.int64) * kinds + stream[1:], return_counts=True)
    firsts, seconds, weights = pairs // kinds, pairs % kinds, np.sqrt(counts)
    ranks = np.argsort(np.argsort(-np.bincount(stream, minlength=kinds), kind="stable"))
    alone = int(ALONE_SHARE * groups)
    group = np.where(ranks < groups, ranks, alone + ranks % (groups - alone))
    for turn in range(ROUNDS):
        fit = np.zeros((kinds, groups), np.float32)
        for own, other in ((firsts, seconds), (seconds, firsts)):
            company = np.bincount(own * groups + group[other], weights, kinds * groups).reshape(kinds, groups)
            centres = np.full((groups, groups), 0.1)
            members = ranks < (kinds if turn else groups)  # at first, each group is its commonest word
            np.add.at(centres, group[members], company[members])
            fit += company.astype(np.float32) @ np.log(centres / centres.sum(1, keepdims=True)).T.astype(np.float32)
        group = np.where(ranks < alone, ranks, alone + fit[:, alone:].argmax(1))
    return group.astype(np.uint8)


def group_table(stream: Ids) -> Ids:
    """For every three groups: by how much the first two raise the cost of the third, counted from GROUP_ZERO."""
    shares, _, chances = conditional(stream, int(stream.max()) + 1, 3)
    return quantised(chances / shares * np.exp(-GROUP_ZERO))
