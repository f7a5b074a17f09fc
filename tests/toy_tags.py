"""The toy language, with a tag for each slot of a clause."""

import toy

SLOTS = ("SUBJ", "VERB", "OBJ", "END")


def tagged(era, count, seed=0, tags=SLOTS, mark="MARK"):
    """Sentences as lists of (word, tag)."""
    tag_of = {word: tag for slot, tag in zip(toy.WORDS[era], tags) for word in slot.split()}
    return [
        [(word, tag_of.get(word, mark)) for word in line.split()] for line in toy.sentences(era, count, seed)
    ]


def write(path, sentences):
    path.write_text("".join(" ".join(map("/".join, own)) + "\n" for own in sentences), "utf-8")
    return path
