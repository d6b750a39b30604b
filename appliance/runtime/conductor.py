"""The main process's core: reads the evidence, cues the floor and carries out its actions.

It does no I/O but through its ports, so the service and the simulator run the same object.
"""

import math

from appliance.audio.chime import start_sound
from appliance.audio.delay import EchoTracker
from appliance.audio.messages import Frame, Hold, Pause, Policy
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.protocol import Cut, Event
from appliance.floor.machine import AGENT_STATES, Action, Cue, Floor, State
from appliance.floor.reply import Reply
from appliance.floor.utterance import Over, Utterance
from appliance.floor.verdict import Verdict
from appliance.runtime.chores import Chores
from appliance.runtime.conversation import Conversation
from appliance.runtime.dispatch import Dispatch
from appliance.runtime.hearing import Hearing
from appliance.runtime.jobs import LaneName, Result
from appliance.runtime.ports import Ports
from appliance.runtime.responder import Responder
from appliance.runtime.speaker import Speaker
from appliance.runtime.turn_end import TurnEnd
from appliance.settings import Settings
from appliance.sound import BLOCK_SECONDS, RATE, amplitude, blocks


class Conductor:
    def __init__(self, settings: Settings, dialogue: Dialogue, ports: Ports) -> None:
        self._settings, self._ports = settings, ports
        self._dispatch = dispatch = Dispatch(ports.order, self._fault)
        self.floor = Floor(settings.turns.longest_turn_s)
        self.conversation = Conversation(dialogue, ports, self._new_visit)
        self.speaker = Speaker(ports, dispatch, settings.voice.sentence_pause_ms / 1000)
        self.hearing = Hearing(
            settings, ports, dispatch, self._context, lambda: self._responder.listening_for
        )
        self._turn_end = TurnEnd(settings.turns, self.hearing, dispatch)
        self._responder = Responder(self.conversation, self.speaker, dispatch, ports)
        self._echo = EchoTracker()
        self.chores = Chores(self.conversation, dispatch, ports)
        self._policy = Policy()
        self._hold, self._overlap, self._released = Hold.NONE, 0, 0
        self._answered: Utterance | None = None  # the turn that the playing reply answers

    def audio_started(self) -> None:
        self._cue(Cue.AUDIO_LOST)
        self._echo, self._policy = EchoTracker(), Policy()
        self._hold, self._overlap, self._released = Hold.NONE, 0, 0
        self.speaker.play_sound(start_sound())

    def audio_lost(self) -> None:
        self._cue(Cue.AUDIO_LOST)
        self.speaker.silence()

    def worker_lost(self) -> None:
        self._dispatch.cancel(*LaneName)
        self._cue(Cue.FAULT)

    def hear(self, frame: Frame) -> None:
        if (alignment := self._echo.feed(frame.mic, frame.out)) is not None:
            self._ports.command(alignment)
        if frame.hold is not self._hold:
            self._ports.note("hold", hold=frame.hold.name.lower())
        self._hold, self._overlap = frame.hold, frame.overlap
        before = self.speaker.position
        for word in self.speaker.track(frame):
            self.hearing.tape.mark(word)
        if self.speaker.position > before:
            self.floor.progress(self._ports.monotonic())
        if self.floor.state is not State.STARTING:
            self.hearing.hear(frame)

    def receive(self, result: Result) -> None:
        self._dispatch.receive(result)

    def tell(self, event: Event) -> None:
        self.chores.events.append(event)

    def advance(self) -> None:
        """Act on all that has come in."""
        if self.floor.overdue(self._ports.monotonic()):
            self._fault(f"gave up {self.floor.state.value}: no progress")
        self.hearing.advance()
        # One batch of frames can hold several changes, but never a whole round of the states.
        for _ in State:
            if (cue := self._next_cue()) is None:
                break
            self._cue(cue)
        if self._takes_floor() is False:
            self.hearing.let_go()
        self._set_reflex()
        self.speaker.advance()

    def _next_cue(self) -> Cue | None:
        match self.floor.state:
            case State.STARTING:
                return Cue.SETTLED if self.speaker.playing and self.speaker.finished else None
            case State.IDLE:
                return self._while_idle()
            case State.LISTENING:
                return self._while_listening()
            case _:
                return self._while_replying()

    def _while_idle(self) -> Cue | None:
        if self._takes_floor() is not False:
            return Cue.VOICE
        self.chores.do()
        self._responder.read_ahead()
        return Cue.ANNOUNCEMENT if self.conversation.announcements else None

    def _while_listening(self) -> Cue | None:
        utterance = self.hearing.utterance
        if utterance is None or self._takes_floor() is False:
            return Cue.DISMISSED
        self._turn_end.listen(utterance)
        said = utterance.said()
        if said is None or not self._is_turn(said.verdict, utterance.over):
            self._responder.discard()
            self._responder.read_ahead(utterance.text_so_far())
            return None
        step = self._responder.draft(said, utterance.over)
        commits = step is not None and step.irreversible
        over = self._turn_end.is_over(said, self.conversation.expectation, commits)
        return Cue.TURN_OVER if over else None

    def _while_replying(self) -> Cue | None:
        takes_floor, state = self._takes_floor(), self.floor.state
        if self.speaker.finished:
            return Cue.FINISHED
        if takes_floor:
            return Cue.CONTINUATION if self._continues_turn() else Cue.INTERRUPTION
        if state is State.YIELDING:
            return Cue.DISMISSED if takes_floor is False else None
        if self._hold is not Hold.NONE and self._overlap != self._released:
            return Cue.VOICE
        return Cue.AUDIBLE if state is State.THINKING and self.speaker.audible else None

    def _takes_floor(self) -> bool | None:
        """Whether the sound being heard is a turn; None while that is open."""
        utterance, verdict = self.hearing.utterance, self.hearing.verdict
        if utterance is None or verdict is None:
            return False
        return None if verdict is Verdict.UNDECIDED else self._is_turn(verdict, utterance.over)

    def _is_turn(self, verdict: Verdict, over: Over) -> bool:
        if self._guarded and over in (Over.REPLY, Over.REPLY_START):
            return verdict is Verdict.STOP
        match verdict:
            case Verdict.BACKCHANNEL:
                return over in (Over.SILENCE, Over.QUESTION)
            case Verdict.MUMBLE:
                return over is Over.SILENCE and not self.speaker.playing
            case _:
                return verdict in (Verdict.WORDS, Verdict.STOP)

    @property
    def _guarded(self) -> bool:
        reply = self.speaker.reply
        return self.speaker.playing and reply is not None and reply.guarded

    def _context(self) -> Over:
        reply, position = self.speaker.reply, self.speaker.position
        if reply is None or not self.speaker.playing:
            return Over.SILENCE
        if reply.is_ending_a_question(position) and reply.words_heard:
            return Over.QUESTION
        just_begun = position <= self._settings.turns.join_ms * RATE / 1000
        return Over.REPLY_START if just_begun else Over.REPLY

    def _continues_turn(self) -> bool:
        utterance = self.hearing.utterance
        if utterance is None or self._answered is None or not self.conversation.can_retract:
            return False
        return utterance.over is Over.REPLY_START and self.hearing.verdict is Verdict.WORDS

    def _cue(self, cue: Cue) -> None:
        before, reply = self.floor.state, self.speaker.reply if self.speaker.playing else None
        actions = self.floor.handle(cue, self._ports.monotonic())
        if self.floor.state is not before:
            self._ports.note("floor", state=self.floor.state.value, cue=cue.value)
        if before in AGENT_STATES:
            self.chores.quiet_since = self._ports.monotonic()
        for action in actions:
            self._act(action, cue, reply)
        if cue is Cue.SETTLED and actions:
            self.speaker.silence()
            self._ports.note("ready")

    def _act(self, action: Action, cue: Cue, reply: Reply | None) -> None:
        match action:
            case Action.ANSWER:
                self._answer()
            case Action.ANNOUNCE:
                self._responder.announce()
            case Action.RESUME:
                self.hearing.false_alarm()
                self._set_reflex()
                self._released = self._overlap
                self.speaker.resume(self._overlap)
            case Action.SILENCE:
                self._responder.discard()
                if cue in (Cue.INTERRUPTION, Cue.CONTINUATION) and self.hearing.utterance:
                    self.hearing.utterance.claim(self.hearing.tape.now)
            case Action.RECORD:
                self._answered = None
                if reply is not None:
                    self._responder.record(reply, self._why_cut(cue))
            case Action.RETRACT:
                self.conversation.retract()
                if self.hearing.utterance is not None and self._answered is not None:
                    self.hearing.utterance.follow(self._answered)
                self._answered = None
            case Action.FORGET:
                self.hearing.forget()

    def _why_cut(self, cue: Cue) -> Cut | None:
        if cue is not Cue.INTERRUPTION:
            return None if cue is Cue.FINISHED else "fault"
        if self.hearing.verdict is Verdict.STOP:
            return "stop word"
        utterance = self.hearing.utterance
        return "answer" if utterance and utterance.over is Over.QUESTION else "interruption"

    def _answer(self) -> None:
        utterance = self.hearing.utterance
        if utterance is None or (said := utterance.said()) is None:
            return
        silence = (self.hearing.tape.now - said.last_voice) * BLOCK_SECONDS
        facts = {"silence": round(silence, 2), "wait": round(self._turn_end.wait, 2)}
        self._ports.note("turn", said.text, verdict=said.verdict.name.lower(), **facts)
        joinable = not self.hearing.exhausted
        self.hearing.forget()
        self._turn_end.learn(utterance)
        if said.verdict is Verdict.WORDS:
            self.hearing.users = self.hearing.users.learn(said.level_db, said.text)
        if self._responder.answer(said, utterance.over) and self.speaker.playing and joinable:
            self._answered = utterance

    def _set_reflex(self) -> None:
        settings, background = self._settings.interruption, self.hearing.background
        policy = Policy(gate_db=background.gate_db)
        if self.floor.state in AGENT_STATES:
            policy = Policy(
                blocks(settings.min_speech_ms / 1000),
                math.inf if self._guarded else blocks(settings.pause_after_ms / 1000),
                amplitude(-settings.duck_db),
                background.tolerate_db,
                background.gate_db,
            )
        if policy != self._policy:
            self._policy = policy
            self._ports.command(policy)
        utterance = self.hearing.utterance
        undecided = self.floor.state is State.YIELDING and self._hold is Hold.DUCKED
        if undecided and utterance is not None and utterance.latest.reading.stop >= 0.5:
            self._ports.command(Pause(self._overlap))

    def _new_visit(self) -> None:
        self.hearing.users = self.hearing.users.new_visit()
        self._turn_end.new_visit()
        self._responder.new_visit()
        self._ports.note("visit ended")

    def _fault(self, cause: str) -> None:
        self._ports.note("fault", cause=cause)
        self._cue(Cue.FAULT)
