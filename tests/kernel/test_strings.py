import gc
import sys
from concurrent.futures import ThreadPoolExecutor


def test_threads_share_no_kept_strings_and_free_their_own(segmenter):
    """Without a global lock, two threads that replaced one slot would free its string twice."""
    own = segmenter.lcut("北京。")[0]
    assert segmenter.lcut("北京！")[0] is own
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(segmenter.lcut, "北京，").result()
        assert other[0] == own and other[0] is not own
        held = sys.getrefcount(other[0])  # through a list, since a local may or may not be counted
    gc.collect()
    left = sys.getrefcount(other[0])
    assert left == held - 1
