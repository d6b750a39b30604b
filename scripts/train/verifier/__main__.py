"""Makes appliance/dialogue/answers/verifier.npz, in some minutes on one core.

Usage: python -m scripts.train.verifier CORPUS

It needs torch, which the appliance itself does not. It learns from CLINC150 (Larson et al., EMNLP
2019, CC BY 3.0) and from model-written sentences, less what answer_sets.py sets aside.
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from appliance.dialogue.answers.alignment import WordAlignment
from appliance.dialogue.answers.meanings import Embed, Vectors
from appliance.dialogue.answers.topics import Topics
from appliance.dialogue.answers.verifier import FILE
from appliance.engines.encoder.minilm import MiniLm
from appliance.models import locate
from appliance.settings.agent import AgentSettings, Answer
from scripts.train.verifier.answer_sets import HELD_DOMAINS, HELD_PLACES, Trial, domains, places
from scripts.train.verifier.drills import Patterns, intent_drills, place_drills

NETWORKS, WIDTH, EPOCHS, BATCH = 5, 32, 8, 256
NOISE = 0.2  # without it, a network learns to know the few kiosk answers by their traits
# The weights of a wrong and of a right answer. An intent is broad, and a kiosk's fact is narrow.
INTENT_WEIGHTS, KIOSK_WEIGHTS = (1.0, 1.5), (1.2, 1.0)

Example = tuple[WordAlignment, bool, float]


def examples(
    trials: Iterable[Trial], weights: tuple[float, ...], embed: Embed
) -> Iterator[Example]:
    for trial in trials:
        answers = [Answer(ask=ask, say=say) for ask, say in trial.answers]
        topics = Topics(answers, AgentSettings().match_threshold, embed, embed)
        for question in trial.questions:
            for index, evidence in topics.evidence(question.text).items():
                yield evidence, index == question.answer, weights[index == question.answer]


def gather(corpus: Path, embed: Embed) -> list[Example]:
    random = Random(0)
    intents = {name: found for name, found in domains(corpus).items() if name not in HELD_DOMAINS}
    kept = [answers for name, answers in places().items() if name not in HELD_PLACES]
    kiosks = chain(Patterns(random).drills(), *(place_drills(answers, random) for answers in kept))
    return [
        *examples(kiosks, KIOSK_WEIGHTS, embed),
        *examples(intent_drills(intents, random), INTENT_WEIGHTS, embed),
    ]


class Table:
    """Each example's rows, standardised and padded to one length."""

    def __init__(self, rows: list[Vectors]) -> None:
        every = torch.from_numpy(np.concatenate(rows))
        self.mean, self.spread = every.mean(0), every.std(0).clamp(min=0.1)
        scaled = [(torch.from_numpy(some) - self.mean) / self.spread for some in rows]
        self._rows = nn.utils.rnn.pad_sequence(scaled, batch_first=True)
        counts = torch.tensor([len(some) for some in rows])
        self._present = (torch.arange(self._rows.shape[1]) < counts[:, None])[..., None]

    def batch(self, chosen: Tensor) -> tuple[Tensor, Tensor]:
        noise = NOISE * torch.randn(len(chosen), 1, len(self.mean))
        return self._rows[chosen] + noise, self._present[chosen]


class Network(nn.Module):
    def __init__(self, tables: list[Table]) -> None:
        super().__init__()
        self.tables = tables
        asked, own, whole = (len(table.mean) for table in tables)
        self.asked, self.own = nn.Linear(asked, WIDTH), nn.Linear(own, WIDTH)
        self.hidden, self.verdict = nn.Linear(whole + 4 * WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, 1)

    def forward(self, chosen: Tensor) -> Tensor:
        asked, own, (whole, _) = (table.batch(chosen) for table in self.tables)
        pooled = [whole[:, 0]]
        for layer, (rows, present) in ((self.asked, asked), (self.own, own)):
            read = layer(rows).relu() * present
            pooled += [read.amax(1), read.sum(1) / present.sum(1).clamp(min=1)]
        hidden = self.hidden(nn.functional.dropout(torch.cat(pooled, 1), 0.1))
        return self.verdict(hidden.relu())[:, 0]

    def weights(self) -> dict[str, Tensor]:
        """With the standardising folded in."""
        found = {}
        layers = self.named_children()
        for (name, layer), table in zip(layers, [*self.tables, None], strict=True):
            weight, bias = layer.weight.detach().T.clone(), layer.bias.detach()
            if table:
                weight[: len(table.mean)] /= table.spread[:, None]
                bias = bias - table.mean @ weight[: len(table.mean)]
            found |= {name: weight, f"{name}_bias": bias[None]}
        return found


def fit(network: Network, labels: Tensor, weights: Tensor) -> Network:
    steps = EPOCHS * len(labels) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    loss = nn.functional.binary_cross_entropy_with_logits
    for chosen in torch.randint(len(labels), (steps, BATCH)):
        optimiser.zero_grad()
        loss(network(chosen), labels[chosen], weights[chosen]).backward()
        optimiser.step()
        schedule.step()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    embed = cache(MiniLm(locate("minilm")).embed)
    evidence, labels, weights = zip(*gather(parser.parse_args().corpus, embed), strict=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rows = zip(*((one.asked, one.own, one.whole[None]) for one in evidence), strict=True)
    tables = [Table(list(some)) for some in rows]
    targets = torch.tensor(labels).float(), torch.tensor(weights)
    fitted = [fit(Network(tables), *targets).weights() for _ in range(NETWORKS)]
    np.savez_compressed(FILE, **{name: np.stack([f[name] for f in fitted]) for name in fitted[0]})


if __name__ == "__main__":
    main()
