cimport cython

@cython.final
cdef class Deadline:
    cdef double limit
    cdef readonly bint stopped
    cdef public str stage
    cdef bint passed(self) noexcept nogil
