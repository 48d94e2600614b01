cimport cython

@cython.final
cdef class Arena:
    cdef list blocks
    cdef void* take(self, Py_ssize_t count, Py_ssize_t size) except NULL
