import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("python", "tags", "punctuation", "jieba", "recipes"))],
)
def test_python_examples_give_what_they_show(page):
    result = doctest.testfile(str(Path(__file__).parents[1] / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
