"""The four eras and their names."""

from crosswise.base.errors import UsageError

ERAS = ("ancient", "middle", "near-ancient", "modern")
CHINESE_NAMES = ("上古", "中古", "近代", "现代")
AUTO = "auto"

_NAMES = {**dict(zip(ERAS + CHINESE_NAMES, ERAS * 2, strict=True)), "現代": "modern"}


def find_era(name: str) -> str | None:
    """The era with this English or Chinese name, if there is one."""
    return _NAMES.get(name.strip().lower().replace("_", "-"))


def parse_era(name: str, *also: str) -> str:
    """The era that `name` means, or one of the keywords in `also`."""
    if str(name).lower() in also:
        return name.lower()
    era = find_era(str(name))
    if era is None:
        choices = ", ".join(also + ERAS + CHINESE_NAMES)
        raise UsageError(f"unknown era {name!r}; choose one of {choices}")
    return era
