"""CoNLL-U: a sentence for each line that is not empty."""

from itertools import pairwise

from crosswise.formats.words import Run, Words


def _sentence(name: str, runs: list[Run]) -> str:
    """The text is made of the forms, so the two agree even where a word holds whitespace."""
    tokens = [(token, span.era) for span, tokens in runs for token in tokens]
    rows, text = list[str](), list[str]()
    for (token, era), (following, _) in pairwise([*tokens, (" ", "")]):
        if form := " ".join(token.split()):
            spaced = token[-1].isspace() or following[0].isspace()
            misc = "" if spaced else "|SpaceAfter=No"
            text.append(f"{form} " if spaced else form)
            rows.append(f"{len(text)}\t{form}\t_\t_\t_\t_\t_\t_\t_\tEra={era}{misc}\n")
    return f"# sent_id = {name}\n# text = {''.join(text)[:-1]}\n{''.join(rows)}\n" if rows else ""


def write(words: Words) -> bytes:
    source, first_line, _ = words.passage
    prefix = "" if source.number is None else f"{source.number}-"
    lines = enumerate(words.runs(), first_line)
    return "".join(_sentence(f"{prefix}{number}", runs) for number, runs in lines).encode()
