import os
import subprocess
import sys

import pytest

# The child has only the forking thread. An alarm ends it if it waits for the other.
SCRIPT = """
import os, signal, sys, threading, time
import crosswise
thread = threading.Thread(target=lambda: (crosswise.lcut("见www.example.com"), crosswise.keywords("见")))
thread.start()
while sys.argv[1] not in sys.modules:
    assert thread.is_alive(), "the module is never imported"
    time.sleep(0.001)
if not (child := os.fork()):
    signal.alarm(60)
    os._exit(crosswise.lcut("我爱 a.b") != ["我", "爱", " ", "a.b"] or crosswise.keywords("。") != [])
thread.join()
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("importing", ["numba", "crosswise.segmenter", "crosswise.annotators.tags"])
def test_a_fork_while_another_thread_starts(segmenter, importing):
    segmenter.lcut("见www.example.com")  # fills the cache, so that the test is quick
    segmenter.keywords("见")
    assert subprocess.run([sys.executable, "-W", "ignore", "-c", SCRIPT, importing]).returncode == 0
