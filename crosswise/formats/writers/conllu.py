"""CoNLL-U: each line is a paragraph of sentences."""

from collections.abc import Iterator
from itertools import pairwise

from crosswise.annotators.universal import universal_tag
from crosswise.formats.words import Run, Words

_STOPS = "。！？!?｡"
_CLOSERS = "”’」』﹂﹄）)］】》〉〕…"
_STRAIGHT_QUOTES = ('"', "＂")
_MARKS = frozenset([*_STOPS, *_STRAIGHT_QUOTES, *".．"])
_UNTAGGED = "_\t_"

_Token = tuple[str, str, bool]  # its form, its other columns, and whether a space follows


def _upos_and_xpos(tag: str) -> str:
    return f"{universal_tag(tag)}\t{'_'.join(tag.split())}"


def _tokens(runs: list[Run], parts_of_speech: Iterator[str], confidences: Iterator[str]) -> Iterator[_Token]:
    tokens = [(token, span.era) for span, tokens in runs for token in tokens]
    for (token, era), (following, _) in pairwise([*tokens, (" ", "")]):
        if form := " ".join(token.split()):
            columns = f"_\t{next(parts_of_speech) or _UNTAGGED}\t_\t_\t_\t_\t{next(confidences)}Era={era}"
            yield form, columns, token[-1].isspace() or following[0].isspace()


def _sentences(tokens: Iterator[_Token]) -> Iterator[list[_Token]]:
    """A sentence ends after a stop and the closing marks that follow it."""
    sentence, stopped, quoting = list[_Token](), False, False
    for token in tokens:
        form = token[0]
        if not stopped and form[0] not in _MARKS:
            sentence.append(token)
            continue
        closing = form[0] in _CLOSERS or (quoting and form in _STRAIGHT_QUOTES)
        quoting ^= form in _STRAIGHT_QUOTES
        stop = not form.strip(_STOPS)
        if stopped and not (stop or closing):
            yield sentence
            sentence, stopped = [], False
        # A full stop may also end an initial or an abbreviation, but hardly after a Han character.
        stopped |= stop or (form in ".．" and bool(sentence) and sentence[-1][0][-1] >= "\u3400")
        sentence.append(token)
    if sentence:
        yield sentence


def _sentence(name: str, tokens: list[_Token]) -> str:
    """The text is made of the forms, so the two agree even where a word holds whitespace."""
    text = "".join(f"{form} " if spaced else form for form, _, spaced in tokens).rstrip()
    rows = (
        f"{number}\t{form}\t{columns}{'' if spaced else '|SpaceAfter=No'}\n"
        for number, (form, columns, spaced) in enumerate(tokens, 1)
    )
    return f"# sent_id = {name}\n# text = {text}\n{''.join(rows)}\n"


def write(words: Words) -> bytes:
    source, first_line = words.piece[:2]
    prefix = "" if source.number is None else f"{source.number}-"
    parts_of_speech = words.labels(_upos_and_xpos, lambda _: "")
    confidences = words.labels(lambda _: "", "Confidence={}|".format)
    return "".join(
        "# newpar\n" * (number == 1) + _sentence(f"{prefix}{line}-{number}", tokens)
        for line, runs in enumerate(words.runs(), first_line)
        for number, tokens in enumerate(_sentences(_tokens(runs, parts_of_speech, confidences)), 1)
    ).encode()
