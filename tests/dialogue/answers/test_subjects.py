"""An answer about one thing is not given for another. The sentences are model-written."""

import csv
from collections import Counter, defaultdict
from datetime import date
from functools import cache

import pytest

from appliance.dialogue.answers.topics import Topics
from appliance.dialogue.answers.vocabulary import AnswerVocabulary
from appliance.engines.encoder.minilm import MiniLm
from appliance.models import locate
from appliance.settings.agent import AgentSettings, Answer

TODAY = date(2030, 3, 4)
FALAFEL = ("The falafel wrap has sesame and wheat.", "What allergens are in the falafel wrap?")
CHICKEN = ("The chicken wrap has egg and mustard.", "What allergens are in the chicken wrap?")
BIKES = ("Bike racks are by the door.", "Where can I park my bike?", "Is there bicycle parking?")
GYM = ("The gym opens at five.", "When does the gym open?", "Gym opening times")
VIOLIN = ("Violin lessons are twenty pounds.", "How much are violin lessons?")


@cache
def topics(*answers, threshold=AgentSettings().match_threshold):  # noqa: B008
    embed = MiniLm(locate("minilm")).embed
    return Topics([Answer(say=say, ask=ask) for say, *ask in answers], threshold, embed, embed)


def given(agent, text):
    return [found.topic.say for found in agent.best(agent.rank(text, TODAY), text, TODAY)]


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        (FALAFEL, "what allergens are in the chicken wrap"),
        (FALAFEL, "which allergens does the tuna wrap have"),
        (FALAFEL, "any allergens in the falafel burger"),
        (FALAFEL, "what allergens are in the brownie"),
        (BIKES, "where can I park my car"),
        (BIKES, "is there parking for lorries"),
        (GYM, "when does the pool open"),
        (GYM, "what time does the creche open"),
        (VIOLIN, "how much are drum lessons"),
        (VIOLIN, "what do singing lessons cost"),
    ],
)
def test_one_things_fact_is_not_given_for_another(answer, question):
    assert given(topics(answer), question) == []


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        (FALAFEL, "does the falafel wrap have any allergens"),
        (FALAFEL, "my niece is fussy, which allergens are in your falafel wraps"),
        (BIKES, "where do I leave my bicycle"),
        (GYM, "what time does the gym shut"),
        (VIOLIN, "what would a violin lesson cost for my grandson"),
    ],
)
def test_other_words_for_the_same_thing_get_its_answer(answer, question):
    assert given(topics(answer), question) == [answer[0]]


@pytest.mark.parametrize(
    "question",
    [
        "can I bring my kids?",
        "can I bring my grandmother",
        "are bicycles allowed",
        "when does the pharmacy open?",
        "what time does the library close",
        "what are the zoo's opening hours",
    ],
)
def test_the_reception_answers_only_for_its_own_subjects(reception, question):
    assert reception.say(question) == reception.settings.agent.fallback


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("can I bring my puppy", "Dogs"),
        ("is my poodle allowed in", "Dogs"),
        ("where's the loo", "toilets"),
        ("what time do you shut", "open"),
        ("where can I park my Toyota", "parking"),
        ("we've been on the road since dawn, where are the toilets", "toilets"),
    ],
)
def test_synonyms_and_incidental_detail_cost_nothing(reception, question, word):
    assert word in reception.say(question)


def test_each_of_two_like_things_gets_its_own_answer_and_a_third_gets_none():
    agent = topics(FALAFEL, CHICKEN)
    assert given(agent, "which allergens are in a chicken wrap") == [CHICKEN[0]]
    assert given(agent, "which allergens are in a falafel wrap") == [FALAFEL[0]]
    assert given(agent, "which allergens are in a salmon wrap") == []


def test_a_question_that_fits_two_answers_alike_is_offered_both():
    offered = given(topics(FALAFEL, CHICKEN), "what allergens are in the wrap")
    assert sorted(offered) == sorted([FALAFEL[0], CHICKEN[0]])


def test_the_nearest_score_is_the_threshold_at_which_it_would_be_answered():
    question = "what time does the creche open"
    score = topics(GYM).nearest(question).score
    assert given(topics(GYM, threshold=score - 0.01), question) == [GYM[0]]
    assert given(topics(GYM, threshold=score + 0.01), question) == []


@pytest.mark.parametrize("text", ["", "?!", "what is it", "駐車場", "pool " * 300, "x" * 900])
def test_odd_sentences_and_wordings_with_no_content_words_are_scored(text):
    agent = topics(GYM, ("Me.", "Who are you?"), ("Yes.", "?"))
    assert -1 <= agent.nearest(text).score <= 1


def test_only_a_word_for_the_same_thing_is_reworded():
    vocabulary = AnswerVocabulary([["Is the cake safe for a dog?"], ["Where is the elevator?"]])
    assert vocabulary.reword("My spaniel") == "my dog"
    assert vocabulary.reword("my cat ate a brownie") == "my cat ate a brownie"


def test_real_questions_are_answered_and_near_misses_seldom(shared):
    with (shared / "text/questions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    wordings = defaultdict(list)
    for row in rows:
        if row["use"] == "ask":
            wordings[row["answer"]].append(row["text"])
    agent = topics(*((name, *ask) for name, ask in wordings.items()))
    counts = Counter()
    for row in rows:
        if len(found := given(agent, row["text"])) == 1:
            counts[row["use"], found == [row["answer"]]] += 1
    assert counts["reworded", True] >= 0.9 * 600
    assert counts["reworded", False] <= 0.01 * 600
    assert counts["near miss", False] <= 0.15 * 100
