"""BERT-like models from transformers, as the starting point of an encoder."""

import json
from typing import Any

import torch
import transformers

from crosswise.base.errors import CrosswiseError
from crosswise.model.model import Weights
from crosswise.model.vocabulary import Vocabulary


def open_pretrained(name: str, kind: Any = transformers.AutoModel, **changes: float) -> tuple[Any, Any]:
    """A model and its tokenizer, from a hub name or a folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(name, **changes).float(), transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise CrosswiseError(f"{name}: cannot load it ({cause}); check --pretrained") from None


def single_characters(tokenizer: Any) -> str:
    return "".join(sorted(token for token in tokenizer.get_vocab() if len(token) == 1))


def encoder_start(bert: Any, tokenizer: Any, vocabulary: Vocabulary) -> tuple[dict[str, Any], Weights]:
    """Settings and weights for `BertEncoder`. A character that BERT lacks in every form starts as unknown."""
    tokens, unknown, forms = tokenizer.get_vocab(), tokenizer.unk_token_id, single_characters(tokenizer)
    tokens = dict(zip(vocabulary.folding.fold(forms), map(tokens.get, forms), strict=True)) | tokens
    named = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    start, end, padding = (unknown if token is None else token for token in named)
    rows = [end, unknown, *(tokens.get(c, unknown) for c in vocabulary.characters), start, end, padding]
    bert.set_input_embeddings(torch.nn.Embedding.from_pretrained(bert.get_input_embeddings().weight[rows]))
    settings = json.loads(bert.config.to_json_string(use_diff=False))
    settings.pop("_name_or_path", None)
    return settings, {f"encoder.bert.{name}": value.numpy() for name, value in bert.state_dict().items()}
