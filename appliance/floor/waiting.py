"""How long a silence must last before the user's turn is over."""

import re
import statistics

import numpy as np

from appliance.dialogue.protocol import Expectation
from appliance.language.en.endings import Ending, ending_of, words_of
from appliance.settings.turns import TurnSettings

# Smart Turn's probability crowds at both ends of its scale, so these marks do too.
SURELY_GOING_ON, PROBABLY_GOING_ON, PROBABLY_OVER, SURELY_OVER = 0.02, 0.05, 0.8, 0.95
EVEN = 0.5
ANSWER_GOING_ON = 0.1  # it rates a third of lone yeses below even

REMEMBERED_PAUSES = 5
TELEPHONE_DIGITS = 10

YES_OR_NO = re.compile(
    r"((yes|yeah|yep|yup|sure|okay|ok|correct|right|exactly|uh-huh|mm-hmm?|no|nope|please|thanks"
    r"|thank you|that's|that is|it is|fine|good|go ahead)\b ?)+"
)
DIGIT_WORD = re.compile(r"zero|oh?|nought|one|two|three|four|five|six|seven|eight|nine")
PAIR_WORD = re.compile(r"ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty")
YEAR_OR_ROUND = re.compile(r"((\d\d?,? )?(19|20)\d\d|\d+,000|\d00)\W*")
SPELLING = re.compile(r"(\b[A-Z]\b[-., ]*){3}$")


def wait_after(
    text: str,
    finished: float,
    expectation: Expectation,
    pauses: tuple[float, ...],
    settings: TurnSettings,
) -> float:
    """Seconds from the user's last sound until the turn is over.

    `text` is the turn so far, and `finished` is Smart Turn's probability. `pauses` are the
    silences, in seconds and oldest first, after which this visitor went on with a turn, with a
    zero for each sentence that they said without one.
    """
    ending = ending_of(text)
    if _is_awaited_answer(text, ending, expectation):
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


def _is_awaited_answer(text: str, ending: Ending, expectation: Expectation) -> bool:
    said = " ".join(words_of(text))
    match expectation.kind:
        case "anything":  # the language model asks questions too, and does not tell us
            return said in ("yes", "yes please")
        case "yes or no":
            return YES_OR_NO.fullmatch(said) is not None
        case "value":
            # A lone "two" or "four" is often written as its homophone.
            values = {"to", "for", *(" ".join(words_of(p)) for p in expectation.phrases)}
            return said.removesuffix(" please") in values
        case "digits":
            whole = expectation.digits is not None and _count_digits(text) >= expectation.digits
            return whole and ending is Ending.WHOLE


def _for_dictation(text: str, expectation: Expectation, settings: TurnSettings) -> float:
    """People dictate in groups, and each group sounds as if it were the last."""
    if expectation.kind == "digits" and (count := _count_digits(text)):
        if expectation.digits and count < expectation.digits:
            return settings.unfinished_ms
        return settings.dictation_ms
    if SPELLING.search(text) or (expectation.kind != "value" and _ends_in_part_of_number(text)):
        return settings.dictation_ms
    return 0


def _count_digits(text: str) -> int:
    count, previous = 0, ""
    said = re.sub(r"^\W*oh\b(?!\W*(\d|(" + DIGIT_WORD.pattern + r")\b))", "", text.lower())
    for word in re.findall(r"[a-z']+|\d", said):
        if word.isdigit() or DIGIT_WORD.fullmatch(word):
            ends_pair = previous.endswith("ty") and PAIR_WORD.fullmatch(previous)
            count += 0 if ends_pair else {"double": 2, "triple": 3}.get(previous, 1)
        elif PAIR_WORD.fullmatch(word) or word == "hundred":
            count += 2
        previous = word
    return count


def _ends_in_part_of_number(text: str) -> bool:
    """Three digits or more, said one by one: not a price, a time or a year."""
    run = re.search(rf"(?<![\w$£€:.])((\d|\b({DIGIT_WORD.pattern})\b)[-, ]*)+\W*$", text.lower())
    if not run or YEAR_OR_ROUND.fullmatch(run[0]):
        return False
    return 3 <= _count_digits(run[0]) < TELEPHONE_DIGITS
