cdef extern from *:
    """
    #if defined(__GNUC__)
    #define prefetch(address) __builtin_prefetch(address)
    #define lowest_bit(bits) __builtin_ctzll(bits)
    #else
    #define prefetch(address)
    static int lowest_bit(unsigned long long bits) { return bits & 1 ? 0 : 1 + lowest_bit(bits >> 1); }
    #endif
    """
    void prefetch(const void *address) noexcept nogil
    int lowest_bit(unsigned long long bits) noexcept nogil
