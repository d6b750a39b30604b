"""What is known of the people in the room, and the evidence that it gives on a new sound."""

from dataclasses import replace

from appliance.audio.echo.room_meter import RoomMeter
from appliance.core.sound import BLOCK_SECONDS
from appliance.turns.audio_history import AudioHistory
from appliance.turns.background import Background
from appliance.turns.direction import Direction, main_bearing
from appliance.turns.evidence import SoundEvidence
from appliance.turns.hum import is_hummed
from appliance.turns.levels import Closeness, UserLevels
from appliance.turns.utterance import Over, Said, Segment, Utterance
from appliance.turns.verdict import Verdict
from appliance.turns.voices import Voices

_ECHO_REACH = 100  # blocks: a word that began this long ago may still be in the air
_FAINTER_DB = 7.0
_AFTER_WORDS = 5.0  # log-odds that what follows the user's words, at much their level, is theirs


class Talkers:
    """Learns from each turn and each bystander: their levels, directions and voices."""

    def __init__(self) -> None:
        self.users, self.background = UserLevels(), Background()
        self.direction, self.voices = Direction(), Voices()
        self.room = RoomMeter()

    def learn_turn(self, utterance: Utterance, said: Said) -> None:
        self.voices = utterance.voices.learn(utterance.sample, said.verdict is Verdict.WORDS)
        if said.verdict is Verdict.WORDS:
            self.learn_level(utterance, said.text)
            words = (segment for segment in utterance.segments if segment.final is Verdict.WORDS)
            self.direction = self.direction.learn([at for each in words for at in each.bearings])

    def learn_level(self, utterance: Utterance, text: str = "") -> None:
        sample = utterance.sample
        self.users = self.users.learn(Closeness(sample.level_db, sample.hypothesis.nearness), text)

    def learn_bystander(self, segment: Segment) -> None:
        self.background.talk(segment.level_db, main_bearing(segment.bearings))
        self.users = self.users.ignore(segment.hypothesis.text)

    def new_visit(self) -> None:
        self.users, self.direction, self.voices = self.users.new_visit(), Direction(), Voices()

    def evidence(
        self, utterance: Utterance, segment: Segment, history: AudioHistory, ended: bool
    ) -> SoundEvidence:
        others = [other for other in utterance.segments if other is not segment]
        worded = [other.level_db for other in others if other.final is Verdict.WORDS]
        follows_words = any(segment.level_db > level - _FAINTER_DB for level in worded)
        odds = segment.trust + self.direction.odds(segment.bearings) + _AFTER_WORDS * follows_words
        odds += utterance.voices.familiarity(segment.sample)
        return replace(
            own_evidence(segment, history, ended),
            over_reply=utterance.over is not Over.SILENCE and not worded,
            room=self.room.response,
            users=self.users,
            user_odds=odds,
            covered=self.background.covers(segment.level_db, main_bearing(segment.bearings)),
        )


def own_evidence(segment: Segment, history: AudioHistory, ended: bool) -> SoundEvidence:
    """What a segment shows by itself, whoever else has been heard."""
    last_voice = min(segment.last_voice, segment.transcribed_to)
    return SoundEvidence(
        hypothesis=segment.hypothesis,
        seconds=(last_voice - segment.onset + 1) * BLOCK_SECONDS,
        ended=ended,
        level_db=segment.level_db,
        playing=history.words(segment.onset - _ECHO_REACH, segment.transcribed_to),
        words_under=len(history.words(segment.onset, last_voice).split()),
        hummed=ended and is_hummed(history.sound(segment.onset - 5, last_voice)),
        claimed=segment.claimed,
    )
