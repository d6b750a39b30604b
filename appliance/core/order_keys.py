"""What an order's record and its action get, beside the slots."""

ITEMS, LINE_TOTALS, TOTAL, CURRENCY, ORDER_NUMBER = ORDER_KEYS = (
    *("items", "line_totals", "total", "currency", "order_number"),
)
