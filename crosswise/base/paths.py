"""Where the bundled model lies: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_HOME = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent
BUNDLED_MODEL, BUNDLED_DICTS = _HOME / "models" / "default", _HOME / "dicts"
