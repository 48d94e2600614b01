import json

import pytest

from unriddle.decipher.catalogue import replay
from unriddle.lm.pack import open_pack


@pytest.fixture(scope="session")
def letters():
    return lambda text: "".join(filter(str.isalpha, text.lower()))


@pytest.fixture(scope="session")
def replayed():
    """What a result's steps make of a text, once they have been through JSON."""

    def run(result, text):
        layer = replay(json.loads(json.dumps(result.record()))["steps"], text, open_pack(None))
        return layer.before + layer.text + layer.after

    return run


@pytest.fixture(scope="session")
def names():
    return lambda result: [step["cipher"] for step in result.steps]


@pytest.fixture(scope="session")
def sentence():
    return "The ferry had been late every morning for a week, and nobody knew why."
