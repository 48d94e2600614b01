from unriddle.lm.types cimport BytesP

cdef double orderly_cost(BytesP key, BytesP ranks, int symbols, int letters, double random_cost) noexcept nogil
