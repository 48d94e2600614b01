"""N-gram tables, the scorer that reads them, and the pack that holds them."""
