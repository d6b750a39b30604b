"""Fits the network that says what a sound was, and reports how it does."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from appliance.engines.overlap.classifiers import Perceptron
from appliance.language.parse import Parse
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.evidence import SoundEvidence, model_inputs
from appliance.turns.verdict import KINDS, SPOKEN, TAKES_FLOOR, Verdict, decide
from scripts.train.overlap.descent import descend, exported, layers
from scripts.train.overlap.situations import Example

Parser = Callable[[str], Parse]

# Few noises and echoes get past the voice detector in training, and many more do in a day's use.
# Stop words and backchannels are likewise commoner than other lone words.
_WEIGHTS = {Verdict.NOISE: 2.5, Verdict.ECHO: 2.5, Verdict.STOP: 2.0, Verdict.BACKCHANNEL: 1.4}
_STOP_IN_SILENCE = 0.3  # people seldom tell a silent appliance to stop
_SENTENCE = 3.0  # to pass over a garbled sentence is worse than to stop for a garbled reaction


def fit_verdict(examples: Sequence[Example], parse: Parser) -> Perceptron:
    inputs = torch.from_numpy(np.array([_inputs(example.evidence, parse) for example in examples]))
    kinds = torch.tensor([KINDS.index(example.verdict) for example in examples])
    far = torch.tensor([float(example.look.take.far) for example in examples])
    spoken = torch.tensor([example.verdict in SPOKEN for example in examples])
    weights = torch.tensor([_weight(example) for example in examples])
    network = layers(inputs.shape[1], 64, 32, len(KINDS) + 1)

    def loss(batch: torch.Tensor) -> torch.Tensor:
        outputs = network(inputs[batch])
        what = cross_entropy(outputs[:, :-1], kinds[batch], reduction="none")
        whose = binary_cross_entropy_with_logits(outputs[:, -1], far[batch], reduction="none")
        return (weights[batch] * what + spoken[batch] * whose).mean()

    descend(network, loss, len(examples), epochs=6)
    return exported(network)


def _inputs(evidence: SoundEvidence, parse: Parser) -> np.ndarray:
    return model_inputs(evidence, parse(evidence.hypothesis.text))


def _weight(example: Example) -> float:
    if example.verdict is Verdict.STOP and not example.evidence.over_reply:
        return _STOP_IN_SILENCE
    if (
        example.verdict is Verdict.WORDS
        and example.look.kind == "sentence"
        and example.evidence.ended
    ):
        return _SENTENCE
    return _WEIGHTS.get(example.verdict, 1.0)


def judged(example: Example, network: Perceptron, parse: Parser) -> Verdict:
    outputs = network(_inputs(example.evidence, parse))
    return decide(outputs, example.evidence, InterruptionSettings()).verdict


def report(verdicts: Sequence[tuple[Example, Verdict]]) -> None:
    """A take counts as a turn if any look at it does."""
    takes, rows = defaultdict(list), defaultdict(list)
    for example, verdict in verdicts:
        take = example.look.take
        takes[id(take.sound), example.look.kind, take.far, take.over_reply].append(verdict)
    for (_, kind, far, over_reply), seen in takes.items():
        turns = TAKES_FLOOR if over_reply else SPOKEN
        case = "over a reply" if over_reply else "in silence", "bystander" if far else kind
        rows[case].append(any(verdict in turns for verdict in seen))
    for (when, kind), turns in sorted(rows.items()):
        print(f"{when:13} {kind:12} taken for a turn: {np.mean(turns):6.1%} of {len(turns)}")
