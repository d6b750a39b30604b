import pytest


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("two cheese burgers and a large fries", "2 cheeseburger; 1 french fries, large"),
        (
            "hi can i get a cheeseburger no onions extra cheese and a coke easy on the ice",
            "1 cheeseburger, +cheese, -onions; 1 coke, ~ice",
        ),
        ("a bean burger hold the onions and pickles", "1 bean burger, -onions, -pickles"),
        ("a cheeseburger without onions but with pickles", "1 cheeseburger, -onions, pickles"),
        ("a cheeseburger but please avoid onions", "1 cheeseburger, -onions"),
        ("a cheeseburger and a coke no pickles", "1 cheeseburger, -pickles; 1 coke"),
        (
            "a cheeseburger with pickles large fries",
            "1 cheeseburger, pickles; 1 french fries, large",
        ),
        ("a cheeseburger with bacon and a side of bacon", "1 cheeseburger, bacon; 1 bacon"),
        ("a double bacon cheeseburger", "1 double cheeseburger, bacon"),
        ("two cheeseburgers one with bacon", "1 cheeseburger, bacon; 1 cheeseburger"),
        (
            "three wraps two with cheese and the other with onions",
            "2 chicken wrap, cheese; 1 chicken wrap, onions",
        ),
        ("a small and a large fries", "1 french fries, small; 1 french fries, large"),
        ("two drinks a coke and a tea", "1 coke; 1 tea"),
        ("a coke no wait a tea", "1 tea"),
        ("one coke sorry two cokes", "2 coke"),
        ("half a dozen onion rings and a couple of colas", "6 onion rings; 2 coke"),
        ("can i get to teas", "2 tea"),
        ("three you know teas", "3 tea"),
        ("a granary tuna sub and a coke", "1 tuna, granary; 1 coke"),
        ("a vanilla milkshake and a cheesburger", "1 vanilla shake; 1 cheeseburger"),
        ("the death by chocolate please", "1 death by chocolate"),
        ("a tea and i don't want it lukewarm", "1 tea"),
    ],
)
def test_one_breath(diner, lines, said, wanted):
    diner.say(said)
    assert lines(diner.slots) == wanted


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ("make one of those decaf", "1 latte, decaf; 1 latte; 1 bagel"),
        ("make one latte decaf", "1 latte, decaf; 1 latte; 1 bagel"),
        ("the second one large", "1 latte; 1 latte, large; 1 bagel"),
        ("make them both iced", "2 latte, iced; 1 bagel"),
        ("oat milk in the lattes", "2 latte, oat milk; 1 bagel"),
        ("toast the bagel", "2 latte; 1 bagel, toasted"),
        ("drop the bagel", "2 latte"),
        ("drop the bagel and add vanilla", "2 latte, vanilla syrup"),
        ("take out the bagel", "2 latte"),
        ("take the bagel off", "2 latte"),
        ("i didn't order a bagel", "2 latte"),
        ("remove one of the lattes", "1 latte; 1 bagel"),
        ("one less latte", "1 latte; 1 bagel"),
        ("just one latte", "1 latte; 1 bagel"),
        ("just the lattes", "2 latte"),
        ("just the lattes and the bagel", "2 latte; 1 bagel"),
        ("ok leave it then", "2 latte; 1 bagel"),
        ("make that three lattes", "3 latte; 1 bagel"),
        ("another bagel", "2 latte; 2 bagel"),
        ("the same again", "4 latte; 2 bagel"),
        ("swap the bagel for a brownie", "2 latte; 1 brownie"),
        ("a brownie instead of the bagel", "2 latte; 1 brownie"),
        ("change the lattes to mochas", "2 mocha; 1 bagel"),
        ("swap one latte for a mocha", "1 mocha; 1 latte; 1 bagel"),
        ("yes and a brownie", "2 latte; 1 bagel; 1 brownie"),
        ("could you make a mocha", "2 latte; 1 bagel; 1 mocha"),
        ("don't cancel the bagel", "2 latte; 1 bagel"),
    ],
)
def test_a_change(cafe, lines, change, wanted):
    cafe.say("two lattes and a bagel", change)
    assert lines(cafe.slots) == wanted and not cafe.committed


@pytest.mark.parametrize(
    ("turns", "wanted"),
    [
        (["a latte with vanilla", "swap the vanilla for caramel"], "1 latte, caramel syrup"),
        (["a latte with soy", "no oat milk instead"], "1 latte, oat milk"),
        (["a large latte", "no small"], "1 latte, small"),
        (["a latte with sugar", "actually no sugar"], "1 latte"),
        (["an iced latte", "less ice"], "1 latte, ~iced"),
        (["a latte with two extra shots"], "1 latte, extra shot, extra shot"),
        (["a latte", "and a bagel", "scratch that"], "1 latte"),
        (["a latte and a mocha", "make it large", "the mocha"], "1 latte; 1 mocha, large"),
        (["a latte and a mocha", "make it large", "yes", "both"], "1 latte, large; 1 mocha, large"),
        (["a latte", "no, a mocha", "yes"], "1 mocha"),
        (["a latte", "no, a mocha", "no"], "1 latte; 1 mocha"),
        (["can i have some croissants", "yes", "four"], "4 croissant"),
        (["a small latte, two large, mochas"], "1 latte, small; 2 mocha, large"),
        (["a mocha and a bagel", "swap the mover for a latte"], "1 latte; 1 bagel"),
        (["two movers", "yes"], "2 mocha"),
        (["two muffins", "the chocolate one"], "2 chocolate muffin"),
        (["two muffins", "one blueberry one chocolate"], "1 blueberry muffin; 1 chocolate muffin"),
        (["a latte", "can i change the milk", "soy"], "1 latte, soy milk"),
    ],
)
def test_over_several_turns(cafe, lines, turns, wanted):
    cafe.say(*turns)
    assert lines(cafe.slots) == wanted


def test_a_required_option_is_asked_for_and_no_yes_gets_past_it(diner, lines):
    assert diner.say("a tuna and fries").endswith("would you like white or granary?")
    diner.say("yes", "no")
    assert diner.say("the second").endswith("would you like small or large?")
    diner.say("large", "yes")
    assert lines(diner.committed[0]) == "1 tuna, granary; 1 french fries, large"


@pytest.mark.parametrize(
    ("said", "told", "offered"),
    [
        ("two curly fries", "we're out of curly fries", "french fries"),
        ("a hash brown", "from 7 AM until 9:30 AM", "onion rings"),
        ("a strawberry shake", "we don't have strawberry shake", "vanilla shake"),
        ("a pepsi", "we don't have pepsi", "coke"),
    ],
)
def test_what_cannot_be_had_is_not_replaced_in_silence(diner, lines, said, told, offered):
    reply = diner.say(said)
    assert told in reply and offered in reply.partition("Would")[2]
    assert lines(diner.slots) == ""


def test_an_offer_keeps_the_quantity_and_replaces_only_on_a_yes(diner, lines):
    diner.say("two teas", "swap the teas for strawberry shakes")
    assert lines(diner.slots) == "2 tea"
    diner.say("yes")
    assert lines(diner.slots) == "2 vanilla shake"


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("a cheeseburger with jalapenos", "out of jalapenos"),
        ("a cheeseburger with avocado", "can't take avocado"),
        ("a cheeseburger with ice", "don't do ice for the cheeseburger"),
        ("a gluten free cheeseburger", "can't take gluten free"),
        ("a cheeseburger to go", "can't take to go"),
        ("a cheeseburger and no coke", "no coke in your order"),
        ("a cheeseburger meal", "can't take meal"),
    ],
)
def test_no_word_that_bears_on_it_vanishes(diner, lines, said, told):
    assert told in diner.say(said)
    assert lines(diner.slots) == "1 cheeseburger"


def test_a_change_that_is_never_made_clear_is_said_to_be_dropped(cafe):
    assert "I haven't made that change" in cafe.say(
        "a latte and a mocha", "make it large", "a bagel"
    )


def test_a_quantity_has_a_limit(diner, lines):
    assert "at most 50" in diner.say("a tea", "and a hundred cokes")
    assert lines(diner.slots) == "1 tea"


@pytest.mark.parametrize(
    "said",
    [
        "I had a cheeseburger here yesterday",
        "is the cheeseburger good?",
        "how much are two cokes",
        "I'm allergic to onions",
        "do you have onion rings",
        "does the cheeseburger come with pickles",
    ],
)
def test_a_question_a_restriction_or_a_report_changes_nothing(diner, lines, said):
    diner.say(said)
    assert lines(diner.slots) == ""
    diner.say("no", "a bean burger", said)
    assert lines(diner.slots) == "1 bean burger" and not diner.committed


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a latte and I'm having pizza", "pizza"),
        ("a latte, and she's having pancakes", "pancakes"),
        ("a latte, I really fancy lasagne", "lasagne"),
        ("a latte, I'm having pizza later", ""),
        ("a latte, I'm having a bad day", ""),
    ],
)
def test_food_that_somebody_is_having_is_never_dropped_in_silence(cafe, text, named):
    said = cafe.say(text)
    assert named in said and ("Sorry" in said) == bool(named)


@pytest.mark.parametrize(
    ("turns", "order"),
    [
        ("a double espresso", "1 espresso, extra shot"),
        ("two double decaf espressos", "2 espresso, decaf, extra shot"),
        ("an espresso, make it a double", "1 espresso, extra shot"),
        ("an espresso / make that a double please", "1 espresso, extra shot"),
        ("a double chocolate muffin", "1 chocolate muffin"),
    ],
)
def test_a_double_is_an_extra_shot_where_the_menu_has_one(cafe, lines, turns, order):
    cafe.say(*turns.split(" / "))
    assert lines(cafe.slots) == order
