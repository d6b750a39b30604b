"""The settings file: one TOML file in which every key is optional."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from appliance.settings.actions import Action
from appliance.settings.agent import AgentSettings, Answer, Emergency, Handover
from appliance.settings.audio import AudioSettings
from appliance.settings.board import BoardSettings
from appliance.settings.errands import check_diaries, with_inherited_slots
from appliance.settings.forms import Form
from appliance.settings.hours import HoursSettings
from appliance.settings.interruption import InterruptionSettings
from appliance.settings.journal import JournalSettings
from appliance.settings.listening import ListeningSettings
from appliance.settings.llm import LlmSettings
from appliance.settings.menu import MenuSettings
from appliance.settings.metrics import MetricsSettings
from appliance.settings.recognition import RecognitionSettings
from appliance.settings.references import (
    check_forms,
    check_menu,
    require_action,
    require_unconfirmed,
)
from appliance.settings.screen import ScreenSettings
from appliance.settings.section import Section
from appliance.settings.skills import SKILLS, Skill, SkillSettings
from appliance.settings.template import fault
from appliance.settings.turns import TurnSettings
from appliance.settings.voice import VoiceSettings
from appliance.settings.wake_rule import objection
from appliance.settings.wording import Wording


class Settings(Section):
    agent: AgentSettings = AgentSettings()
    answers: tuple[Answer, ...] = Field(default=(), alias="answer")
    forms: tuple[Form, ...] = Field(default=(), alias="form")
    hours: HoursSettings | None = None
    menu: MenuSettings | None = None
    actions: dict[str, Action] = Field(default={}, alias="action")
    skills: SkillSettings = SkillSettings()
    handover: Handover | None = None
    emergency: Emergency = Emergency()
    wording: Wording = Wording()
    audio: AudioSettings = AudioSettings()
    board: BoardSettings = BoardSettings()
    listening: ListeningSettings = ListeningSettings()
    interruption: InterruptionSettings = InterruptionSettings()
    turns: TurnSettings = TurnSettings()
    recognition: RecognitionSettings = RecognitionSettings()
    llm: LlmSettings = LlmSettings()
    voice: VoiceSettings = VoiceSettings()
    journal: JournalSettings = JournalSettings()
    metrics: MetricsSettings = MetricsSettings()
    screen: ScreenSettings = ScreenSettings()

    @property
    def every_form(self) -> tuple[Form, ...]:
        """With that of the menu's orders."""
        return (*self.forms, self.menu.form) if self.menu else self.forms

    @property
    def matches_meaning(self) -> bool:
        filed = self.agent.answers_file or self.agent.documents
        return bool(self.answers or self.every_form or filed)

    @property
    def chats(self) -> bool:
        if self.agent.chat is None:
            return not self.matches_meaning and not self.agent.unmatched
        return self.agent.chat

    @property
    def skills_on(self) -> frozenset[Skill]:
        """An agent with any words of its own may be a kiosk's, and gets only those that it sets."""
        wordless = {"chat", "visit_ends_after_s", "trust_clock"}
        own = self.agent.model_dump(exclude_defaults=True).keys() - wordless
        blank = self.chats and self.llm.guard and not (own or self.matches_meaning or self.handover)
        chosen = {skill: getattr(self.skills, skill) for skill in SKILLS}
        return frozenset(skill for skill, on in chosen.items() if on or (on is None and blank))

    @property
    def has_own_words(self) -> bool:
        """Whether greetings, thanks and goodbyes get fixed replies, and not the model's."""
        return self.matches_meaning or any(getattr(self.skills, skill) for skill in SKILLS)

    @property
    def keeps_things(self) -> bool:
        """Whether a turn can leave anything that has to be stored."""
        return bool(self.every_form or self.skills_on - {"clock", "sums", "units"})

    def binding(self, form: Form) -> bool:
        """Whether the form is read back, and needs a yes."""
        is_order = self.menu is not None and form.name == self.menu.name
        return is_order or not form.action or self.actions[form.action].binding

    @field_validator("forms")
    @classmethod
    def _errands_get_their_slots(cls, forms: tuple[Form, ...]) -> tuple[Form, ...]:
        return with_inherited_slots(forms)

    @model_validator(mode="after")
    def _phrase_can_be_heard(self) -> Self:
        if cause := objection(self.listening.wake_phrase, self.recognition.engine):
            raise fault(cause, "listening", "wake_phrase")
        return self

    @model_validator(mode="after")
    def _ports_differ(self) -> Self:
        if self.metrics.port and self.metrics.port == self.screen.port:
            raise fault("the screen has this port: choose another", "metrics", "port")
        return self

    @model_validator(mode="after")
    def _actions_are_safe_where_used(self) -> Self:
        check_forms(self.forms, self.actions, can_hand_over=self.handover is not None)
        check_diaries(self.forms, self.actions, has_hours=self.hours is not None)
        if self.menu:
            check_menu(self.menu, self.forms, self.actions)
        for index, answer in enumerate(self.answers):
            if answer.action:
                require_unconfirmed(self.actions, answer.action, "answer", index, "action")
                if self.actions[answer.action].timer == "start":
                    raise fault("only a form can start a timer", "answer", index, "action")
        if self.agent.unmatched:
            require_unconfirmed(self.actions, self.agent.unmatched, "agent", "unmatched")
        if self.handover and self.handover.action:
            given = ["reason", "text", "form", "values"]
            require_action(self.actions, self.handover.action, given, "handover", "action")
        if name := self.emergency.action:
            action = require_action(self.actions, name, ["text"], "emergency", "action")
            if action.timer:
                raise fault("a timer cannot raise an alarm", "emergency", "action")
        return self
