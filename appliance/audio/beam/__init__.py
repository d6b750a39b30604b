"""Direction of arrival and beamforming, for microphone arrays."""
