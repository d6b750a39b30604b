"""Searches a turn for digits or letters alone, where its free transcripts show that it has some."""

import numpy as np

from appliance.engines import Steps
from appliance.engines.stt.second_pass import DecodedTurn, Revision, Sought, Votes, ranked
from appliance.engines.stt.second_pass.beam import best_values
from appliance.engines.stt.second_pass.letter_model import LetterModel
from appliance.language.en.alphabets import DIGITS, LETTERS, SHORTEST_RUN, Alphabet, CarrierPhrase

_LETTER_MODEL = 0.33  # its weight
# In nats. A symbol earns back about what it costs, or values would come out too short. Past the
# length that the transcripts suggest it does not, or a loop or a breath would be taken for more.
_PER_LETTER, _PER_EXTRA_DIGIT = 1.1, -0.5
_PER_DIGIT = {1: 0.2, 2: 1.0}  # by the number of recognisers, either of which may skip one
_MOST_EXTRA = 8
_WHOLE_NUMBER = 1.5
_MARGIN = 6.5  # how much less likely than the transcript a value may be, if it replaces other words


def dictated_value(votes: Votes, first_pass: str, sought: Sought) -> Steps[Revision | None]:
    """The best recogniser's transcript says which words stand around the value, if any."""
    alphabet, best = DIGITS if sought.kind == "digits" else LETTERS, votes[0][1]
    texts = [*(turn.text for _, turn in votes), first_pass]
    if not any(map(alphabet.longest_run, texts)) or not alphabet.can_say(best.text):
        return None
    for carrier in alphabet.carriers(best.text):
        scorers = [(weight, turn.symbols(alphabet, carrier)) for weight, turn in votes]
        if alphabet is LETTERS:
            scorers.append((_LETTER_MODEL, LetterModel(sought.listed)))
            bonuses = [_PER_LETTER] * max(map(LETTERS.most_symbols, texts)) + [0.0] * _MOST_EXTRA
        else:
            counts = DIGITS.most_symbols(carrier.within(best.text)), *map(DIGITS.longest_run, texts)
            bonuses = [_PER_DIGIT[len(votes)]] * max(counts) + [_PER_EXTRA_DIGIT] * _MOST_EXTRA
        values = yield from best_values(scorers, alphabet.symbols, bonuses)
        if values and (yield from _is_credible(best, alphabet, values[0].value, carrier)):
            return ranked(
                {
                    alphabet.written(value, carrier): s
                    + _WHOLE_NUMBER * (len(value) == sought.length)
                    for s, value in values
                }
            )
    return None


def _is_credible(
    turn: DecodedTurn, alphabet: Alphabet, value: str, carrier: CarrierPhrase
) -> Steps[bool]:
    """The search finds a value in any sound, so the value must stand up to the transcript."""
    heard = carrier.within(turn.text)
    if alphabet.is_all(heard) and abs(len(value) - alphabet.most_symbols(heard)) <= 2:
        return True
    if len(value) < SHORTEST_RUN:
        return False  # Katie is not K T, and "I don't have one" is no number
    free, *fits = yield from turn.score([turn.text, *turn.spellings(alphabet, value, carrier)])
    return bool(np.logaddexp.reduce(fits) > free - _MARGIN)
