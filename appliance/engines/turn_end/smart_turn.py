"""Smart Turn: whether a turn sounds finished."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.sound import RATE, Samples, silence
from appliance.engines.mel import mel_filters
from appliance.engines.onnx import open_session

# Whisper's features, on which the model was trained.
HEARD = 8 * RATE
WINDOW = 400
HOP = 160
BANDS = 80

# The model was trained to be asked after 200 ms of silence. Made-up silence serves as well for
# the second half, and saves that time; more of it makes hesitations sound finished.
PADDING_SECONDS = 0.1

_FILTERS = mel_filters(BANDS, WINDOW)
_TAPER = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def log_mel(audio: Samples) -> Samples:
    """The last 8 s, with silence in front of a shorter sound, as 80 bands by 800 frames."""
    audio = audio[-HEARD:]
    padding = HEARD - len(audio)
    padded = np.pad(audio, (padding, 0))
    padded = (padded - padded.mean()) / np.sqrt(padded.var() + np.float32(1e-7))
    frames = sliding_window_view(np.pad(padded, WINDOW // 2, "reflect"), WINDOW)[:-1:HOP]
    # Frames of padding are all alike, and most of a short turn is padding: transform only one.
    alike = max(0, (padding - WINDOW // 2) // HOP)
    spectra = np.fft.rfft(frames[alike:] * _TAPER)
    bands = np.log10(np.maximum(_FILTERS @ (spectra.real**2 + spectra.imag**2).T, 1e-10))
    bands = (np.maximum(bands, bands.max() - 8) + 4) / 4
    return np.pad(bands, ((0, 0), (alike, 0)), "edge").astype(np.float32)


class SmartTurn:
    """Judges from the prosody of a turn's last 8 s whether the speaker has finished."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        self.finished(silence(1))  # the first run is several times slower

    def finished(self, audio: Samples) -> float:
        features = log_mel(np.concatenate([audio[-HEARD:], silence(PADDING_SECONDS)]))
        (probability,) = self._session.run(None, {"input_features": features[np.newaxis]})
        return float(probability.item())
