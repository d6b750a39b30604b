"""Trains the tagger that splits a turn into clauses and gives each its act and scope.

It needs `pip install torch`, which the appliance itself does not, and about 3 GB of memory.

Usage: python -m scripts.train.tagger CORPUS [--turns N] [--epochs N]
"""

import argparse
import io
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from torch import nn

from appliance.engines.encoder.minilm import MiniLm
from appliance.language.en.parser import TAGGER_FILE, Tags, tokenise
from appliance.language.parse import Act, Scope
from appliance.models import ensure, locate
from scripts.train.tagger.examples import Example, agreeing_words
from scripts.train.tagger.turns import turns

LAYERS, WIDTH, MARKS = 3, 384, 4
BATCH, MOST_WORDS = 96, 40
UNKNOWN = -1


class Labelled(NamedTuple):
    """A row for each word."""

    words: torch.Tensor
    marks: torch.Tensor
    acts: torch.Tensor  # which are allowed
    scopes: torch.Tensor
    starts: torch.Tensor


class Network(nn.Module):
    def __init__(self, narrow: int = 192, hidden: int = 104) -> None:
        super().__init__()
        self.narrow = nn.Linear(LAYERS * WIDTH, narrow)
        self.whole = nn.Linear(WIDTH, 64)
        self.recurrent = nn.LSTM(
            narrow + 64 + MARKS, hidden, 2, batch_first=True, bidirectional=True, dropout=0.2
        )
        self.out = nn.Linear(2 * hidden + narrow, len(Act) + len(Scope) + 1)
        self.drop = nn.Dropout(0.2)

    def forward(self, words: torch.Tensor, marks: torch.Tensor) -> Tags:
        own = nn.functional.gelu(self.narrow(words))
        whole = torch.tanh(self.whole(words[..., -WIDTH:].mean(1, keepdim=True)))
        told = self.drop(torch.cat([own, whole.expand(-1, own.shape[1], -1)], -1))
        context, _ = self.recurrent(torch.cat([told, marks], -1))
        scores = self.out(self.drop(torch.cat([context, own], -1)))
        acts, scopes = scores[..., : len(Act)], scores[..., len(Act) : -1]
        return Tags(acts.log_softmax(-1), scopes.log_softmax(-1), scores[..., -1])


def label(turn: list[Example], encoder: MiniLm, chance: random.Random) -> Labelled | None:
    text = " ".join(example.text for example in turn)
    if chance.random() < 0.12:
        text = text.replace("'", "")  # as people type
    tokens = tokenise(text)
    acts, scopes, starts = [], [], []
    for example in turn:
        count = len(tokenise(example.text).words)
        acts += [[act in example.acts for act in Act]] * count
        scopes += [list(Scope).index(example.scope) if example.scope else UNKNOWN] * count
        single = example.whole or (count < 9 and "," not in example.text[:-1])
        starts += [1, *[0 if single else UNKNOWN] * (count - 1)][:count]
    if not 0 < len(tokens.words) == len(acts) <= MOST_WORDS:
        return None
    words = torch.from_numpy(encoder.encode_words(misheard(tokens.words, turn, chance))).half()
    return Labelled(words, *map(torch.tensor, (tokens.marks, acts, scopes, starts)))


def misheard(words: list[str], turn: list[Example], chance: random.Random) -> list[str]:
    """Now and then a recogniser gets a word of a long request wrong."""
    if len(words) < 7 or turn[-1].acts != {Act.WISH} or chance.random() > 0.25:
        return words
    at = chance.randrange(len(words))
    wrong = words[at][:-1] + chance.choice(("", "e", "s", "ed", "er", "y", "n"))
    return [*words[:at], wrong or "a", *words[at + 1 :]]


def batches(by_length: dict[int, list[Labelled]], chance: random.Random) -> list[list[Labelled]]:
    """Turns of one length need no padding."""
    for group in by_length.values():
        chance.shuffle(group)
    cut = [g[at : at + BATCH] for g in by_length.values() for at in range(0, len(g), BATCH)]
    return chance.sample(cut, len(cut))


def as_transcribed(batch: Labelled) -> tuple[torch.Tensor, torch.Tensor]:
    """Marks are lost and invented. Whole layers of a word are hidden, so that none is leant on."""
    count, length, _ = batch.marks.shape
    kept = (torch.rand(count, 1, 1) > 0.45) & (torch.rand(count, length, MARKS) > 0.2)
    marks = (batch.marks * kept + (torch.rand(count, length, MARKS) < 0.02)).clamp(max=1)
    shown = (torch.rand(count, length, LAYERS, 1) > 0.12) / 0.88
    shown[torch.rand(count) < 0.2, :, :-1] = 0  # words that are new must be judged by meaning
    shown = shown * (torch.rand(count, 1, LAYERS, WIDTH) > 0.2) / 0.8
    return (batch.words.view(count, length, LAYERS, WIDTH) * shown).flatten(2), marks


def loss_of(tags: Tags, batch: Labelled) -> torch.Tensor:
    """Where several acts are allowed, it is their sum that should be likely."""
    acts = -tags.acts.masked_fill(~batch.acts, -1e4).logsumexp(-1) - 0.02 * tags.acts.mean(-1)
    scopes = nn.functional.nll_loss(
        tags.scopes.transpose(1, 2), batch.scopes, ignore_index=UNKNOWN, reduction="none"
    )
    starts = nn.functional.binary_cross_entropy_with_logits(
        tags.starts, batch.starts.clamp(min=0).float(), reduction="none"
    )
    return (acts + 0.5 * scopes + starts * (batch.starts != UNKNOWN)).mean(1).sum() / BATCH


def train(by_length: dict[int, list[Labelled]], epochs: int, chance: random.Random) -> Network:
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * len(batches(by_length, chance))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for epoch in range(epochs):
        losses = []
        for rows in batches(by_length, chance):
            batch = Labelled(*map(torch.stack, zip(*rows, strict=True)))
            loss = loss_of(network(*as_transcribed(batch)), batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
    return network.eval()


def export(network: Network) -> onnx.ModelProto:
    """The weights are stored at half precision, and widened again when they are loaded."""
    file, names = io.BytesIO(), ["words", "marks"]
    torch.onnx.export(
        network,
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
    onnx.helper.set_model_props(model, {"agreeing_words": " ".join(sorted(agreeing_words()))})
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--turns", type=int, default=70_000, help="how many to join from clauses")
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    chance = random.Random(0)
    torch.manual_seed(0)
    ensure(["minilm"])
    encoder, by_length = MiniLm(locate("minilm")), defaultdict(list)
    for turn in turns(options.corpus, options.turns, chance):
        if labelled := label(turn, encoder, chance):
            by_length[len(labelled.words)].append(labelled)
    print(f"{sum(map(len, by_length.values()))} turns", flush=True)
    onnx.save(export(train(by_length, options.epochs, chance)), TAGGER_FILE)


if __name__ == "__main__":
    main()
