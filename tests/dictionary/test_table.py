import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosswise.dictionary.table import Dictionary

COUNTS = st.sampled_from([0, 0, 0, 1, 10, 2**31 - 1])


@given(
    st.dictionaries(st.text("天0a 𠀤", min_size=1, max_size=4), st.tuples(COUNTS, COUNTS)), st.integers(0, 2)
)
def test_a_saved_dictionary_is_read_whole(rows, width):
    columns = {f"list:{at}": np.array([row[at] for row in rows.values()], np.int32) for at in range(width)}
    saved = Dictionary(list(rows), columns).to_bytes()
    windows, old_mac = b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"), saved.replace(b"\n", b"\r")
    for data in (saved, windows, old_mac, saved[:-1], saved + b"\n"):
        read = Dictionary.from_bytes(data)
        assert read.words == list(rows) and read.to_bytes() == saved


@pytest.mark.parametrize(
    "body", ["天\t1\n", "天\t\t\t\n地\t\n", "\t1\t2\n", "天\tx\t\n", "天\t1 2\t\n", "天\t9999999999\t\n"]
)
def test_a_malformed_row_is_refused(body):
    with pytest.raises(ValueError):
        Dictionary.from_bytes(f"word\ta\tb\n{body}".encode())


def test_a_large_dictionary_is_read_whole():
    counts = np.arange(200_000, dtype=np.int32)
    saved = Dictionary([f"天{count}" for count in counts], {"list:a": counts}).to_bytes()
    assert Dictionary.from_bytes(saved).to_bytes() == saved
