"""What is taken for a name, and which listed person a name means. All is model-written."""

import json
from itertools import product

import pytest

from appliance.language.en.slots.mentions import Context, Scanner
from appliance.language.en.slots.scanning import scan_values
from appliance.language.en.text import content_words
from appliance.language.en.values.name_sounds import sound_keys, sound_the_same

TO_THE_NAME = "A table for three on Friday at 7 pm"
FIRST = "Alan Beth Carlos Deepa Edith Farid Gwen Hugo Ines Kenji Lena Maria Nora Omar"
LAST = "Adams Baker Chen Dubois Evans Fischer Gupta Haddad Ivanov Kowal Lopez Murphy Novak Smith"
OTHERS = ["Sarah Patel", "Herb Jones", "Katherine Brooks", "John Smith", "Dr Ngozi Okafor"]
STAFF = [
    *({" ".join(name) for name in product(FIRST.split(), LAST.split())} - {"Maria Baker"}),
    *OTHERS,
]
LOBBY = """
[[form]]
name = "visit"
ask = ["I'm here to see someone", "I have a meeting"]
slot = [
    {{ name = "host", type = "name", cues = ["see {{}}", "with {{}}"], {listed} }},
    {{ name = "visitor", type = "name", cues = ["I'm {{}}"] }},
]
"""


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    assert len(STAFF) == 200
    path = tmp_path_factory.mktemp("lobby") / "staff.csv"
    path.write_text("\n".join(["host", *sorted(STAFF)]))
    return LOBBY.format(listed=f"choices_file = {json.dumps(str(path))}")


@pytest.fixture
def lobby(talk_to, agent):
    return talk_to(agent)


@pytest.mark.parametrize(
    "text",
    [
        "I have chest pain",
        "Chest pain.",
        "does it matter",
        "call an ambulance",
        "whatever you like",
        "Window Seat",
        "gluten free",
        "Peanut allergy",
        "I'm diabetic",
        "I'm Italian",
        "i hope so",
        "how long will it take",
        "the bill please",
        "am I too early",
        "where is starbucks",
        "Can I pay with Visa",
        "put it under my wife",
    ],
)
def test_other_words_are_no_name(reception, text):
    reception.say(TO_THE_NAME, text)
    assert "name" not in reception.slots


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Wood", "Wood"),
        ("hill", "Hill"),
        ("April May", "April May"),
        ("hope baker", "Hope Baker"),
        ("will long", "Will Long"),
        ("Ada Pain", "Ada Pain"),
        ("Sun Wei", "Sun Wei"),
        ("Comfort Okafor", "Comfort Okafor"),
        ("oluwaseun adeyemi", "Oluwaseun Adeyemi"),
        ("José de la Cruz", "José de la Cruz"),
        ("ada byron window seat please", "Ada Byron"),
        ("The booking should go to Ada Byron", "Ada Byron"),
        ("Mr and Mrs Okafor", "Mrs Okafor"),
        ("the Okafor family", "Okafor"),
        ("Dana, it's her 30th", "Dana"),
        ("McDonald, M C capital D O N A L D", "McDonald"),
        ("put it under my wife, Dana", "Dana"),
        ("my husband's name, Tom Reed", "Tom Reed"),
        ("Stephen with a P H", "Stephen"),
        ("Steven Fox, that's Steven with a PH", "Stephen Fox"),
        ("Ann with an E, Walker", "Anne Walker"),
        ("Jon with an H", "John"),
        ("Mark with a C not a K", "Marc"),
        ("Elliot, double T", "Elliott"),
        ("Allan with one L", "Alan"),
        ("Sarah without the H", "Sara"),
        ("O apostrophe Neil", "O'Neil"),
        ("D apostrophe A R C Y", "D'Arcy"),
        ("Lloyd hyphen Webb", "Lloyd-Webb"),
        ("H. A. M. P. S. H. I. R. E.", "Hampshire"),
        ("W-o-o-d", "Wood"),
        ("I am L E E", "Lee"),
        ("that'll be L I A M, I think", "Liam"),
        ("kilo oscar whiskey alpha lima", "Kowal"),
    ],
)
def test_a_name_is_taken_and_nothing_else_changes(reception, text, name):
    reception.say(TO_THE_NAME)
    before = reception.slots
    reception.say(text)
    assert reception.slots == {**before, "name": name}


@pytest.mark.parametrize("text", ["Matter", "my name is Window", "Ada with a Z"])
def test_a_doubtful_name_is_to_be_spelled(reception, text):
    assert reception.say(TO_THE_NAME, text) == "Could you spell the name, letter by letter?"
    assert "name" not in reception.slots
    reception.say("M A T T E R")
    assert reception.slots["name"] == "Matter"


def test_a_remark_on_the_spelling_mends_the_name_so_far(reception):
    reception.say(TO_THE_NAME, "Steven Fox", "with a P H")
    assert reception.slots["name"] == "Stephen Fox"


@pytest.mark.parametrize("text", ["Stephen with a P H", "under my wife, Dana", "O apostrophe Neil"])
def test_the_words_that_help_to_give_a_name_are_not_left_over(reception, text):
    scanner = Scanner(text, Context(reception.settings.forms[0], {}, reception.now, asked="name"))
    scan_values(scanner)
    assert scanner.mentions
    assert not content_words(scanner.rest)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("I'm here to see Sarah Patel", {"host": "Sarah Patel"}),
        ("I'm running late, I'm here to see Herb Jones", {"host": "Herb Jones"}),
        ("i'm tom wood here to see herb jones", {"host": "Herb Jones", "visitor": "Tom Wood"}),
        ("Tom Jones here to see Sarah Patel", {"host": "Sarah Patel", "visitor": "Tom Jones"}),
        ("I'm Steven with a P H and I have a meeting", {"visitor": "Stephen"}),
        ("I have a meeting, I'm here for Tessa Jones", {}),
    ],
)
def test_the_visitor_and_the_host_are_told_apart(lobby, text, slots):
    lobby.say(text)
    assert lobby.slots == slots


@pytest.mark.parametrize(
    ("turns", "host"),
    [
        (["Jon Smyth"], "John Smith"),
        (["Catherine Brookes"], "Katherine Brooks"),
        (["Doctor Okafore"], "Dr Ngozi Okafor"),
        (["I think it's Patel"], "Sarah Patel"),
        (["B R O O K S"], "Katherine Brooks"),
        (["Smith, Maria"], "Maria Smith"),
        (["Smith", "Maria"], "Maria Smith"),
        (["Mr Smith", "Smith", "it's John"], "John Smith"),
        (["Maria", "Lopez"], "Maria Lopez"),
        (["Smith", "no, sorry, Herb Jones"], "Herb Jones"),
    ],
)
def test_a_listed_person_is_found_by_a_name_that_sounds_the_same(lobby, turns, host):
    lobby.say("I have a meeting", *turns)
    assert lobby.slots == {"host": host}


@pytest.mark.parametrize(
    "turns",
    [
        ["Tessa Jones"],
        ["hope jones"],
        ["Herb Johnson"],
        ["Maria Baker"],
        ["Joan Smith"],
        ["Mario Lopez"],
        ["Kathleen Brooks"],
        ["Jones, Tessa"],
        ["Smith", "Herb"],
        ["Baker", "Maria"],
    ],
)
def test_a_name_that_contradicts_the_list_is_not_listed(lobby, turns):
    said = lobby.say("I have a meeting", *turns)
    assert (said, lobby.slots) == ("Sorry, I don't have that one. What is the host?", {})


@pytest.mark.parametrize("text", ["I don't know their name", "somebody in accounts", "no idea"])
def test_a_reply_with_no_name_matches_nobody(lobby, text):
    assert lobby.say("I have a meeting", text).endswith("What is the host?")
    assert lobby.slots == {}


@pytest.mark.parametrize(
    ("text", "question"), [("Smith", "What is the first name?"), ("Nora", "What is the surname?")]
)
def test_a_shared_name_is_narrowed_down_without_the_list(lobby, text, question):
    assert lobby.say("I have a meeting", text) == question


@pytest.mark.parametrize(
    ("text", "host"),
    [
        ("Bob Jones", "Robert Jones"),
        ("the boss", "Robert Jones"),
        ("the front desk please", "Front Desk"),
        ("Ada Byron", "Byron, Ada"),
        ("mary lloyd webb", "Mary Lloyd-Webb"),
        ("Ian Mac Donald", "Ian McDonald"),
        ("will long", "Will Long"),
        ("how long is the wait", None),
    ],
)
def test_a_list_may_hold_synonyms_and_more_than_plain_names(talk_to, text, host):
    names = ["Robert Jones", "Front Desk", "Byron, Ada", "Mary Lloyd-Webb", "Ian McDonald"]
    choices = f"choices = {json.dumps([*names, 'Will Long'])}"
    lobby = talk_to(
        LOBBY.format(listed=choices + ', synonyms."Robert Jones" = ["Bob", "the boss"]')
    )
    lobby.say("I have a meeting", text)
    assert lobby.slots.get("host") == host


@pytest.mark.parametrize(
    "pair", ["Sean Shawn", "Geoff Jeff", "Steven Stephen", "Reid Reed", "Muhammad Mohammed"]
)
def test_names_that_sound_the_same(pair):
    one, other = pair.split()
    assert sound_the_same(one, other)
    assert sound_keys(one) & sound_keys(other)


@pytest.mark.parametrize(
    "pair",
    ["Jon Jane", "Dan Don", "Mary Maria", "Daniel Danielle", "Jones Johns", "Kowalska Kowalski"],
)
def test_names_that_only_sound_alike(pair):
    assert not sound_the_same(*pair.split())
