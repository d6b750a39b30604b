"""A small agent for benchmarks and tests: one answer, and a form with two slots."""


def booking_agent(
    parking: str = "Behind the building.",
    request: str = "I'd like to book a table",
    how_many: str = "How many?",
    confirm: str = "For {people}, {place}. Correct?",
    done: str = "Booked.",
) -> str:
    """Its settings file. The default replies are short, for runs in real time."""
    return f"""
[[answer]]
ask = ["Where can I park?", "Is there a car park?"]
say = "{parking}"

[[form]]
name = "booking"
ask = ["{request}", "A table for two, please"]
confirm = "{confirm}"
done = "{done}"
slot = [
    {{ name = "people", type = "number", units = ["people"], question = "{how_many}" }},
    {{ name = "place", type = "choice", choices = ["inside", "outside"], question = "Where?" }},
]
"""
