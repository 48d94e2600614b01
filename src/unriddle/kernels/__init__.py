"""Compiled searches over ids and tables. They do no I/O and release the GIL."""
