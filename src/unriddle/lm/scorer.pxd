cimport cython
from unriddle.lm.tables cimport Automaton, Grams, Lexicon
from unriddle.lm.types cimport TRAITS, Bytes, BytesP, HistoryP, MarksP, MemoryP, State, StateP, Word, WordP, u64

cdef float either(float first, float second) noexcept nogil
cdef void forget(MemoryP memory) noexcept nogil

@cython.final
cdef class Scorer:
    cdef Automaton chars, spelling
    cdef Lexicon lexicon
    cdef Grams grams
    cdef Bytes group_costs
    cdef readonly int size, space, groups
    cdef int suffix
    cdef float new_word, topic_share, log_letters
    cdef Word unknown, period
    cdef float trait_costs[TRAITS][2][256]
    cdef State opening

    cdef void begin(self, StateP state, bint opening) noexcept nogil
    cdef float token_cost(self, HistoryP history, u64 token, WordP record, int group) noexcept nogil
    cdef float period_cost(self, HistoryP history) noexcept nogil
    cdef float context_cost(self, HistoryP history, u64 token, WordP record, int group, int mark) noexcept nogil
    cdef float marks_cost(self, StateP state, WordP record, int mark) noexcept nogil
    cdef float word_cost(self, StateP state, int mark, MemoryP memory) noexcept nogil
    cdef float step(self, StateP state, int symbol, int mark, MemoryP memory) noexcept nogil
    cdef float finish(self, StateP state, int mark, float cut_cost, MemoryP memory) noexcept nogil
    cdef double read(self, StateP state, BytesP text, MarksP marks, Py_ssize_t length, MemoryP memory) noexcept nogil
