import time

import pytest

from appliance.core.errors import ApplianceError
from appliance.dialogue.loading import library
from appliance.dialogue.loading.check import warnings
from appliance.dialogue.loading.library import Library
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.loading.tables import read_answers, read_choices
from appliance.settings import Settings

CLEAN = 'ask,say\nWhere is the café?|Coffee?,"Upstairs, £3 a cup."\nWi-Fi?,It is free.\n'


def soups(path):
    slot = {"name": "soup", "choices_file": path}
    return Settings.model_validate({"form": [{"name": "lunch", "ask": "Soup", "slot": [slot]}]})


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ask,", "ask\t").replace("?,", "?\t").encode("utf-16"),
        (
            "sep=;\nOur answers;;\n\nNo;Answer ;Question\n1;Upstairs, £3 a cup.;Where is the café?"
            "\n;;\n2;It is free.;Wi-Fi?\n3;Upstairs, £3 a cup.;Coffee?"
        ).encode(),
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert [(answer.ask, answer.say) for answer in read_answers(tmp_path / "a.csv")] == [
        (("Where is the café?", "Coffee?"), "Upstairs, £3 a cup."),
        (("Wi-Fi?",), "It is free."),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Hours?,Nine to five\n", "no row of headings"),
        ("ask,say\nHours?,\n", "line 2: `say` is empty"),
        ("ask,say\nHours?,Nine, usually\n", "line 2: more cells"),
        ('ask,say\nHours?,"Nine\nWi-Fi?,Free\n', "line 2: a quote is never closed"),
        ("ask,say\n" + "a,b\n" * 5001, "limit of 5000 rows"),
    ],
    ids=range(5),
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(ApplianceError, match=message):
        read_answers(tmp_path / "a.csv")


def test_choices_come_with_their_synonyms(tmp_path):
    (tmp_path / "a.csv").write_text("Price;Soups;Synonyms\n4,50;Borscht;beet soup, red soup\n")
    assert read_choices(tmp_path / "a.csv", "soup") == {"Borscht": ["beet soup", "red soup"]}


def test_a_row_of_totals_is_no_choice(tmp_path):
    (tmp_path / "a.csv").write_text("soup,price\nLeek,4\nMiso,3\nTotal,7\n")
    assert list(read_choices(tmp_path / "a.csv", "soup")) == ["Leek", "Miso"]


def test_a_changed_file_is_picked_up_and_a_broken_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "WATCH_SECONDS", 0.01)
    path = tmp_path / "soups.csv"
    path.write_text("soup\nleek\n")
    dialogue, unwatched = open_dialogue(soups(path)), Library(soups(path))
    path.write_text("soup\ntomato\n")
    deadline = time.monotonic() + 30
    while dialogue.expects(dialogue.start()).phrases != ("tomato",):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    path.unlink()
    unwatched.refresh()
    assert unwatched.knowledge().menus["lunch"]["soup"].values == ("leek",)


def test_a_restart_embeds_nothing_and_check_warns_of_twins():
    asks = ["Where is the lift?", "Where's the lift?", "Saturday hours", "Sunday hours"]
    settings = Settings.model_validate({"answer": [{"ask": ask, "say": ask} for ask in asks]})
    (warning,) = warnings(settings)
    assert asks[0] in warning and asks[1] in warning
    Library(settings, embed=lambda text: pytest.fail(f"embedded {text!r} again"))
