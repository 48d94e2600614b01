cdef extern from *:
    """
    /* In C only for its attribute, with which the loader picks the processor's widest instructions.
       The sums are of whole numbers, and so the same on all. */
    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
    __attribute__((target_clones("avx2", "default")))
    #endif
    static void four_dots(const short *rows, Py_ssize_t stride, const short *vector, Py_ssize_t length, int *sums) {
        int a = 0, b = 0, c = 0, d = 0;
        for (Py_ssize_t at = 0; at < length; at++) {
            a += rows[at] * vector[at];
            b += rows[stride + at] * vector[at];
            c += rows[2 * stride + at] * vector[at];
            d += rows[3 * stride + at] * vector[at];
        }
        sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
    }
    """
    void four_dots(const short *rows, Py_ssize_t stride, const short *vector, Py_ssize_t length, int *sums) noexcept nogil
