"""The last check of an order before its commit, and its number for the day."""

from dataclasses import replace

from appliance.core.order_keys import ORDER_NUMBER, TOTAL
from appliance.dialogue.orders import prompting, telling
from appliance.dialogue.orders.order import money, total_of
from appliance.dialogue.protocol import Commit, Record
from appliance.dialogue.step_context import StepContext


def is_ready(step: StepContext) -> bool:
    """All of it has been heard, and the tables still say what they said then."""
    order = step.order
    stands = prompting.editor(step).finished().lines == order.lines
    if not (stands and order.lines) or order.doubted or order.notices or step.draft.untaken:
        return False
    return not telling.unheard(step) and prompting.open_question(step) is None


def numbered(
    step: StepContext, record: Record, spoken: dict[str, str]
) -> tuple[Commit, dict[str, str]]:
    """The commit, and the values for the sentence that follows it."""
    day, last = step.state.last_order
    number = last + 1 if day == step.now.date() else 1
    step.state = replace(step.state, last_order=(step.now.date(), number))
    total = total_of(step.menu, step.order.lines)
    arguments = {ORDER_NUMBER: number, **record.arguments}
    record = replace(record, arguments=arguments, confirmation=telling.whole_read_back(step))
    told = {ORDER_NUMBER: str(number), TOTAL: "" if total is None else money(step.menu, total)}
    return Commit(record), spoken | told
