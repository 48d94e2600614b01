cimport cython
from unriddle.lm.tables cimport Automaton, Grams, Lexicon
from unriddle.lm.types cimport TRAITS, Bytes, BytesP, HistoryP, CacheP, State, StateP, Word, WordP, u32, u64

cdef float log_add(float first, float second) noexcept nogil
cdef void clear(CacheP cache) noexcept nogil

@cython.final
cdef class Scorer:
    cdef Automaton chars, spelling
    cdef Lexicon lexicon
    cdef Grams grams
    cdef Bytes class_costs
    cdef readonly int size, space, classes
    cdef int suffix
    cdef float new_word, topic_share, log_letters
    cdef Word unknown, period
    cdef float trait_costs[TRAITS][2][256]
    cdef State opening
    cdef u64[::1] expected
    cdef float expected_cost

    cdef void begin(self, StateP state, bint opening) noexcept nogil
    cdef float token_cost(self, HistoryP history, u64 token, WordP record, int word_class) noexcept nogil
    cdef float period_cost(self, HistoryP history) noexcept nogil
    cdef float context_cost(self, HistoryP history, u64 token, WordP record, int word_class, int features) noexcept nogil
    cdef float features_cost(self, StateP state, WordP record, int features) noexcept nogil
    cdef bint expects(self, u64 word) noexcept nogil
    cdef float word_cost(self, StateP state, int features, CacheP cache) noexcept nogil
    cdef inline float step_to(
        self, StateP state, int symbol, u32 node, u32 spelling_node, int features, CacheP cache
    ) noexcept nogil
    cdef float step(self, StateP state, int symbol, int features, CacheP cache) noexcept nogil
    cdef void fetch_word(self, StateP state) noexcept nogil
    cdef void step_all(self, StateP* states, BytesP symbols, int count, int features, float* costs) noexcept nogil
    cdef float finish(self, StateP state, int features, float cut_cost, CacheP cache) noexcept nogil
    cdef WordP record(self, Bytes word) noexcept nogil
    cdef double read(self, StateP state, BytesP text, Py_ssize_t length, CacheP cache) noexcept nogil
