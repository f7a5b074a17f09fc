"""The lock for whatever is done once: lazy imports, opening a model and compiling.

A fork waits for it. Otherwise the child would inherit half-done work, and locks that nobody will release.
"""

import logging  # noqa: F401  (it must register its own lock first, so that a fork takes ours before it)
import os
import threading

STARTING = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=STARTING.acquire, after_in_parent=STARTING.release, after_in_child=STARTING.release
    )
