"""The mel filter bank that several models' features are made with."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.sound import RATE
from appliance.engines import Floats


def mel_filters(bands: int, fft_size: int) -> Floats:
    """Slaney's triangles of equal area: spaced evenly up to 1 kHz, and by ratio above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(fft_size, 1 / RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners], np.float32)
