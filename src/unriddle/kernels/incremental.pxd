cimport cython
from unriddle.kernels.problem cimport Problem
from unriddle.lm.types cimport MAX_SYMBOLS, BytesP, u8, u64

@cython.final
cdef class IncrementalScorer:
    cdef Problem problem
    cdef BytesP grid
    cdef int keys, movers
    cdef readonly bint feasible
    cdef int[::1] edges, slots, rows, counts, fresh_counts, starts, windows, weights, cells, movable, owners
    cdef u8[::1] key, locked, guessed, plain, scratch, costs
    cdef u64[::1] banned
    cdef float[::1] choice_costs
    cdef int totals[MAX_SYMBOLS]

    cdef void number_slots(self) noexcept nogil
    cdef void link(self) noexcept nogil
    cdef bint pin(self, u8* key) noexcept nogil
    cdef void decipher(self) noexcept nogil
    cdef void load(self, BytesP key) noexcept nogil
    cdef bint breaks_a_ban(self) noexcept nogil
    cdef int partner(self, int slot, int plain) noexcept nogil
    cdef int touched(self, int slot) noexcept nogil
    cdef inline int rise(self, int window, int shift) noexcept nogil
    cdef void fetch(self, int slot, int plain) noexcept nogil
    cdef float change(self, int slot, int plain, float limit) noexcept nogil
    cdef void shift(self, int slot, int plain) noexcept nogil
    cdef void look_up(self, int slot) noexcept nogil
    cdef void move(self, int slot, int plain) noexcept nogil
    cdef double key_cost(self) noexcept nogil
    cdef double full_cost(self, double* text_cost) noexcept nogil
    cdef tuple segments(self, BytesP key)
