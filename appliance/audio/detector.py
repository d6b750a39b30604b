"""The decision that somebody other than the loudspeaker is speaking."""

from appliance.audio.evidence import Evidence


class Detector:
    def __init__(self, threshold: float):
        self.probability = 0.0
        self.speaking = False
        self._threshold = threshold
        self._quiet = 0

    def step(self, evidence: Evidence) -> bool:
        if evidence.features is None:
            self.probability, self.speaking = 0.0, False
            return False
        above = evidence.features[:14] > 0.52
        self._quiet = 0 if above.sum() >= 2 and not evidence.lost else self._quiet + 1
        self.probability = (
            float(evidence.features[56]) if self._quiet < (8 if self.speaking else 1) else 0.0
        )
        self.speaking = self.probability > self._threshold * (0.6 if self.speaking else 1)
        return self.speaking
