from unriddle.lm.scorer cimport Scorer
from unriddle.lm.types cimport BytesP, FeaturesP

cdef double read_words(
    Scorer scorer, BytesP worded, Py_ssize_t length, FeaturesP features, bint spaced, bint opening, float cut_cost,
    int* ends, float* costs
) noexcept nogil
