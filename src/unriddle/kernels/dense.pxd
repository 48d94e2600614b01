cimport cython
from unriddle.lm.types cimport Bytes, BytesP

@cython.final
cdef class DenseTable:
    cdef Bytes cells
    cdef readonly int base, order

    cdef int window(self, BytesP plain) noexcept nogil
    cdef float total(self, BytesP plain, Py_ssize_t length, float limit) noexcept nogil
