import numpy as np
import pytest

from crosswise.base.bmes import IMPOSSIBLE, LEGAL, B, S
from crosswise.pipeline.decoding import Scored, decode

_LOG_ODDS = {"|": 9, "/": 0.8, "~": -0.8}


@pytest.fixture
def scripted(toy_model):
    """A reading with the doubts that a test writes: | is a sure cut, / a doubtful one, ~ a doubtful join."""
    from crosswise import Segmenter

    segmenter = Segmenter(toy_model, "modern")

    def reading(script):
        text, odds = "", [0]
        for character in script:
            if character in _LOG_ODDS:
                odds[-1] = _LOG_ODDS[character]
            else:
                text += character
                odds.append(-9)
        scores = np.zeros((len(text), 4), np.float32)
        scores[:, [B, S]] = np.array(odds[:-1])[:, None]
        real = segmenter.read(text)[0]
        transitions = (~LEGAL * IMPOSSIBLE).astype(np.float32)
        fields = {name: getattr(real, name) for name in Scored._fields}
        return decode(Scored(**fields | {"scores": scores, "transitions": transitions}))

    reading.model = segmenter.model
    return reading
