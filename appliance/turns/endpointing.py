"""How long a silence must last before the user's turn is over."""

import statistics

import numpy as np

from appliance.dialogue.protocol import Expectation
from appliance.language.en.assent import is_only_assent
from appliance.language.en.dictating import SPELLING, count_digits, ends_in_part_of_number
from appliance.language.en.endings import Ending, ending_of, words_of
from appliance.language.parse import Parse
from appliance.settings.turns import TurnSettings

# Smart Turn's probability crowds at both ends of its scale, so these marks do too.
SURELY_GOING_ON, PROBABLY_GOING_ON, PROBABLY_OVER, SURELY_OVER = 0.02, 0.05, 0.8, 0.95
EVEN = 0.5
ANSWER_GOING_ON = 0.1  # it rates a third of lone yeses below even

REMEMBERED_PAUSES = 5


def wait_after(
    parse: Parse,
    finished: float,
    expectation: Expectation,
    pauses: tuple[float, ...],
    settings: TurnSettings,
) -> float:
    """Seconds from the user's last sound until the turn is over.

    `parse` is of the turn so far, and `finished` is Smart Turn's probability. `pauses` are the
    silences, in seconds and oldest first, after which this visitor went on with a turn, with a
    zero for each sentence that they said without one.
    """
    text, ending = parse.text, ending_of(parse.text)
    if _is_awaited_answer(parse, ending, expectation):
        return (settings.unsure_ms if finished < ANSWER_GOING_ON else settings.answer_ms) / 1000
    dictation = _for_dictation(text, expectation, settings)
    wait = max(_for_words(ending, finished, settings), dictation, settings.finished_ms)
    recent = pauses[-REMEMBERED_PAUSES:]
    made = [pause for pause in recent if pause]
    # A few hesitations must not slow every later answer: only someone who pauses in every turn
    # is also given time after a plain ending.
    if len(made) > 1 and (all(recent) or ending is not Ending.WHOLE or dictation):
        learned = 1000 * settings.patience * statistics.median(made)
        wait = max(wait, min(learned, settings.unfinished_ms))
    return wait / 1000


def _for_words(ending: Ending, finished: float, settings: TurnSettings) -> float:
    match ending:
        case Ending.WHOLE:
            marks = SURELY_GOING_ON, PROBABLY_GOING_ON, PROBABLY_OVER, SURELY_OVER
            waits = settings.open_ms, settings.unsure_ms, settings.unsure_ms, settings.finished_ms
            return float(np.interp(finished, marks, waits))
        case Ending.GREETING:
            return settings.open_ms
        case Ending.AMBIGUOUS:
            return settings.unsure_ms if finished >= EVEN else settings.hesitation_ms
        case Ending.HESITANT:
            return settings.hesitation_ms
        case Ending.UNFINISHED:
            return settings.unfinished_ms


def _is_awaited_answer(parse: Parse, ending: Ending, expectation: Expectation) -> bool:
    text, said = parse.text, " ".join(words_of(parse.text))
    answers = is_only_assent(parse) and ending in (Ending.WHOLE, Ending.AMBIGUOUS)
    match expectation.kind:
        case "anything":  # the language model asks questions too, and does not tell us
            return answers and said.removesuffix(" please") == "yes"
        case "yes or no":
            return answers
        case "value":
            # A lone "two" or "four" is often written as its homophone.
            values = {"to", "for", *(" ".join(words_of(p)) for p in expectation.phrases)}
            return said.removesuffix(" please") in values
        case "digits":
            whole = expectation.digits is not None and count_digits(text) >= expectation.digits
            return whole and ending is Ending.WHOLE


def _for_dictation(text: str, expectation: Expectation, settings: TurnSettings) -> float:
    """People dictate in groups, and each group sounds as if it were the last."""
    if expectation.kind == "digits" and (count := count_digits(text)):
        if expectation.digits and count < expectation.digits:
            return settings.unfinished_ms
        return settings.dictation_ms
    if SPELLING.search(text) or (expectation.kind != "value" and ends_in_part_of_number(text)):
        return settings.dictation_ms
    return 0
