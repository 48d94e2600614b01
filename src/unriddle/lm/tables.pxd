cimport cython
from unriddle.lm.types cimport Bytes, BytesP, NodeP, WordP, u32, u64

cdef u64 extend(u64 prefix, u64 item) noexcept nogil
cdef u32 ones(u64 bits) noexcept nogil

@cython.final
cdef class Automaton:
    cdef Bytes data
    cdef u32 count
    cdef readonly Py_ssize_t stride
    cdef NodeP node(self, u32 at) noexcept nogil
    cdef BytesP costs(self, u32 at) noexcept nogil
    cdef float cost(self, u32 at, int symbol) noexcept nogil
    cdef inline bint hop(self, u32* at, int symbol) noexcept nogil
    cdef u32 follow(self, u32 at, int symbol) noexcept nogil
    cdef void follow_all(self, u32* nodes, BytesP symbols, int count) noexcept nogil

@cython.final
cdef class Lexicon:
    cdef Bytes data, lengths
    cdef u64 count
    cdef void fetch(self, u64 word) noexcept nogil
    cdef WordP find(self, u64 word) noexcept nogil
    cdef WordP find_spelt(self, u64 word, Py_ssize_t length) noexcept nogil

@cython.final
cdef class Grams:
    cdef Bytes data
    cdef u64 buckets
    cdef u32* bucket(self, u64 gram) noexcept nogil
    cdef bint find(self, u64 gram, float* cost, float* backoff) noexcept nogil
