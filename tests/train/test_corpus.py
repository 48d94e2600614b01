import bz2
import gzip
import lzma

import pytest

import unriddle
from unriddle.train import corpus


def read(tmp_path, data, name="corpus.txt"):
    (tmp_path / name).write_bytes(data)
    return "".join(corpus.blocks([tmp_path / name]))


@pytest.mark.parametrize(
    ("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_compression_and_encoding_make_no_difference(tmp_path, suffix, pack, encoding):
    text = "Die Fähre kam später.\nÜber dem Fluß lag Nebel.\n"
    assert read(tmp_path, pack(text.replace("\n", "\r\n").encode(encoding)), f"corpus.txt{suffix}") == text


def test_wikitext_is_read_as_prose(tmp_path, clean):
    dump = b" = Ferry = \n\n = = Use = = \n The well @-@ known <unk> boat 's crew did n't row 1 @,@ 000 miles . \n"
    assert clean(read(tmp_path, dump)) == "the well known boats crew didnt row miles."


MARK = "*** {} OF THE PROJECT GUTENBERG EBOOK X ***"
HEADER = f"The Project Gutenberg eBook of X\n\nTitle: X\n{MARK.format('START')}\n"
TERMS = MARK.format("END") + "\n" + "Terms of use.\n" * 1000


@pytest.mark.parametrize("block", [corpus.BLOCK, 70, 5000])
@pytest.mark.parametrize("last", ["subscribe to hear\nabout new eBooks.\n", "*** END: FULL LICENSE ***\n"])
def test_only_gutenbergs_header_and_licence_are_left_out(tmp_path, clean, monkeypatch, block, last):
    monkeypatch.setattr(corpus, "BLOCK", block)
    book = f"{HEADER}The body.\n{TERMS}{last}"
    text = f"Before.\n{book}Between.\n{book}" + "After.\n" * 9000
    assert clean(read(tmp_path, text.encode())) == "before. the body. between. the body." + " after." * 9000


def test_prose_beside_a_bare_gutenberg_mark_stays(tmp_path, clean):
    text = f"I like Project Gutenberg.\n{MARK.format('START')}\nThe body.\n{MARK.format('END')}\nAfter.\n"
    assert clean(read(tmp_path, text.encode())) == "i like project gutenberg. the body. after."


def test_an_encoding_that_shows_late_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "BLOCK", 50)
    text = "Only plain letters here.\n" * 9 + "Die Fähre kam später.\n"
    assert read(tmp_path, text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("data", "name"), [(b"\0\1\2" * 99, "a.txt"), (b"not xz", "a.xz"), (gzip.compress(b"a" * 99)[:-9], "a.gz")]
)
def test_what_is_not_text_is_named(tmp_path, data, name):
    with pytest.raises(unriddle.InputError, match=name):
        read(tmp_path, data, name)


@pytest.mark.parametrize("keep", [False, True])
def test_accents_are_kept_or_folded(tmp_path, keep):
    (tmp_path / "a.txt").write_text("Die Fähre kam über den Fluß.", encoding="utf-8")
    letters = corpus.find_alphabet([tmp_path / "a.txt"], keep).letters
    assert (set("äüß") <= set(letters)) == keep
