from unriddle.lm.types cimport BytesP

cdef bint follow(int route, int width, int offset, int length, int* places) noexcept nogil
cdef void by_key(BytesP order, int width, bint blocks, int length, int* places) noexcept nogil
