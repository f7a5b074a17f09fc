"""`crosswise pretrain`: BERT was trained on modern text, and must first read the other eras."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn import functional
from tqdm import tqdm

from crosswise.base.atomic import whole_folder
from crosswise.base.errors import CrosswiseError
from crosswise.base.paths import BUNDLED_DICTS
from crosswise.corpus.sources import load_corpora, load_works
from crosswise.dictionary.variants import read_folding
from crosswise.network.network import pick_device
from crosswise.text.codes import CODE_POINTS, to_codes
from crosswise.training.checkpoint import Checkpoint
from crosswise.training.output import work_folder
from crosswise.training.pretrained import open_pretrained
from crosswise.training.schedule import rate_factor
from crosswise.training.settings import DEFAULT_BERT

LEARNING_RATE = 2e-4


def pretrain(
    raw: Sequence[str],
    corpus: Sequence[str],
    output: Path,
    *,
    pretrained: str | None,
    steps: int,
    batch_characters: int,
    device: str,
    quiet: bool = False,
) -> None:
    """Go on with BERT's masked-character task on folded text. It resumes where it was stopped."""
    target, pretrained = pick_device(device), pretrained or DEFAULT_BERT
    if output.exists():
        raise CrosswiseError(f"{output}: exists already; choose another -o")
    lines = [line for work in load_works(raw) for line in work.lines]
    lines += dict.fromkeys(line for found in load_corpora(corpus, "train") for line in found.texts)
    if not lines:
        raise CrosswiseError(f"{raw[0]}: there is no text here; check --raw")
    torch.manual_seed(0)
    bert, tokenizer = open_pretrained(pretrained, transformers.AutoModelForMaskedLM)
    text, known = read_folding(BUNDLED_DICTS).fold("".join(lines)), tokenizer.get_vocab()
    counts = Counter(text)
    tokenizer.add_tokens([c for c, count in counts.most_common() if count >= 5 and c not in known])
    bert.resize_token_embeddings(len(tokenizer))
    known, token_of = tokenizer.get_vocab(), np.zeros(CODE_POINTS, np.int64)
    token_of[to_codes("".join(counts))] = [known.get(c, tokenizer.unk_token_id) for c in counts]
    tokens = torch.tensor(token_of[to_codes(text)], device=target)
    length = min(126, bert.config.max_position_embeddings - 4, len(text))
    rows, masked = max(1, batch_characters // length), max(1, round(0.2 * length))

    # Only the masked positions reach the output layer, which is a fifth of the work otherwise.
    chosen = torch.empty(0)

    def keep_masked(_: Any, __: Any, result: Any) -> None:
        states = result.last_hidden_state
        result.last_hidden_state = states.gather(1, chosen[..., None].expand(-1, -1, states.shape[2]))

    bert.base_model.register_forward_hook(keep_masked)
    bert.to(target).train()
    optimizer = torch.optim.AdamW(bert.parameters(), betas=(0.9, 0.98), fused=True)
    checkpoint = Checkpoint(
        work_folder(output), (pretrained, steps, batch_characters, text), [bert, optimizer]
    )
    done = checkpoint.restore().get("step", 0)
    for step in (bar := tqdm(range(done, steps), initial=done, total=steps, disable=quiet or None)):
        torch.manual_seed(step)
        starts = torch.randint(len(tokens) - length + 1, (rows, 1), device=target)
        ids = functional.pad(
            tokens[starts + torch.arange(length, device=target)], (1, 0), value=tokenizer.cls_token_id
        )
        ids = functional.pad(ids, (0, 1), value=tokenizer.sep_token_id)
        # Half the rows mask neighbours together, so that a word's parts cannot give it away.
        order = torch.rand(rows, length, device=target)
        order[::2, 1::2] = order[::2, : length // 2 * 2 : 2]
        chosen = order.topk(masked).indices + 1
        answers, luck = ids.gather(1, chosen), torch.rand(chosen.shape, device=target)
        shown = torch.where(luck < 0.9, answers.roll(1, 0), answers).masked_fill(
            luck < 0.8, tokenizer.mask_token_id
        )
        with torch.autocast("cuda", torch.bfloat16, enabled=target.type == "cuda"):
            logits = bert(input_ids=ids.scatter(1, chosen, shown)).logits
            loss = functional.cross_entropy(logits.flatten(0, 1), answers.flatten())
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(bert.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate_factor((step + 0.5) / steps)
        optimizer.step()
        if step % 200 == 0 and not quiet:
            bar.write(f"step {step}/{steps}: loss {loss.item():.3f}", file=sys.stderr)
        if checkpoint.due:
            checkpoint.save({"step": step + 1})
    with whole_folder(output) as partial:
        bert.save_pretrained(partial)
        tokenizer.save_pretrained(partial)
    checkpoint.discard()
