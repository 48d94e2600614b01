from unriddle.lm.scorer cimport Scorer
from unriddle.lm.types cimport BytesP, u8

cdef Py_ssize_t insert_spaces(
    Scorer scorer, BytesP letters, Py_ssize_t length, bint opening, float cut_cost, int* links, u8* spaced
) noexcept nogil
cdef Py_ssize_t respace(
    Scorer scorer, BytesP old, Py_ssize_t length, BytesP letters, float cut_cost, int* links, u8* spaced
) noexcept nogil
