"""What is known of the people in the room, and the evidence that it gives on a new sound."""

from appliance.core.sound import BLOCK_SECONDS
from appliance.turns.audio_history import AudioHistory
from appliance.turns.background import Background
from appliance.turns.direction import Direction, main_bearing
from appliance.turns.hum import is_hummed
from appliance.turns.levels import UserLevels
from appliance.turns.utterance import Over, Said, Segment, Utterance
from appliance.turns.verdict import SoundEvidence, Verdict
from appliance.turns.voices import Voices

_ECHO_REACH = 100  # blocks: a word that began this long ago may still be in the air
_FAINTER_DB = 7.0


class Talkers:
    """Learns from each turn and each bystander: their levels, directions and voices."""

    def __init__(self) -> None:
        self.users, self.background = UserLevels(), Background()
        self.direction, self.voices = Direction(), Voices()

    def learn_turn(self, utterance: Utterance, said: Said) -> None:
        self.voices = utterance.voices.learn(utterance.sample, said.verdict is Verdict.WORDS)
        if said.verdict is Verdict.WORDS:
            self.users = self.users.learn(said.level_db, said.text)
            words = (segment for segment in utterance.segments if segment.final is Verdict.WORDS)
            self.direction = self.direction.learn([at for each in words for at in each.bearings])

    def learn_bystander(self, segment: Segment) -> None:
        self.background.talk(segment.level_db, main_bearing(segment.bearings))
        self.users = self.users.ignore(segment.hypothesis.text)

    def new_visit(self) -> None:
        self.users, self.direction, self.voices = self.users.new_visit(), Direction(), Voices()

    def evidence(
        self, utterance: Utterance, segment: Segment, history: AudioHistory, ended: bool
    ) -> SoundEvidence:
        return SoundEvidence(
            hypothesis=segment.hypothesis,
            seconds=(min(segment.last_voice, segment.transcribed_to) - segment.onset + 1)
            * BLOCK_SECONDS,
            ended=ended,
            level_db=segment.level_db,
            playing=history.words(segment.onset - _ECHO_REACH, segment.transcribed_to),
            over_reply=utterance.over is not Over.SILENCE and segment is utterance.segments[0],
            hummed=ended and is_hummed(history.sound(segment.onset - 5, segment.last_voice)),
            trust=segment.trust,
            direction=self.direction.odds(segment.bearings),
            covered=self.background.covers(segment.level_db, main_bearing(segment.bearings)),
            follows_words=any(
                other.final is Verdict.WORDS and segment.level_db > other.level_db - _FAINTER_DB
                for other in utterance.segments
                if other is not segment
            ),
            cut_as=segment.cut_as,
        )
