"""The main process's core: shows the floor its situation, and carries out its actions.

It does no I/O but through its ports, so the service and the simulator run the same object.
"""

from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.echo.room_meter import RoomMeter
from appliance.audio.messages import Frame, NetworkQuality, SetMute
from appliance.core import events
from appliance.core.sound import silence
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.protocol import Erased, Input, Left, Restored
from appliance.language.parse import Act
from appliance.session.conversation import Conversation
from appliance.session.dispatch import Dispatch
from appliance.session.ducker import Ducker
from appliance.session.endpointer import NO_WAIT, Endpointer
from appliance.session.gate import Gate
from appliance.session.idle_tasks import IdleTasks
from appliance.session.jobs import Engine, JobResult
from appliance.session.overlap_events import OverlapEvents
from appliance.session.player import ReplyPlayer
from appliance.session.ports import Ports
from appliance.session.reply import Reply, Source
from appliance.session.responder import Responder
from appliance.session.second_pass import SecondPass
from appliance.session.transcriber import Transcriber
from appliance.session.turn_events import spoken_turn
from appliance.settings import Settings
from appliance.turns.attention import Call
from appliance.turns.floor import AGENT_STATES, Cue, Floor, FloorAction, FloorState, Situation
from appliance.turns.utterance import Over, Said, Utterance
from appliance.turns.verdict import Verdict


class Session:
    """Joins the audio process, the engines, the floor and the dialogue into one conversation."""

    def __init__(self, settings: Settings, dialogue: Dialogue, ports: Ports) -> None:
        self.conversation = Conversation(dialogue, ports, self._new_visit)
        ports = self.conversation.ports  # which keep secret slots out of the events
        self._settings, self._ports = settings, ports
        self._dispatch = dispatch = Dispatch(ports.submit, self._fault)
        self.floor = Floor(settings.turns.longest_turn_s)
        self.player = ReplyPlayer(ports, dispatch, settings.voice)
        self.transcriber = Transcriber(
            settings,
            ports,
            dispatch,
            self._playing,
            lambda: self.responder.listening_for,
            self.conversation,
        )
        self.gate = Gate(settings, self.transcriber, self.player, dispatch, ports)
        self.idle_tasks = IdleTasks(self.conversation, dispatch, ports, settings.wording)
        self._endpointer = Endpointer(settings.turns, self.transcriber)
        self._second_pass = SecondPass(self.transcriber, self.conversation, dispatch)
        self.responder = Responder(self.conversation, self.player, dispatch, ports, settings)
        self._overlaps = OverlapEvents(self.transcriber.history, ports, self.conversation.parse)
        self._echo, self._ducker = EchoTracker(), Ducker(ports)
        self._heard_start_sound = False
        self._answered: Utterance | None = None  # the turn that the playing reply answers

    @property
    def muted(self) -> bool:
        return self.gate.attention.muted

    @property
    def volume_db(self) -> float:
        return self.player.volume_db

    @property
    def has_sound(self) -> bool:
        return self.player.has_sound

    @property
    def wake_phrase(self) -> str:
        listening = self._settings.listening
        return listening.wake_phrase if listening.mode == "wake" else ""

    @property
    def quiet_seconds(self) -> float:
        """Since the last reply or touch."""
        return 0.0 if self.floor.state in AGENT_STATES else self.idle_tasks.quiet_seconds

    @property
    def between_forms(self) -> bool:
        """Nothing is under way that another dialogue could not take over."""
        return self.floor.state in (FloorState.STARTING, FloorState.IDLE) and not self._unfinished

    def audio_started(self, latency_seconds: float = 0.05) -> None:
        """The latency is that of the microphone and the loudspeaker together."""
        self._echo, self._ducker = EchoTracker(), Ducker(self._ports)
        self.player.has_sound = True
        self._overlaps.latency = latency_seconds
        self._ports.command(SetMute(self.muted))
        if self.gate.attention.call is not Call.HELD:
            self.gate.end_call(answered=False)  # whoever tapped may have left hours ago
        self._learn_the_room()

    def audio_lost(self) -> None:
        if self.has_sound:  # or else a visit on the screen goes on
            self._break_off(Cue.AUDIO_LOST)
            self.player.silence()
            self.player.has_sound = False

    def change_caller(self) -> None:
        """A visit begins and ends with its call, and the next caller is owed nothing of it."""
        self._cue(Cue.HANG_UP)
        self.idle_tasks.apology.waive()
        self.conversation.tell(Left(self._ports.calendar()))
        self._overlaps.network = None

    def network_measured(self, quality: NetworkQuality) -> None:
        self._overlaps.network = quality

    def worker_lost(self) -> None:
        self._dispatch.cancel(*Engine)
        self._break_off(Cue.FAULT)

    def worker_ready(self) -> None:
        """It may have a new voice."""
        self.idle_tasks.start_over(self._settings.wording)

    def reconfigure(self, settings: Settings, dialogue: Dialogue | None = None) -> None:
        """Give a new dialogue only `between_forms`."""
        self._settings = self.transcriber.settings = self.responder.settings = settings
        self._endpointer.settings = settings.turns
        self.floor.longest_turn = settings.turns.longest_turn_s
        self.player.configure(settings.voice)
        self.gate.configure(settings)
        if dialogue is not None:
            self.conversation.replace_dialogue(dialogue)
            self.idle_tasks.start_over(settings.wording)

    def press(self, at: float) -> None:
        self.gate.press(at)

    def release(self, at: float) -> None:
        self.gate.release(at)

    def mute(self, muted: bool) -> None:
        if muted == self.muted:
            return
        self.gate.attention.muted = muted
        self._ports.command(SetMute(muted))
        self._ports.emit(events.MuteChanged(muted))
        if muted:
            self._heard_start_sound &= self.floor.state is not FloorState.STARTING
            self._cue(Cue.MUTE)
            self.transcriber.history.erase_before(self.transcriber.history.now)
        elif self.has_sound and not self._heard_start_sound:
            self._learn_the_room()
        self.gate.reset("mute" if muted else "unmute")

    def say(self, text: str) -> None:
        self.responder.notices.append(text)

    def cue(self, cue: Cue, verdict: Verdict | None = None) -> None:
        """From outside the floor's table. The verdict stands in for that on a voice."""
        self._cue(cue, verdict)
        self._set_reflex()

    def hear(self, frame: Frame) -> None:
        if not self.muted:
            self.transcriber.talkers.room.feed(frame.mic, frame.out)
            if (alignment := self._echo.feed(frame.mic, frame.out)) is not None:
                self._ports.command(alignment)
        self._ducker.track(frame)
        before = self.player.position
        for word in self.player.track(frame):
            self.transcriber.history.mark(word)
        if self.player.position > before:
            self.floor.progress(self._ports.monotonic())
        if self.floor.state is not FloorState.STARTING:
            self.gate.hear(frame)
            self._overlaps.track(self.transcriber.utterance, frame.hold, self.player.number)

    def receive(self, result: JobResult) -> None:
        self._dispatch.receive(result)

    def tell(self, event: Input) -> None:
        """What is stored changes at once, or a turn would act on the old and store that again."""
        if isinstance(event, Restored | Erased):
            self.conversation.tell(event)
        else:
            self.idle_tasks.events.append(event)

    def advance(self) -> None:
        """Act on all that has come in."""
        if self.floor.overdue(self._ports.monotonic()):
            self._fault(f"gave up {self.floor.state.value}: no progress")
        if self.floor.state is not FloorState.STARTING:
            self.gate.advance()
        self.transcriber.advance()
        # One batch of frames can hold several changes, but never a whole round of the states.
        for _ in FloorState:
            if (cue := self._next_cue()) is None:
                break
            self._cue(cue)
        if not self._situation().may_take_floor and (dismissed := self.transcriber.let_go()):
            self._overlaps.let_go(dismissed)
        self._set_reflex()
        self.player.advance()

    @property
    def _unfinished(self) -> bool:
        return self.conversation.state.visit.unfinished

    def _playing(self) -> Over:
        return self.player.part_playing(self._settings.turns.join_ms)

    def _situation(self) -> Situation:
        utterance, player = self.transcriber.utterance, self.player
        said = utterance.text_so_far() if utterance and player.guarded else ""
        return Situation(
            verdict=self.transcriber.verdict,
            over=utterance.over if utterance else Over.SILENCE,
            emergency=bool(said) and self.conversation.parse(said).has(Act.EMERGENCY),
            called=self.gate.attention.call is not Call.NONE,
            awaits_words=self.gate.awaits_words,
            playing=self._playing(),
            guarded=player.guarded,
            retractable=self._answered is not None and self.conversation.can_retract,
            audible=player.audible,
            held=self._ducker.yielding,
            finished=player.finished,
        )

    def _next_cue(self) -> Cue | None:
        """A state's own work is done only while nothing leads out of it. It may then end it."""
        if self.floor.state in AGENT_STATES:
            self.gate.stay_awake()
        situation = self._situation()
        if cue := self.floor.next_cue(situation):
            return cue
        if self.floor.state is FloorState.IDLE:
            return self.floor.next_cue(situation._replace(announcement=self._idle()))
        if self.floor.state is FloorState.LISTENING:
            # The hold on a reply that was just cut would be taken for a voice over the next one.
            ended = self._listen(situation) and not situation.held
            over = ended and not self._second_pass.holds_back()
            return self.floor.next_cue(situation._replace(turn_over=over))
        return None

    def _idle(self) -> bool:
        """Returns whether there is something to announce."""
        if self._unfinished:
            self.gate.stay_awake()
        self.gate.doze()
        if self.idle_tasks.apology.is_owed(self._ports.monotonic()):
            return True
        self.idle_tasks.do()
        if self.conversation.is_ringing:
            self.gate.rouse()
        self.responder.read_ahead()
        return self.responder.has_announcement

    def _listen(self, situation: Situation) -> bool:
        """Works ahead on the reply. Returns whether the turn is over."""
        utterance, call = self.transcriber.utterance, self.gate.attention.call
        if utterance is None or not situation.may_take_floor:
            self.responder.discard()
            self.floor.progress(self._ports.monotonic())  # a call's wait has a bound of its own
            return False
        if (said := self._request()) is None:
            self.responder.discard()
            self.responder.read_ahead(utterance.text_so_far())
            return False
        step = self.responder.draft(said, utterance.over)
        if call in (Call.HELD, Call.RELEASED):
            self._endpointer.wait = NO_WAIT
            return not self.gate.is_open
        commits = step is not None and step.irreversible
        parse = self.conversation.parse(said.text)
        expected = self.responder.expectation
        return self._endpointer.is_over(utterance, said, parse, expected, commits)

    def _request(self) -> Said | None:
        utterance = self.transcriber.utterance
        said = utterance.said() if utterance else None
        if not (
            utterance and said and self._situation()._replace(verdict=said.verdict).takes_floor
        ):
            self._second_pass.cancel()
            return None
        return self.gate.request(self._second_pass.revised(utterance, said))

    def _cue(self, cue: Cue, verdict: Verdict | None = None) -> None:
        before, reply = self.floor.state, self.player.reply if self.player.playing else None
        cut = self._situation()._replace(verdict=verdict or self.transcriber.verdict).why_cut(cue)
        actions = self.floor.handle(cue, self._ports.monotonic())
        if self.floor.state is not before:
            self._ports.emit(events.FloorChanged(self.floor.state.value, cue.value))
        notice = reply is not None and reply.source is Source.NOTICE and cue is not Cue.CALL
        self.idle_tasks.time_the_quiet(before in AGENT_STATES or cue is Cue.CALL, notice)
        for action in actions:
            self._act(action, cue, reply, cut)
        if before is FloorState.LISTENING and self.floor.state is not before:
            self.gate.end_call(answered=cue is Cue.TURN_OVER)
            self._second_pass.cancel()
        if cue is Cue.SETTLED and actions:
            self.player.silence()
            self._ports.emit(events.EchoLearned())

    def _act(
        self, action: FloorAction, cue: Cue, reply: Reply | None, cut: events.Cut | None
    ) -> None:
        utterance = self.transcriber.utterance
        match action:
            case FloorAction.ANSWER if cue is Cue.TURN_OVER:
                self._answer()
            case FloorAction.ANNOUNCE:
                self.responder.announce(self.idle_tasks.apology.take(self._ports.monotonic()))
            case FloorAction.RESUME:
                self.transcriber.false_alarm()
                self._set_reflex()
                if self._ducker.paused:
                    self.player.rewind()
                self._ducker.resume()
            case FloorAction.SILENCE:
                self.responder.discard()
                if cue in (Cue.INTERRUPTION, Cue.CONTINUATION) and utterance:
                    utterance.claim(self.transcriber.history.now)
                    self._overlaps.cut(utterance, "cut" if cue is Cue.INTERRUPTION else "joined")
            case FloorAction.RECORD:
                self._answered = None
                if reply is not None:
                    self.responder.record(reply, cut)
            case FloorAction.RETRACT:
                self.responder.retract(reply)
                if utterance is not None and self._answered is not None:
                    utterance.follow(self._answered)
                self._answered = None
            case FloorAction.FORGET:
                self.transcriber.forget()

    def _answer(self) -> None:
        utterance, said = self.transcriber.utterance, self._request()
        if utterance is None or said is None:
            return
        kind, now = self.responder.kind_of(said), self.transcriber.history.now
        self._ports.emit(spoken_turn(said, kind, utterance, self._endpointer.wait, now))
        self.player.text_only = False  # it may be somebody who cannot see the screen
        joinable = not self.transcriber.exhausted and self.gate.attention.call is not Call.RELEASED
        self.transcriber.accept(utterance, said)
        self._endpointer.learn(utterance)
        if self.responder.answer(said, utterance.over) and self.player.playing and joinable:
            self._answered = utterance
        if self.player.playing:
            self.idle_tasks.apology.waive()  # it would ask again for a turn that was answered

    def _set_reflex(self) -> None:
        background, utterance = self.transcriber.talkers.background, self.transcriber.utterance
        if self.floor.state in AGENT_STATES and self.gate.is_open:
            self._ducker.arm(self._settings.interruption, background, self.player.guarded)
        else:
            self._ducker.rest(background)
        if self.floor.state is FloorState.YIELDING and utterance and utterance.sounds_like_stop:
            self._ducker.pause()

    def _learn_the_room(self) -> None:
        self._cue(Cue.AUDIO_LOST)
        self._heard_start_sound = not self.muted
        self.transcriber.talkers.room = RoomMeter()
        self.player.play_sound(silence(0.1) if self.muted else start_sound())

    def _new_visit(self) -> None:
        self.transcriber.new_visit()
        self._endpointer.new_visit()
        self.responder.new_visit()
        self._ports.emit(events.VisitClosed())

    def _fault(self, cause: str) -> None:
        self._ports.emit(events.Fault(cause))
        self._break_off(Cue.FAULT)

    def _break_off(self, cue: Cue) -> None:
        """Whoever was speaking, or being answered, is owed an apology."""
        reply = self.player.reply
        answering = self.floor.state in AGENT_STATES and reply and reply.source is Source.DIALOGUE
        listening = self.floor.state is FloorState.LISTENING and self._situation().may_take_floor
        self._cue(cue)
        if answering or listening:
            self.idle_tasks.apology.owe(self._ports.monotonic())
            self.conversation.freeze_confirmation()  # the words that were lost may have been a no
