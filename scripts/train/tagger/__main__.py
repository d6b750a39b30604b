"""Trains the tagger that splits a turn into clauses and gives each its act, scope and stance.

It needs `pip install torch`, which the appliance itself does not, Debian's `wordnet-base`, and
about 6 GB of memory.

Usage: python -m scripts.train.tagger CORPUS [--turns N] [--epochs N]
"""

import argparse
import io
import multiprocessing
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from torch import nn

from appliance.engines.encoder.opening import open_encoder
from appliance.language.en.parser import TAGGER_FILE, Tags, tokenise
from appliance.language.parse import Act, Scope, Stance
from appliance.models import ensure
from scripts.train.tagger.examples import Example, written_turns
from scripts.train.tagger.turns import turns

LAYERS, WIDTH, MARKS = 3, 384, 5
EXCLAIMED = 3  # the mark that alone tells "help!" from "help", and so is never hidden
OUTPUTS = (len(Act), len(Scope), len(Stance), 1)
BATCH, MOST_WORDS = 96, 40
UNKNOWN = -1
FIXED = 15  # copies of fixed.txt, since one line among thousands would flip from run to run


class Labelled(NamedTuple):
    """Turns of one length, which need no padding. Each has a row for each word."""

    words: torch.Tensor
    marks: torch.Tensor
    acts: torch.Tensor  # which are allowed
    scopes: torch.Tensor
    stances: torch.Tensor  # which are allowed
    starts: torch.Tensor


class Network(nn.Module):
    def __init__(self, narrow: int = 192, hidden: int = 104) -> None:
        super().__init__()
        self.narrow = nn.Linear(LAYERS * WIDTH, narrow)
        self.whole = nn.Linear(WIDTH, 64)
        self.recurrent = nn.LSTM(
            narrow + 64 + MARKS, hidden, 2, batch_first=True, bidirectional=True, dropout=0.2
        )
        self.out = nn.Linear(2 * hidden + narrow, sum(OUTPUTS))
        self.drop = nn.Dropout(0.2)

    def forward(self, words: torch.Tensor, marks: torch.Tensor) -> Tags:
        own = nn.functional.gelu(self.narrow(words))
        whole = torch.tanh(self.whole(words[..., -WIDTH:].mean(1, keepdim=True)))
        told = self.drop(torch.cat([own, whole.expand(-1, own.shape[1], -1)], -1))
        context, _ = self.recurrent(torch.cat([told, marks], -1))
        scores = self.out(self.drop(torch.cat([context, own], -1)))
        *classes, starts = scores.float().split(OUTPUTS, -1)
        return Tags(*(logits.log_softmax(-1) for logits in classes), starts[..., 0])


def label(turn: list[Example], chance: random.Random) -> tuple | None:
    """The fields of `Labelled` for one turn, with its words not yet encoded."""
    text = " ".join(example.text for example in turn)
    if chance.random() < 0.12:
        text = text.replace("'", "")  # as people type
    tokens = tokenise(text)
    acts, scopes, stances, starts = [], [], [], []
    for example in turn:
        count = len(tokenise(example.text).words)
        acts += [[act in example.acts for act in Act]] * count
        scopes += [list(Scope).index(example.scope) if example.scope else UNKNOWN] * count
        allowed = example.stances
        stances += [[stance in allowed for stance in Stance]] * count
        single = example.whole or (count < 9 and "," not in example.text[:-1])
        starts += [1, *[0 if single else UNKNOWN] * (count - 1)][:count]
    if not 0 < len(tokens.words) == len(acts) <= MOST_WORDS:
        return None
    return misheard(tokens.words, turn, chance), tokens.marks, acts, scopes, stances, starts


def misheard(words: list[str], turn: list[Example], chance: random.Random) -> list[str]:
    """Now and then a recogniser gets a word of a long request wrong."""
    if len(words) < 7 or turn[-1].acts != {Act.WISH} or chance.random() > 0.25:
        return words
    at = chance.randrange(len(words))
    wrong = words[at][:-1] + chance.choice(("", "e", "s", "ed", "er", "y", "n"))
    return [*words[:at], wrong or "a", *words[at + 1 :]]


def encode(words: list[str]) -> np.ndarray:
    return open_encoder().encode_words(words).astype(np.float16)


def labelled(said: Iterable[list[Example]]) -> list[Labelled]:
    chance, by_length = random.Random(0), defaultdict(list)
    for rows in filter(None, (label(turn, chance) for turn in said)):
        by_length[len(rows[0])].append(rows)
    groups = []
    with multiprocessing.Pool() as pool:
        for group in by_length.values():
            words, *labels = zip(*group, strict=True)
            fields = map(np.array, (pool.map(encode, words), *labels))
            groups.append(Labelled(*map(torch.from_numpy, fields)))
    return groups


def batches(data: list[Labelled]) -> list[tuple[Labelled, torch.Tensor]]:
    """Each is a group and some of its rows, in a new order every time."""
    cut = [
        (group, rows) for group in data for rows in torch.randperm(len(group.words)).split(BATCH)
    ]
    return [cut[at] for at in torch.randperm(len(cut)).tolist()]


def as_transcribed(batch: Labelled) -> tuple[torch.Tensor, torch.Tensor]:
    """Marks are lost and invented. Whole layers of a word are hidden, so that none is leant on."""
    count, length, _ = batch.marks.shape
    kept = (torch.rand(count, 1, 1) > 0.45) & (torch.rand(count, length, MARKS) > 0.2)
    marks = (batch.marks * kept + (torch.rand(count, length, MARKS) < 0.02)).clamp(max=1)
    marks[..., EXCLAIMED] = batch.marks[..., EXCLAIMED]
    shown = (torch.rand(count, length, LAYERS, 1) > 0.12) / 0.88
    shown[torch.rand(count) < 0.2, :, :-1] = 0  # words that are new must be judged by meaning
    shown = shown * (torch.rand(count, 1, LAYERS, WIDTH) > 0.2) / 0.8
    return (batch.words.view(count, length, LAYERS, WIDTH) * shown).flatten(2), marks


def partial_loss(scores: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """Where several classes are allowed, it is their sum that should be likely."""
    return -scores.masked_fill(~allowed, -1e4).logsumexp(-1) - 0.02 * scores.mean(-1)


def loss_of(tags: Tags, batch: Labelled) -> torch.Tensor:
    classes = partial_loss(tags.acts, batch.acts) + partial_loss(tags.stances, batch.stances)
    scopes = nn.functional.nll_loss(
        tags.scopes.transpose(1, 2), batch.scopes, ignore_index=UNKNOWN, reduction="none"
    )
    starts = nn.functional.binary_cross_entropy_with_logits(
        tags.starts, batch.starts.clamp(min=0).float(), reduction="none"
    )
    return (classes + 0.5 * scopes + starts * (batch.starts != UNKNOWN)).mean(1).sum() / BATCH


def train(data: list[Labelled], epochs: int) -> Network:
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * len(batches(data))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for epoch in range(epochs):
        losses = []
        for group, rows in batches(data):
            batch = Labelled(*(field[rows] for field in group))
            loss = loss_of(network(*as_transcribed(batch)), batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.detach())
        print(f"epoch {epoch + 1}: loss {torch.stack(losses).mean():.3f}", flush=True)
    return network


def export(network: Network) -> onnx.ModelProto:
    """The weights are stored at half precision, and widened again when they are loaded."""
    file, names = io.BytesIO(), ["words", "marks"]
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 5, LAYERS * WIDTH), torch.zeros(1, 5, MARKS)),
        file,
        input_names=names,
        output_names=list(Tags._fields),
        dynamic_axes={name: {1: "length"} for name in (*names, *Tags._fields)},
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT:
            name, half = weight.name, onnx.numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--turns", type=int, default=66_000, help="how many to join from clauses")
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=TAGGER_FILE)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    ensure(["minilm"])
    said = turns(options.corpus, options.wordnet, options.turns, random.Random(options.seed))
    data = labelled([*said, *list(written_turns("fixed.txt")) * FIXED])
    print(f"{sum(len(group.words) for group in data)} turns", flush=True)
    onnx.save(export(train(data, options.epochs)), options.out)


if __name__ == "__main__":
    main()
