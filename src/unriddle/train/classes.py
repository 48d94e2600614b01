"""Classes of words that keep the same company, and a trigram model of classes.

It knows that an adjective may follow "a quite" where the word n-grams have never seen the pair.
"""

import numpy as np
from numpy.typing import NDArray

from unriddle.lm.scorer import CLASS_ZERO
from unriddle.train.characters import Ids, conditional, quantised

WORDS_A_CLASS = 20_000
ALONE_SHARE = 0.3  # of the classes that hold one of the commonest words each
ROUNDS = 16


def find_classes(stream: NDArray[np.int32], kinds: int, most: int) -> Ids:
    """A class for each kind of token, by k-means on the classes of its neighbours."""
    classes = int(np.clip(len(stream) // WORDS_A_CLASS, 8, most))
    pairs, counts = np.unique(stream[:-1].astype(np.int64) * kinds + stream[1:], return_counts=True)
    firsts, seconds, weights = pairs // kinds, pairs % kinds, np.sqrt(counts)
    ranks = np.argsort(np.argsort(-np.bincount(stream, minlength=kinds), kind="stable"))
    alone = int(ALONE_SHARE * classes)
    word_class = np.where(ranks < classes, ranks, alone + ranks % (classes - alone))
    for turn in range(ROUNDS):
        fit = np.zeros((kinds, classes), np.float32)
        for own, other in ((firsts, seconds), (seconds, firsts)):
            company = np.bincount(own * classes + word_class[other], weights, kinds * classes).reshape(kinds, classes)
            centres = np.full((classes, classes), 0.1)
            members = ranks < (kinds if turn else classes)  # at first, each class is its commonest word
            np.add.at(centres, word_class[members], company[members])
            fit += company.astype(np.float32) @ np.log(centres / centres.sum(1, keepdims=True)).T.astype(np.float32)
        word_class = np.where(ranks < alone, ranks, alone + fit[:, alone:].argmax(1))
    return word_class.astype(np.uint8)


def class_table(stream: Ids) -> Ids:
    """For every three classes: by how much the first two raise the cost of the third, counted from CLASS_ZERO."""
    shares, _, probabilities = conditional(stream, int(stream.max()) + 1, 3)
    return quantised(probabilities / shares * np.exp(-CLASS_ZERO))
