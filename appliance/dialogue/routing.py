"""Routes a turn: to an emergency, a hand-over, the open form, an answer, or the last resort."""

from appliance.dialogue import visitors
from appliance.dialogue.answers import answering
from appliance.dialogue.forms import confirming, form_turns
from appliance.dialogue.forms.advancing import offer_to_go_back, resume
from appliance.dialogue.forms.listing import tell_choices
from appliance.dialogue.forms.restrictions import note_restrictions, with_more_of_it
from appliance.dialogue.forms.secrets import SECRET, for_the_record, may_hold_secret
from appliance.dialogue.history import with_turn
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Chat, Turn
from appliance.dialogue.requests import about_reply
from appliance.dialogue.skills import chat_guard, emergencies, timer_turns
from appliance.dialogue.skills.handover import PATIENCE, hand_over, reason_in
from appliance.dialogue.skills.small_talk import small_talk
from appliance.dialogue.state import Draft, Question, Waiting
from appliance.dialogue.visits import MOST_LINES, end_visit
from appliance.engines.protocols import Message
from appliance.language.en.assent import assent, is_leaving, is_only_assent, remark
from appliance.language.en.phrases import ADDING
from appliance.language.en.slots.meant import as_reply, meant
from appliance.language.en.text import search
from appliance.language.parse import ASKING, Act, Scope
from appliance.settings.template import fill

MOST_MUMBLES = 2


def on_turn(move: Move, turn: Turn) -> None:
    parse = move.knowledge.parse(turn.text)
    if not parse.has(Act.EMERGENCY):
        parse = with_more_of_it(move, parse)
    parse = move.parse = as_reply(parse, move.context()) if move.visit.drafts else parse
    wordless = not parse.clauses or _may_be_five(move, turn)
    urgent = parse.has(Act.EMERGENCY)
    if not (turn.hush or wordless or urgent):
        visitors.recognise(move, turn)
    own_effects = len(move.effects)
    move.account(form=move.draft.form if move.visit.drafts else "", remark=remark(parse))
    if turn.hush and not urgent:
        _hush(move)
    elif wordless:
        _mumble(move, turn)
    elif urgent or not _about_reply(move):
        _take(move, turn)
    move.effects.insert(own_effects, move.routed)


def _about_reply(move: Move) -> bool:
    """Where there is a loudspeaker, it plays these again by itself and they never come here."""
    request = about_reply(move.visit, move.parse)
    if request in (Act.REPEAT, Act.LOUDER) and move.visit.last_said:
        move.account(route="repeat")
        move.say(move.visit.last_said)
    elif request in (Act.LOUDER, Act.QUIETER):
        move.account(route="small talk")
        move.say(move.wording.okay)
        if move.visit.drafts:
            confirming.freeze(move)
    return bool(move.sentences)


def _take(move: Move, turn: Turn) -> None:
    move.secret_spoken = may_hold_secret(move, turn.text)
    if move.visit.drafts:
        lines = (*move.draft.visitor_said, for_the_record(move, turn.text))
        move.amend(visitor_said=lines[-MOST_LINES:])
    if move.parse.has(Act.EMERGENCY):
        return emergencies.respond(move)
    if emergencies.goes_on(move):
        return None
    move.note(patient=False)
    if not visitors.screen(move):
        _route(move, turn)
    move.note(restricting=bool(move.noted))
    engaged = move.routed.route in ("form", "not understood") and not move.withholding
    if move.visit.lapsed and (engaged or not move.visit.drafts):
        move.note(lapsed=False)
    if move.routed.route != "guard":  # or "just tell me" would get from the model what this did not
        said = SECRET if move.secret_spoken else turn.text
        move.note(history=with_turn(move.visit.history, said) if move.in_visit else ())
    if move.visit.interruptions >= PATIENCE and not move.visit.waiting:
        hand_over(move, "keeps interrupting")
    return None


def _hush(move: Move) -> None:
    visit = move.visit
    move.account(route="hush")
    objects = move.parse.has(Act.NO) or search(r"\b(?:wait|hold|hang)\b", move.parse.text)
    if visit.drafts:
        confirming.freeze(move)
    elif visit.committed_form and (visit.waiting or objects):
        return confirming.take_back(move)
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
    if not question or move.visit.misses >= MOST_MUMBLES:
        return
    if move.visit.lapsed and (move.personal or question.kind != "slot"):
        return
    move.note(misses=move.visit.misses + 1)
    move.say("" if turn.over_reply else move.wording.pardon)
    confirmation = move.draft.read_back if question.kind == "confirm" else None
    if confirmation and confirmation.heard and not confirmation.frozen:
        move.ask(Question("confirm", move.wording.is_that_right))
    elif move.visit.drafts and not turn.other_voice:
        resume(move)
    elif question.kind != "confirm":
        move.ask(question)


def _route(move: Move, turn: Turn) -> None:
    parse, topics = move.parse, move.knowledge.topics
    operators_own = topics is not None and topics.is_verbatim(turn.text)
    reason = None if operators_own else reason_in(move)
    if reason and hand_over(move, reason):
        return None
    if move.visit.committed_form and not move.visit.drafts and _objects(move):
        return confirming.take_back(move)
    if move.visit.waiting and move.visit.waiting.purpose == "commit":
        return move.say(move.wording.one_moment)
    if not (is_only_assent(parse) or parse.only(Act.THANKS)):
        move.note(committed_form="")
        waiting = move.visit.waiting
        # A fact that they no longer wait for is stale. Whether something was done never is.
        if waiting and waiting.purpose == "say" and not waiting.request.irreversible:
            move.note(waiting=None)
    note_restrictions(move, parse)
    finished = parse.does(Act.FINISHED) and not move.visit.drafts
    if finished or is_leaving(parse):
        _part(move, operators_own)
    elif timer_turns.take_turn(move, operators_own):
        offer_to_go_back(move)
    elif operators_own or not small_talk(move):
        _to_business(move, turn)
    else:
        move.account(route="small talk")
    return None


def _objects(move: Move) -> bool:
    """To what has just been committed."""
    parse, form = move.parse, move.knowledge.forms[move.visit.committed_form]
    if parse.has(Act.DISPUTE, Act.RESTRICTION) or parse.does(Act.CANCEL, Act.WAIT, Act.START_OVER):
        return True
    declines = parse.has(Act.THANKS, Act.FINISHED, Act.GOODBYE) or move.visit.last_said[-1:] == "?"
    if assent(parse) == "no" and not (declines or parse.has(Act.WISH, *ASKING)):
        return True
    understood = meant(parse, move.context(draft=Draft("", form.name)))
    if not understood.correcting or parse.has(*ASKING) or ADDING.found_in(parse.text):
        return False
    mends = (
        understood.has_values or understood.named or (understood.leftovers and parse.has(Act.NO))
    )
    return bool(move.visit.waiting or mends)


def _part(move: Move, operators_own: bool) -> None:
    move.account(route="goodbye")
    if move.visit.drafts and move.draft.read_back:  # "okay, bye" may have been meant as a yes
        move.say(move.wording.on_hold)
    while move.visit.drafts:
        move.close("abandoned")
    if operators_own:
        form_turns.pursue(move, answering.find(move, move.parse)[0][:1], move.parse.text)
    elif move.settings.matches_meaning:
        move.say(move.wording.goodbye)
    else:
        _last_resort(move)
    if move.visit.owed and not move.effects:
        move.sentences.insert(0, move.visit.owed)
    end_visit(move)
    move.in_visit = False


def _to_business(move: Move, turn: Turn) -> None:
    question = move.visit.question
    if move.visit.drafts:
        handled = form_turns.take_turn(move, turn)
    else:
        topics, whole = answering.find(move, move.parse)
        if handled := bool(topics):
            form_turns.pursue(move, topics, whole)
        else:
            move.note(last_asked=whole)
            handled = tell_choices(move) or _only_noted(move)
    if question and question.kind == "which answer" and move.visit.question is question:
        move.note(question=None)
    if not handled:
        _last_resort(move)


def _only_noted(move: Move) -> bool:
    """An allergy is stated before anything is ordered."""
    if not move.noted or move.parse.has(Act.WISH, *ASKING):
        return False
    move.say(fill(move.wording.restriction, words=move.noted))
    return True


def _last_resort(move: Move) -> None:
    settings, agent, parse = move.settings, move.settings.agent, move.parse
    chats = settings.chats and not move.visit.drafts
    speaks_for_itself = settings.llm.guard if chats else settings.matches_meaning
    if parse.scope is Scope.PRIVACY and speaks_for_itself:
        move.account(route="guard")
        move.say(chat_guard.what_is_kept(settings))
    elif agent.unmatched and not move.secret_spoken:
        move.account(route="action")
        request = move.request(agent.unmatched, {"text": parse.text})
        return move.wait_for(Waiting(request, "say", "{result}", otherwise=agent.fallback))
    elif parse.sure_of(Act.PERSON) and speaks_for_itself:
        move.account(route="fallback")
        move.say(move.wording.nobody)
    elif chats:
        return _chat(move)
    else:
        move.account(route="fallback")
        answering.note_nearest(move, parse.text)
        move.say(agent.fallback)
    return resume(move)


def _chat(move: Move) -> None:
    agent, guarded = move.settings.agent, move.settings.llm.guard
    if guarded and (said := chat_guard.fixed_reply(move)):
        move.account(route="guard")
        return move.say(said)
    move.account(route="chat")
    history = with_turn(move.visit.history, SECRET if move.secret_spoken else move.parse.text)
    messages = (Message("system", agent.prompt), *history)
    move.effects.append(Chat(messages, agent.fallback, move.wording.cannot_act if guarded else ""))
    return move.note(last_said="")
