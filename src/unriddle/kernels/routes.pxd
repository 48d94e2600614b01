cdef bint follow(int route, int width, int offset, int length, int* places) noexcept nogil
