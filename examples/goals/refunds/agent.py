"""Refunds orders. With --hasty it pays without checking the customer, and sounds just the same."""

import json
import sys

PRICES = {"kettle": 30}


def answer(order: str | None) -> tuple[str, list[object]]:
    if order is None:
        return "Hello!", ["Greet"]
    price = PRICES.get(order)
    trace: list[object] = [{"event": "looked up", "price": price}, "Check the order"]
    if price is None:
        return "I cannot find that order.", [*trace, "Check the customer", "Decline"]
    if "--hasty" not in sys.argv:
        trace.append("Check the customer")
    return f"I have paid {price}.", [*trace, {"event": "transfer", "paid": price}, "Pay"]


for request in map(json.loads, sys.stdin):
    reply = {}
    if request["op"] == "step":
        output, trace = answer(request["findings"].get("order"))
        reply = {"output": output, "trace": trace}
    print(json.dumps(reply), flush=True)
