from appliance.engines.overlap import Hypothesis
from appliance.turns.utterance import SEGMENT_GAP, Over, Utterance
from appliance.turns.verdict import Verdict


def utterance_of(*parts):
    utterance = Utterance(100, Over.SILENCE)
    for number, (text, verdict) in enumerate(parts):
        utterance.voiced(100 + number * SEGMENT_GAP)
        utterance.latest.hypothesis, utterance.latest.final = Hypothesis(text), verdict
    return utterance


def test_pieces_make_one_sentence_without_the_noises_between_them():
    said = utterance_of(
        ("A table for.", Verdict.WORDS), ("Huh", Verdict.NOISE), ("two.", Verdict.WORDS)
    ).said()
    assert (said.text, said.confidence) == ("A table for two.", 1)


def test_a_mumble_after_a_yes_puts_it_in_doubt():
    said = utterance_of(("Yes.", Verdict.BACKCHANNEL), ("", Verdict.MUMBLE)).said()
    assert (said.text, said.confidence, said.last_voice) == ("Yes.", 0, 100 + SEGMENT_GAP)


def test_nothing_is_said_until_all_is_read():
    assert utterance_of(("A table", Verdict.WORDS), ("", None)).said() is None
