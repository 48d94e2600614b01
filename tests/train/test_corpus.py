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


def test_gutenberg_licences_are_left_out(tmp_path, clean):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK X ***"
    book = f"Header\n{mark.format('START')}\nThe body.\n{mark.format('END')}\nTerms\n"
    assert clean(read(tmp_path, 2 * book.encode())) == "the body. the body."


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
