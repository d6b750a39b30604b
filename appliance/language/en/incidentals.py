"""What varies between two wordings of one question: politeness, places, dates and brands.

Each is added to some unrelated questions. The directions in which that moves their embeddings are
the ones that matching should care least about.
"""

QUESTIONS = (
    "where can i get a haircut",
    "how much is a ticket",
    "is the pool open",
    "i need a doctor",
    "what should i wear",
    "can i bring my dog",
    "how do i return a parcel",
    "who fixes bicycles",
)

_PLACES = (
    "france, japan, brazil, canada, kenya, india, mexico, italy, china, australia, egypt, germany, "
    "russia, thailand, ireland, peru, london, paris, chicago, new york, boston, tokyo, dallas, "
    "seattle, miami, rome, los angeles, denver, texas, florida, sydney, berlin, spain, africa, "
    "europe, the us"
)
_CIRCUMSTANCES = (
    "on monday, on friday, tomorrow, next week, in march, on june 5th, from the 3rd to the 9th, "
    "last month, this weekend, today, in october, at 5 pm, right now, recently, for 20 dollars, "
    "for two people, for $300, this year, at walmart, with amazon, at starbucks, with verizon, "
    "at target, with delta, at wells fargo, with hilton, at costco, with comcast, at citibank, "
    "with united, at tesco, with toyota"
)

FRAMES = (
    *(f"{{}} in {place}" for place in _PLACES.split(", ")),
    *(f"{{}} {circumstance}" for circumstance in _CIRCUMSTANCES.split(", ")),
    "can you tell me {}",
    "i'd like to know {}",
    "please {}",
    "i need to know {}",
    "do you know {}",
    "{} please",
    "hi, i was wondering {}",
    "could you help me find out {}",
    "let me know {}",
    "i want to know {}, thanks",
    "tell me {}",
    "is it possible to see {}",
)
