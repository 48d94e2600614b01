import json
import random
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xxhash import xxh3_64_hexdigest

import unriddle
from unriddle.lm.pack import open_pack
from unriddle.ranking.weights import CIPHER_SCALE, WHOLE

TABLES = ["characters", "spelling", "lexicon", "grams", "groups", "spaced-grid", "anagram-words", "anagram-starts"]
TABLES += ["reader-words", "reader-input", "reader-recurrent", "reader-output"]


@pytest.fixture
def pack(small_pack, tmp_path):
    return shutil.copytree(small_pack, tmp_path / "pack")


def rewrite(pack, change):
    manifest = json.loads((pack / "manifest.json").read_text())
    change(manifest)
    (pack / "manifest.json").write_text(json.dumps(manifest))


def use(pack):
    unriddle.decode("Uif gfssz ibe cffo mbuf.", model=pack, time_limit=0.05)
    unriddle.decode("uifgfsszibecffo", layout="unspaced", model=pack, time_limit=0.05)
    unriddle.unshuffle("ehT yrref dah zqx", model=pack, effort="deep")
    unriddle.decode("xqv", model=pack, effort="fast")
    unriddle.fill("the _erry had a zqx_j", model=pack, effort="deep")


def test_a_pack_trained_by_the_first_release_opens(data, tmp_path):
    with tarfile.open(data / "format-1.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    plain = (data / "russian.txt").read_text(encoding="utf-8").split("\n")[0]
    result = unriddle.decode(unriddle.encode(plain, model=tmp_path), model=tmp_path)
    assert (result.plaintext, result.solved) == (plain, True)
    assert unriddle.unshuffle(unriddle.shuffle(plain), model=tmp_path).plaintext == plain
    assert unriddle.fill("старый па_ом опять", model=tmp_path).plaintext == "старый паром опять"


def test_weights_that_a_pack_has_in_rows_are_kept_and_the_rest_get_defaults(pack):
    rows = {"ngrams": [0.5], "readings": [0.4, 0.1], "confidence": [1, 2, 3, 4, 5, 6, 7, 8], "unshuffled": [1, 2, 3]}
    rewrite(pack, lambda manifest: (manifest.pop("calibration"), manifest.update(weights=rows)))
    opened = open_pack(pack)
    assert (CIPHER_SCALE.weights(opened), opened.calibration["cipher/gap"]) == (
        {"scale": 0.5},
        {"prior": 0.8, "opinion": 0.1},
    )
    assert [WHOLE.exact.weights(opened)[name] for name in ("bias", "homophonic", "suspect")] == [
        1,
        8,
        WHOLE.exact.defaults["suspect"],
    ]
    assert WHOLE.solved.weights(opened) == WHOLE.solved.defaults


def test_a_newer_format_is_named(pack):
    rewrite(pack, lambda manifest: manifest.update(format=2))
    with pytest.raises(unriddle.InputError, match="format 2 and needs a newer unriddle"):
        use(pack)


@pytest.mark.parametrize("name", ["manifest.json", "lexicon.npy", "reader-words.npy", "gap.safetensors"])
@pytest.mark.parametrize("harm", [lambda data: data[:-9], lambda data: data[:-9] + b"123456789", None])
def test_damage_is_named(pack, name, harm):
    if harm:
        (pack / name).write_bytes(harm((pack / name).read_bytes()))
    else:
        (pack / name).unlink()
    with pytest.raises(unriddle.InputError, match=r"is damaged|is not a model pack"):
        use(pack)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("shorter", [0, 1, 1056])
def test_nonsense_with_a_right_checksum_stays_inside_its_table(pack, table, shorter):
    path = pack / f"{table}.npy"
    data = random.Random(0).randbytes(max(path.stat().st_size - shorter, 129))
    path.write_bytes(data)
    rewrite(pack, lambda manifest: manifest["files"][path.name].update(bytes=len(data), xxh3=xxh3_64_hexdigest(data)))
    with suppress(unriddle.InputError):
        use(pack)


def leaves(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from leaves(value)


@given(st.randoms(), st.sampled_from([None, -1, 0, 255, 10**12, -1.5, 3.5, "x", "abc", [], {}]))
def test_a_mangled_manifest_is_refused_or_harmless(small_pack, tmp_path_factory, rng, value):
    pack = shutil.copytree(small_pack, tmp_path_factory.mktemp("mangled") / "pack")

    def mangle(manifest):
        node, key = rng.choice(list(leaves(manifest)))
        node[key] = value

    rewrite(pack, mangle)
    with suppress(unriddle.InputError):
        use(pack)
    shutil.rmtree(pack)
