import msgspec
import numpy as np

from crosswise.model.config import EraPrices, SearchRules
from crosswise.model.folder import ModelFolder
from crosswise.tables.derive import derive_tables
from crosswise.tables.entries import build_entries
from crosswise.tables.eras import era_tables
from crosswise.tables.layout import TRUSTED
from crosswise.tables.trie import VALUE
from crosswise.text.kinds import COMMA


def test_tables_have_the_documented_layout(toy_model):
    model = ModelFolder(toy_model).load()
    tables, size = derive_tables(model, network=True), model.vocabulary.size
    cells, width = sum(len(standard.eras) for standard in model.config.standards), 32
    expected = {
        "characters": (np.int16, (1 + size * 5, width)),
        "pairs": (np.int8, (len(model.weights["encoder.pair_keys"]) + 1, 2, width)),
        "single_rows": (np.uint32, (cells, size)),
        "word_rows": (np.uint32, (tables["standing"].shape[1], cells)),
        "outputs": (np.int16, (cells, 2, 4, width)),
        "offsets": (np.int16, (cells, 2, width)),
    }
    assert {name: (tables[name].dtype, tables[name].shape) for name in expected} == expected
    assert tables["word_rows"].max() < len(tables["facts"])
    assert tables["nodes"][:, VALUE].max() < len(tables["word_rows"])


def test_the_model_decides_which_words_are_trusted(toy_model):
    model = ModelFolder(toy_model).load()
    assert build_entries(model).standing.max() >= TRUSTED
    model.config = msgspec.structs.replace(model.config, search=SearchRules(as_word=10**6))
    assert build_entries(model).standing.max() < TRUSTED


def test_a_lone_line_pays_to_be_historical_and_an_unknown_era_is_barred(toy_model):
    def tables(**prices):
        config = ModelFolder(toy_model).config
        return era_tables(
            msgspec.structs.replace(config, eras=config.eras[1:], era_prices=EraPrices(**prices)), None
        )

    new, old = tables(), tables(lone_line=0, leave_modern=0)
    assert (new.starts > old.starts).tolist() == [False, True, True, False]
    assert np.argwhere(new.changes[COMMA] > old.changes[COMMA]).tolist() == [[3, 1], [3, 2]]
    assert np.isinf(new.starts[0]) and np.isinf(new.changes[:, :, 0]).all()
