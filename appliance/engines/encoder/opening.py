"""Loads the sentence encoder."""

from appliance.engines.encoder import SentenceEncoder
from appliance.engines.encoder.minilm import MiniLm
from appliance.models import locate


def open_encoder() -> SentenceEncoder:
    return MiniLm(locate("minilm"))
