"""The page of `crosswise review`, in a real browser."""

import json
import shutil

import pytest

from crosswise import Segmenter
from crosswise.annotators.spots import Spot
from crosswise.formats.pieces import Passage, Source
from crosswise.formats.review.page import review_page

MARKUP = "</script><img src=x onerror=alert(1)><!--$data"
SPOTS = [
    Spot("𠮷命守仁往赣州。", 2, 4, [0, 1, 2, 3, 4, 5, 7, 8], [0, 8], "middle", 0, 0, 12),
    Spot("我们买 车了", 0, 5, [0, 2, 3, 4, 5, 6], [0, 3, 4, 6], "modern", 0, 0),
    Spot(f"软件{MARKUP}", 0, 2, [0, 2, 2 + len(MARKUP)], [0], "modern", 0, 0),
]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on the PATH; install it to test the review page")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def tab(browser):
    """A tab that must meet no error, and fetch nothing but its own file."""
    with browser.new_context(offline=True) as context:
        context.set_default_timeout(120_000)
        tab, problems = context.new_page(), []
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("request", lambda request: request.url.endswith("review.html") or problems.append(request.url))
        yield tab
    assert not problems


@pytest.fixture
def page(tab, toy_model, tmp_path):
    pieces = [Passage(Source("<b>in.txt"), 7, "")]
    (tmp_path / "review.html").write_bytes(review_page(SPOTS, pieces, Segmenter(toy_model), "default"))
    tab.goto((tmp_path / "review.html").as_uri())
    return tab


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page):
    with page.expect_download() as download:
        press(page, "Control+s")
    assert download.value.suggested_filename == "corrections.jsonl"
    return download.value.path().read_text("utf-8")


def saved_words(page):
    records = list(map(json.loads, saved(page).splitlines()))
    assert all(own["text"][t["start"] : t["end"]] == t["word"] for own in records for t in own["tokens"])
    return [" ".join(token["word"] for token in record["tokens"]) for record in records]


def test_keys_correct_accept_skip_and_undo(page):
    assert page.inner_text("#about") == "<b>in.txt, paragraph 7 · middle · in doubt 12 times"
    press(page, "Space Enter ArrowDown")
    assert saved_words(page) == ["守仁"]
    press(page, "ArrowUp 2 Enter")
    assert saved_words(page) == ["守仁", "我们买 车"]
    assert page.inner_text("#tally") == "2 of 3 checked, 2 corrected"
    press(page, "z z Enter")
    assert saved_words(page) == ["守仁", "我们 买 车"]
    press(page, "ArrowUp Delete Home")
    assert saved_words(page) == ["守仁"] and page.inner_text("#number") == "Spot 2 of 3"


def test_a_change_outside_the_spot_widens_it(page):
    page.click('[data-gap="6"]')
    assert saved_words(page) == ["守 仁 往 赣 州"]
    page.click("#undo")
    press(page, "ArrowLeft " * 4 + "Space Enter")  # undo left the cursor at the gap that it restored
    assert saved_words(page) == ["命守 仁"]


def test_work_survives_a_reload(page):
    press(page, "Space Enter Space")
    page.reload()
    assert page.inner_text("#number") == "Spot 2 of 3"
    assert saved_words(page) == ["守仁", "我 们 买 车"]


def test_a_held_key_accepts_one_spot(page):
    for _ in range(3):
        page.keyboard.down("Enter")
    assert page.inner_text("#tally") == "1 of 3 checked, 0 corrected"


def test_text_stays_text(page):
    press(page, "ArrowDown ArrowDown")
    assert page.text_content("#passage") == f"软件{MARKUP}" and not page.query_selector("img, #about b")
    press(page, "Enter")
    assert "crosswise train --init default --corpus corrections.jsonl" in page.inner_text("#end")
    assert json.loads(saved(page))["text"] == f"软件{MARKUP}"


def test_from_a_text_to_a_model_that_has_learnt(tab, cli, train, toy_model, tmp_path):
    cli(
        "review",
        "-m",
        toy_model,
        "--top",
        1,
        "-o",
        "review.html",
        stdin="我们测试星澜了。\n她买星澜吗。\n" * 3,
    )
    tab.goto((tmp_path / "review.html").as_uri())
    text = tab.text_content("#passage")
    press(tab, "Space Enter")
    (tmp_path / "corrections.jsonl").write_text(saved(tab), "utf-8")
    words = f" {saved_words(tab)[0]} "
    model = train(corpus=[str(tmp_path / "corrections.jsonl")], init=toy_model, epochs=None)
    before, after = (f" {' '.join(Segmenter(own).lcut(text))} " for own in (toy_model, model))
    assert words in after and words not in before


def test_a_text_without_doubts_gets_a_message(cli, toy_model, tmp_path):
    assert "nothing to review" in cli("review", "-m", toy_model, "-o", "review.html", stdin="ok\n", status=1)
    assert not list(tmp_path.iterdir())
