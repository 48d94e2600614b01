cimport cython
from unriddle.lm.types cimport MAX_SYMBOLS, BytesP, u8
from unriddle.search.problem cimport Problem

@cython.final
cdef class Walk:
    cdef Problem problem
    cdef BytesP grid
    cdef int split, movers
    cdef readonly bint feasible
    cdef int[::1] counts, starts, windows, weights, cells, movable
    cdef u8[::1] key, locked, guessed, plain, scratch
    cdef float[::1] spreads
    cdef int owners[2][MAX_SYMBOLS]
    cdef int totals[MAX_SYMBOLS]

    cdef void link(self) noexcept nogil
    cdef void load(self, BytesP key) noexcept nogil
    cdef int partner(self, int slot, int plain) noexcept nogil
    cdef int touched(self, int slot) noexcept nogil
    cdef float change(self, int slot, int plain, float limit) noexcept nogil
    cdef void shift(self, int slot, int plain) noexcept nogil
    cdef void move(self, int slot, int plain) noexcept nogil
    cdef double full_cost(self, double* text_cost) noexcept nogil
