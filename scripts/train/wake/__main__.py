"""Makes probe.npz and verifier.npz in appliance/engines/wake, in about 16 minutes of one core.

Usage: python -m scripts.train.wake CORPUS

It needs torch, which the appliance itself does not, the four Piper voices, and Debian's flite,
espeak-ng and wordnet-base. docs/wake-phrase.md credits the data.
"""

import argparse
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from appliance.engines.stt.moonshine.model import Moonshine
from appliance.engines.wake.moonshine import MoonshineSpotter
from appliance.models import locate
from scripts.material.trials import Corpus
from scripts.train.wake.cases import CaseMaker
from scripts.train.wake.probe import encoded_speech, train_probe
from scripts.train.wake.verifier import trained_verifier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, model = Corpus(parser.parse_args().corpus, 0), Moonshine(locate("moonshine-tiny"))
    train_probe(list(encoded_speech(corpus, model)))
    maker = CaseMaker(corpus, MoonshineSpotter(model))  # with the new probe
    trained_verifier([*maker.calls(), *maker.talk()]).save()


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        main()
