from appliance.core.sound import RATE, silence
from appliance.engines.tts import Speech, TimedWord
from appliance.session.reply import Reply

WORD = RATE // 2


def voice(reply):
    texts = reply.next_clause.split()
    words = tuple(TimedWord(text, n * WORD, (n + 1) * WORD) for n, text in enumerate(texts))
    reply.add(Speech(silence(len(words) / 2), words))


def reply_of(*clauses, voiced=None):
    reply = Reply(1, sentence_pause=0.25)
    reply.clauses, reply.written = list(clauses), True
    for _ in clauses[:voiced]:
        voice(reply)
        reply.end_clause()
    return reply


def test_a_word_cut_in_the_middle_was_not_heard():
    reply = reply_of("One two three.", "Four five.", "Six.", voiced=2)
    reply.reach(2 * WORD + WORD // 2)
    assert (reply.heard, reply.unheard) == ("One two", "three. Four five. Six.")


def test_sentences_are_a_pause_apart():
    reply = reply_of("One.", "Two", "three.")
    assert [word.start for word in reply.words] == [0, WORD + RATE // 4, 2 * WORD + RATE // 4]


def test_a_half_made_clause_is_made_again_and_no_word_is_lost():
    reply = reply_of("One.", "Two three.", voiced=1)
    voice(reply)
    assert reply.unheard == "One. Two three."
    reply.drop_half_clause()
    assert (reply.length, reply.next_clause, reply.unheard) == (
        WORD,
        "Two three.",
        "One. Two three.",
    )


def test_words_heard_from_a_half_made_clause_stay_heard():
    reply = reply_of("One two three.", voiced=0)
    voice(reply)
    reply.reach(2 * WORD)
    reply.drop_half_clause()
    assert (reply.heard, reply.unheard) == ("One two", "three.")


def test_only_the_end_of_a_question_can_be_answered():
    reply = reply_of("Two at six.", "Right?")
    reply.reach(reply.length - WORD // 2)
    assert reply.is_ending_a_question
    reply.reach(2 * WORD + WORD // 2)
    assert not reply.is_ending_a_question
    statement = reply_of("Two at six.")
    statement.reach(statement.length)
    assert not statement.is_ending_a_question
