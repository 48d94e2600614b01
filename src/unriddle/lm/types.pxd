# The C types that the kernels share. docs/model-packs.md describes those that are stored.

ctypedef unsigned char u8
ctypedef unsigned short u16
ctypedef unsigned int u32
ctypedef unsigned long long u64
ctypedef const u8[::1] Bytes
ctypedef const u8* BytesP
ctypedef const u16* FeaturesP

cdef enum:
    MAX_SYMBOLS = 64
    UNMAPPED = 255     # in a key: this cipher symbol has no letter
    RARE = 255         # in Word.backoff: the n-grams know this word only as the unknown word
    NEVER = 255        # in Word.topic: the pack was not adapted to this word
    TRAITS = 5
    CACHE_SLOTS = 2048
    BATCH = 64         # states that are stepped side by side

ctypedef struct Node:  # followed by one cost for each symbol
    u32 children_low
    u32 children_high
    u32 first_child
    u32 suffix

ctypedef struct Word:
    u8 check[3]
    u8 cost
    u8 backoff
    u8 word_class
    u8 share
    u8 topic
    u8 apostrophe_place
    u8 traits[TRAITS]

ctypedef struct History:  # the two words before
    u64 last              # a token, or 0 at an unknown start
    u64 pair              # the hash of both tokens, or 0 if that bigram is not stored
    float last_backoff
    float pair_backoff
    u8 classes[2]          # of the last word, and of the one before
    u8 known              # how many of those there are

ctypedef struct State:  # all that the scorer knows of the text so far
    History history
    u64 word            # the hash of the unfinished word
    u64 stem            # the same without its last letter
    u32 node
    u32 spelling_node
    float by_chars      # what the unfinished word has cost under the character model
    float by_spelling
    u16 length
    u8 symbol
    u8 headless         # the text starts inside this word

ctypedef struct Cache:  # how often each word has occurred in this text
    u64 words[CACHE_SLOTS]
    u16 counts[CACHE_SLOTS]
    int total
    int distinct
    bint learning

ctypedef const Node* NodeP
ctypedef const Word* WordP
ctypedef History* HistoryP
ctypedef State* StateP
ctypedef Cache* CacheP
