import numpy as np

from appliance.audio.numerics import irfft, rfft


def test_the_transforms_are_those_of_numpys_public_functions():
    frames = np.random.default_rng(0).standard_normal((3, 320), np.float32)
    spectra = rfft(frames)
    np.testing.assert_allclose(spectra, np.fft.rfft(frames), atol=1e-4)
    np.testing.assert_allclose(irfft(spectra[1]), frames[1], atol=1e-5)
