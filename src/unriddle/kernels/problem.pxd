cimport cython
from unriddle.kernels.deadline cimport Deadline
from unriddle.lm.scorer cimport Scorer
from unriddle.lm.types cimport Bytes, BytesP, u8, u16, u64

@cython.final
cdef class Problem:
    cdef readonly object cipher
    cdef readonly Scorer scorer
    cdef readonly Deadline deadline
    cdef readonly int length, symbols, span, base, order
    cdef const int[::1] ids
    cdef const u16[::1] features
    cdef Bytes ranks, pins, grid
    cdef bint spaced, homophonic, opening, pinned
    cdef float cut_cost
    cdef u64 barred
    cdef u64[::1] banned

    cdef bint pin(self, u8* key, int start, int stop, u64 barred) noexcept nogil
    cdef double text_cost(self, BytesP plain, int start, int stop, u8* scratch) noexcept nogil
    cdef double key_cost(self, BytesP key, const int* counts) noexcept nogil
