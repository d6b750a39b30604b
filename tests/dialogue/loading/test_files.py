import io
import subprocess
import sys
import zipfile
from datetime import date, time

import pytest
from openpyxl import Workbook

from appliance.core.errors import ApplianceError
from appliance.dialogue.loading import directories, watching
from appliance.dialogue.loading.library import Library
from appliance.dialogue.loading.tables import read_answers, read_choices
from appliance.settings import Settings


@pytest.fixture
def soups(tmp_path, monkeypatch):
    """A file of choices, and a function that gives those in use after a look at it."""
    monkeypatch.setattr(watching, "STILL_SECONDS", 0.02)
    monkeypatch.setattr(watching, "CUT_SHORT_SECONDS", 3600)
    monkeypatch.setattr(watching, "OPEN_SECONDS", 3600)
    path = tmp_path / "soups.csv"
    path.write_text("soup\nleek\n")
    slot = {"name": "soup", "choices_file": path}
    form = {"name": "lunch", "ask": "Soup", "slot": [slot]}
    shelf = Library(Settings.model_validate({"form": [form]}))

    def in_use():
        shelf.refresh()
        return shelf.knowledge().menus["lunch"]["soup"].values

    return path, in_use


def test_one_look_takes_up_a_finished_change(soups):
    path, in_use = soups
    path.write_text("soup\nmiso\n")
    assert in_use() == ("miso",)
    path.with_name("draft").write_text("soup\npea\n")
    path.with_name("draft").replace(path)
    assert in_use() == ("pea",)


@pytest.mark.parametrize("made_anew", [False, True])
def test_a_copy_that_stalls_between_two_rows_is_not_used(soups, made_anew):
    path, in_use = soups
    if made_anew:
        path.unlink()
    with path.open("wb", buffering=0) as copy:
        copy.write(b"soup\nmiso\n")
        assert in_use() == in_use() == ("leek",)
        copy.write(b"pea\n")
    assert in_use() == ("miso", "pea")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_stops_inside_a_line_is_not_used(soups, encoding):
    path, in_use = soups
    path.write_text("soup\npea", encoding)
    assert in_use() == in_use() == ("leek",)
    path.write_text("soup\npea and ham\n", encoding)
    assert in_use() == ("pea and ham",)


def test_a_file_that_is_left_open_or_without_a_line_end_is_used_in_the_end(soups, monkeypatch):
    path, in_use = soups
    with path.open("wb", buffering=0) as file:
        file.write(b"soup\npea")
        assert in_use() == ("leek",)
        monkeypatch.setattr(watching, "OPEN_SECONDS", 0)
        assert in_use() == ("pea",)


def test_what_changed_while_it_was_read_is_not_used(soups, monkeypatch):
    path, in_use = soups

    def overtaken(*arguments):
        monkeypatch.setattr(directories, "read_choices", read_choices)
        path.write_text("soup\npe")
        half = read_choices(*arguments)
        path.write_text("soup\npea and ham\n")
        return half

    monkeypatch.setattr(directories, "read_choices", overtaken)
    path.write_text("soup\nmiso\n")
    assert in_use() == ("leek",)
    assert in_use() == ("pea and ham",)


@pytest.fixture
def written(tmp_path):
    def written(content, name="a.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return written


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("ask,say,notes", "Nuts?,No peanuts, but it does contain almonds."),
        ("ask,say,notes", "Nuts?,No peanuts, only almonds"),
        ("ask,say,notes", "Nuts?,No peanuts,but it does contain almonds"),
        ("ask,say,notes", "Nuts?,No peanuts,only almonds."),
        ("ask,say,notes", "Nuts?,No peanuts, only almonds.,"),
        ("ask,say,notes", "Nuts?,\u201cNo peanuts, only almonds.\u201d"),
        ("ask,say,notes", 'Help?,Just say, "help" to the staff.'),
        ("ask,say,notes", "Open?,Until 5 p.m., Sundays excepted."),
        ("ask,say,notes", "Fee?,It costs £1,200"),
        ("ask,say,notes", "Seats?,There are 1,200 seats."),
        ("ask,say,notes", "Hello, where can I park?,Behind the building."),
        ("ask,say,notes", '"Hello, where is it?",12 High Street, Leeds'),
        ("ask, say, notes", "Where?, 12 High Street, Leeds."),
        ("ask,say,", "Dogs?,Yes, on a lead."),
        ("ask,say,owner,notes", "Nuts?,No peanuts, no pecans, some almonds."),
        ("ask;say;notes", "Nuts?;No peanuts; it does contain almonds."),
    ],
)
def test_an_answer_that_spills_into_another_column_is_refused(written, headings, row):
    honest = "Wi-Fi?,It is free.".replace(",", headings[3])
    with pytest.raises(ApplianceError, match=r"line 3: a \w+ cuts `(ask|say)` short"):
        read_answers(written(f"{headings}\n{honest}\n{row}\n"))


@pytest.mark.parametrize(
    ("row", "say"),
    [
        ('Nuts?,"No peanuts, but almonds.",ask the chef', "No peanuts, but almonds."),
        ("Hours?,Nine to five,checked in May", "Nine to five"),
        ("Hours?,Nine to five,Checked in May.", "Nine to five"),
        ("Hours?,Nine to five.,but ask again in May.", "Nine to five."),
        ("Hours?,Nine to five., checked in May.", "Nine to five."),
        ("Hours?, Nine to five, checked in May", "Nine to five"),
        ("hours, nine to five, checked in May", "nine to five"),
        ('Hours?,"Nine to five", but ask again.', "Nine to five"),
        ('Hours?,Nine to five, "checked, in May"', "Nine to five"),
        ("Where?,Room 12,101", "Room 12"),
        ("Fee?,It is £5,12 May", "It is £5"),
    ],
)
def test_honest_notes_are_let_through(written, row, say):
    answers = read_answers(written(f"ask,say,notes\nWi-Fi?, It is free.\n{row}\n"))
    assert [answer.say for answer in answers] == ["It is free.", say]


@pytest.mark.parametrize(
    ("rows", "doubted"),
    [
        ("Nuts?,No peanuts,only almonds", True),
        ("Open?,Until 5 p.m.,Sundays excepted", True),
        ("Days?,Monday,Tuesday,", True),
        ("Hours?,Nine to five.,checked in May", False),
        ('Hours?,"Nine to five",checked in May', False),
        ("Hours?,Nine to five,general\nDogs?,On a lead,general", False),
    ],
)
def test_an_answer_that_may_have_been_split_is_warned_of(written, rows, doubted):
    warnings = []
    read_answers(written(f"ask,say,notes\nWi-Fi?,It is free,\n{rows}\n"), warnings.append)
    assert ["line 3: `say` is" in warning for warning in warnings] == [True] * doubted


@pytest.mark.parametrize("comma", [",", ", "])
def test_a_note_may_be_a_sentence_in_a_file_that_has_its_quotes(written, comma):
    text = 'ask;say;notes\nWi-Fi?;"Yes, free.";\nHours?;Nine to five;Not on holidays.\n'
    assert read_answers(written(text.replace(";", comma)))[1].say == "Nine to five"


@pytest.mark.parametrize(
    "content",
    [
        "name,notes\nDana Hill,\nSmith, John\n",
        "name,team,notes\nDana Hill,Sales,\nSmith, John,Stores\n",
        "name,team\nDana Hill,Sales\nSmith, John,\n",
        "name,synonyms,notes\nDana Hill,,\nJohn Smith,Jack, Johnny\n",
    ],
)
def test_a_choice_that_spills_is_refused(written, content):
    with pytest.raises(ApplianceError, match="line 3: a comma cuts"):
        read_choices(written(content), "name")


@pytest.mark.parametrize(
    "content",
    [
        "name,notes\nAnn, away\nBob, part time\n",
        "name, notes\nAnn\nBob, part time\n",
        "name,team\nAnn,Sales\nBob, Stores\n",
        "name,room\nAnn,\nBob, 12\n",
    ],
)
def test_choices_with_untidy_spaces_are_let_through(written, content):
    assert list(read_choices(written(content), "name")) == ["Ann", "Bob"]


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.xlsx", "renamed.csv"])
def test_a_workbook_is_read_from_the_visible_sheet_that_has_the_headings(written, name):
    book = workbook(["How to fill this in"])
    old, current = book.create_sheet(), book.create_sheet()
    old.sheet_state = "hidden"
    for row in ["ask", "say"], ["Nuts?", "None."]:
        old.append(row)
    for row in ["FAQ"], [], [None, "Question", "Answer"], [1, "Nuts?\nAlmonds?", "No, none.", "x"]:
        current.append(row)
    current["B1000000"], current["C1000000"] = "Café?", " Upstairs. "
    assert [(answer.ask, answer.say) for answer in read_answers(written(saved(book), name))] == [
        (("Nuts?", "Almonds?"), "No, none."),
        (("Café?",), "Upstairs."),
    ]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (101.0, "General", "101"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (0.15, "0%", "15%"),
        (1200.5, '"£"#,##0.00;[Red]-"£"#,##0.00', "£1,200.50"),
        (3.5, "#,##0.00\\ [$€-407]", "3.50 €"),
        (2.5, '_("$"* #,##0_)', "$3"),
        (20, '0" minutes"', "20 minutes"),
        (5550142, "000-0000", "5550142"),
        (date(2030, 2, 1), "mm-dd-yy", "1 February 2030"),
        (date(2030, 12, 25), "d-mmm", "25 December"),
        (time(17, 30), "h:mm", "17:30"),
        (time(17, 30), "h:mm AM/PM", "5:30 PM"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(written, value, style, shown):
    book = workbook(["room"], [value])
    book.active["A2"].number_format = style
    assert list(read_choices(written(saved(book)), "room")) == [shown]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: saved(workbook(["ask", "say"], [], ["Hours?"])), "row 3: `say` is empty"),
        (lambda: saved(workbook(["ask", "say"], ["Fee?", "#REF!"])), "row 2: a formula gives"),
        (lambda: saved(workbook(["ask", "say"], *[["a", "b"]] * 5001)), "limit of 5000 rows"),
        (lambda: saved(workbook(["ask", "say"], *[["a", "b" * 30_000]] * 70)), "2 MB of text"),
        (lambda: saved(workbook(["ask", "say"], ["a", "b"]))[:2000], "not a whole .xlsx"),
        (lambda: zipped({"notes.txt": "Hello"}), "not a whole .xlsx"),
        (lambda: zipped({"xl/sharedStrings.xml": " " * 21_000_000}), "20 MB unpacked"),
        (lambda: zipped({"xl/worksheets/sheet1.xml": "<c/>" * 700_000}), "too many cells"),
        (lambda: zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "XML entities"),
        (lambda: zipped({"META-INF/manifest.xml": ""}), r"\.ods\): save it as \.xlsx"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), r"old \.xls file"),
    ],
)
def test_a_workbook_that_cannot_be_used_is_refused_with_its_cause(written, make, message):
    with pytest.raises(ApplianceError, match=message):
        read_answers(written(make(), "a.xlsx"))


def test_a_part_that_is_larger_than_it_declares_is_refused(written):
    content = io.BytesIO(saved(workbook(["ask", "say"], ["a", "b"])))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 21_000_000)
        archive.getinfo("padding").file_size = 10
        archive.getinfo("padding").CRC = zipfile.crc32(b" " * 10)
    with pytest.raises(ApplianceError, match="not a whole"):
        read_answers(written(content.getvalue(), "a.xlsx"))


def test_a_csv_file_loads_no_spreadsheet_library(written):
    code = "import pathlib, sys; from appliance.dialogue.loading.tables import read_answers\n"
    code += "assert read_answers(pathlib.Path(sys.argv[1])) and 'openpyxl' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, written("ask,say\na,b\n")], check=True)
