"""Routes a turn: to a hand-over, the open form, an answer, small talk, or the last resort."""

from appliance.dialogue import answering, confirming, form_turns, timers
from appliance.dialogue.advancing import offer_to_go_back, resume
from appliance.dialogue.escalation import PATIENCE, hand_over, reason_in
from appliance.dialogue.history import with_turn
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Chat, Turn
from appliance.dialogue.secrets import SECRET, for_the_record, may_hold_secret
from appliance.dialogue.state import Question, Waiting
from appliance.dialogue.visits import MOST_LINES, end_visit
from appliance.engines.protocols import Message
from appliance.language.en import intents
from appliance.language.en.slots.mentions import CORRECTING, Context
from appliance.language.en.slots.understanding import understand
from appliance.language.en.text import content_words, normalise, search
from appliance.settings import Settings
from appliance.settings.template import fill

MOST_MUMBLES = 2


def on_turn(move: Move, turn: Turn) -> None:
    text = normalise(turn.text)
    wordless = not text.strip(" .,?!") or _may_be_five(move, turn)
    if move.visit.lapsed and not (turn.hush or wordless) and _sounds_new(move, turn.text, text):
        end_visit(move)
    own_effects = len(move.effects)
    move.account(form=move.draft.form if move.visit.drafts else "", remark=intents.remark(text))
    if turn.hush:
        _hush(move, text)
    elif wordless:
        _mumble(move, turn)
    else:
        _take(move, turn, text)
    move.effects.insert(own_effects, move.routed)


def _take(move: Move, turn: Turn, text: str) -> None:
    if intents.asks_repeat(text) and move.visit.last_said:
        move.account(route="repeat")
        return move.say(move.visit.last_said)
    move.secret_spoken = may_hold_secret(move, turn.text)
    _transcribe(move, turn.text)
    move.note(patient=False)
    _route(move, turn, text)
    move.note(lapsed=False)
    if move.visit.interruptions >= PATIENCE and not move.visit.waiting:
        hand_over(move, "keeps interrupting", turn.text)
    return None


def _hush(move: Move, text: str) -> None:
    visit = move.visit
    move.account(route="hush")
    if visit.drafts:
        confirming.freeze(move)
    elif visit.committed_form and (visit.waiting or search(r"\b(?:wait|no|hold|hang)\b", text)):
        return confirming.take_back(move, text)
    if visit.drafts or visit.owed:
        move.note(patient=True)
    return None


def _may_be_five(move: Move, turn: Turn) -> bool:
    """A recogniser's "bye" for "five" must not end the visit. If it was meant, silence will."""
    question = move.visit.question
    if turn.confidence >= 1 or not (question and question.slot and search(r"^bye\W*$", turn.text)):
        return False
    return move.form.slot(question.slot).type in ("number", "time", "digits")


def _mumble(move: Move, turn: Turn) -> None:
    """Ask again, but do not hold a conversation with a noise."""
    move.account(route="mumble")
    question = move.visit.question
    if not question or move.visit.misses >= MOST_MUMBLES or move.visit.lapsed:
        return
    move.note(misses=move.visit.misses + 1)
    move.say("" if turn.over_reply else move.wording.pardon)
    confirmation = move.draft.read_back if question.kind == "confirm" else None
    if confirmation and confirmation.heard and not confirmation.frozen:
        move.ask(Question("confirm", move.wording.is_that_right))
    elif move.visit.drafts:
        resume(move)
    else:
        move.ask(question)


def _sounds_new(move: Move, said: str, text: str) -> bool:
    """After a long silence, whoever greets or asks for the form afresh must not inherit it."""
    if not move.visit.drafts or move.visit.patient:
        return False
    if search(r"^(?:hello|hi|hey|good (?:morning|afternoon|evening)|excuse me)\b", text):
        return True
    rest = content_words(text)
    request = search(r"\b(?:an?|some) ", text) or answering.foreign_words(rest, move.form) != rest
    return (
        bool(request)
        and not search(CORRECTING, text)
        and move.form in answering.find(move, said)[0]
    )


def _transcribe(move: Move, said: str) -> None:
    move.note(history=with_turn(move.visit.history, SECRET if move.secret_spoken else said))
    if move.visit.drafts:
        lines = (*move.draft.visitor_said, for_the_record(move, said))
        move.amend(visitor_said=lines[-MOST_LINES:])


def _route(move: Move, turn: Turn, text: str) -> None:
    topics = move.knowledge.topics
    operators_own = topics is not None and topics.is_verbatim(turn.text)
    reason = None if operators_own else reason_in(move, text)
    if reason and hand_over(move, reason, turn.text):
        return None
    if move.visit.committed_form and not move.visit.drafts and _objects(move, turn.text, text):
        return confirming.take_back(move, turn.text)
    if move.visit.waiting and move.visit.waiting.purpose == "commit":
        return move.say(move.wording.one_moment)
    if not (intents.is_only_assent(text) or intents.is_thanks(text)):
        move.note(committed_form="")
        waiting = move.visit.waiting
        # A fact that they no longer wait for is stale. Whether something was done never is.
        if waiting and waiting.purpose == "say" and not waiting.request.irreversible:
            move.note(waiting=None)
    leaving = intents.is_goodbye(text) or (intents.is_finished(text) and not move.visit.drafts)
    if leaving:
        _part(move, turn.text, operators_own)
    elif timers.follow_up(move, text):
        offer_to_go_back(move)
    elif operators_own or not _small_talk(move, text):
        _to_business(move, turn, text)
    else:
        move.account(route="small talk")
    return None


def _objects(move: Move, said: str, text: str) -> bool:
    name = move.visit.committed_form
    if intents.cancels(text, name) or intents.asks_to_wait(text) or intents.disputes(text):
        return True
    if intents.is_question(text) or not search(CORRECTING, text):
        return False
    if move.visit.waiting:
        return True
    context = Context(move.knowledge.forms[name], move.knowledge.menus[name], move.now)
    return not search(r"\b(?:another|also)\b", text) and understand(said, context).has_values


def _part(move: Move, said: str, operators_own: bool) -> None:
    move.account(route="goodbye")
    if move.visit.drafts and move.draft.read_back:  # "okay, bye" may have been meant as a yes
        move.say(move.wording.on_hold)
    while move.visit.drafts:
        move.close("abandoned")
    if operators_own:
        form_turns.pursue(move, answering.find(move, said)[0][:1], said, said)
    elif move.settings.matches_meaning:
        move.say(move.wording.goodbye)
    else:
        _last_resort(move, said)
    if move.visit.owed and not move.effects:
        move.sentences.insert(0, move.visit.owed)
    end_visit(move)


def _small_talk(move: Move, text: str) -> bool:
    """An agent with no answers or forms leaves this to its model or its fallback."""
    agent, wording = move.settings.agent, move.wording
    own_words = move.settings.matches_meaning
    question = move.visit.question
    if intents.is_greeting(text) and (own_words or agent.greeting):
        move.say("" if move.visit.drafts else agent.greeting or wording.hello)
    elif intents.asks_abilities(text) and (own_words or agent.abilities):
        move.say(abilities(move.settings, move.knowledge.examples))
    elif not own_words or move.visit.drafts:
        return False
    elif intents.is_thanks(text):
        move.say(wording.welcome)
    elif question and intents.leans_yes(text) and intents.is_only_assent(text):
        move.ask(question)
        return True
    elif move.settings.chats or agent.unmatched:
        return False
    elif intents.is_only_assent(text) or intents.cancels(text) or intents.asks_to_wait(text):
        move.say(wording.okay)
    else:
        return False
    if not move.visit.drafts:
        move.note(question=None)
    resume(move)
    return True


def abilities(settings: Settings, examples: tuple[str, ...]) -> str:
    sentences = " ".join(e if e[-1] in ".?!" else f"{e}." for e in examples)
    return settings.agent.abilities or fill(settings.wording.examples, examples=sentences)


def _to_business(move: Move, turn: Turn, text: str) -> None:
    question = move.visit.question
    if move.visit.drafts:
        handled = form_turns.take_turn(move, turn, text)
    else:
        topics, whole = answering.find(move, turn.text)
        if handled := bool(topics):
            form_turns.pursue(move, topics, turn.text, whole)
        else:
            move.note(last_asked=whole)
    if question and question.kind == "which answer" and move.visit.question is question:
        move.note(question=None)
    if not handled:
        _last_resort(move, turn.text)


def _last_resort(move: Move, said: str) -> None:
    agent = move.settings.agent
    if agent.unmatched and not move.secret_spoken:
        move.account(route="action")
        request = move.request(agent.unmatched, {"text": said})
        move.wait_for(Waiting(request, "say", "{result}", otherwise=agent.fallback))
    elif move.settings.chats and not move.visit.drafts:
        move.account(route="chat")
        system = Message("system", agent.prompt)
        move.effects.append(Chat((system, *move.visit.history), agent.fallback))
        move.note(last_said="")
    else:
        move.account(route="fallback")
        answering.note_nearest(move, said)
        move.say(agent.fallback)
        resume(move)
