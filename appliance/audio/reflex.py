"""Barge-in's first step, taken in the audio thread however busy the other processes are."""

import math

from appliance.audio.messages import CapturedBlock, Hold, ReflexPolicy, turned_away_db


class Reflex:
    """Ducks playback when a voice begins, and pauses it if the voice goes on."""

    def __init__(self) -> None:
        self.policy = ReflexPolicy()
        self.hold = Hold.NONE
        self.overlap = 0
        self._voiced = 0
        self._held = 0
        self._counted = False

    @property
    def gain(self) -> float:
        return (1.0, self.policy.duck_gain, 0.0)[self.hold]

    def hear(self, heard: CapturedBlock, sounding: bool) -> bool:
        """Take in one block, and say whether it holds a voice."""
        policy = self.policy
        gate_db = policy.gate_db - turned_away_db(heard.bearing, policy.gate_bearing)
        voice = heard.speaking and heard.level_db > gate_db
        self._held += 1
        if not (voice and heard.level_db > policy.tolerate_db):
            self._voiced, self._counted = 0, False
            return voice
        self._voiced += 1
        if self._voiced > policy.duck_after and not self._counted:
            self.overlap += 1
            self._counted = True
            if self.hold is Hold.NONE:
                self.hold, self._held = Hold.DUCKED, 0
        # Playback that is silent anyway does not start under a voice: the user wins a tie.
        due = self._held >= policy.pause_after or (not sounding and policy.pause_after < math.inf)
        if due and self.hold is Hold.DUCKED:
            self.hold = Hold.PAUSED
        return voice

    def set_policy(self, policy: ReflexPolicy) -> None:
        self.policy = policy
        if policy.duck_after == math.inf:
            self.hold, self._counted = Hold.NONE, False

    def pause(self, overlap: int) -> None:
        if overlap == self.overlap and self.hold is Hold.DUCKED:
            self.hold = Hold.PAUSED

    def resume(self, overlap: int) -> None:
        if overlap == self.overlap:
            self.hold = Hold.NONE
