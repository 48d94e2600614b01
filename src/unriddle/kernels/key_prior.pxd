from unriddle.lm.types cimport BytesP

cdef double key_prior_cost(BytesP key, BytesP ranks, int symbols, int letters, double random_cost) noexcept nogil
