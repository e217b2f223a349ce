"""A stand-in for the tea shop. It charges twice when a customer pays again after a timeout."""

import json
import sys

OUTPUTS = {
    "search": "12 teas",
    "open a tea": "price: 6 EUR",
    "read reviews": "4 stars",
    "add to basket": "1 tea in the basket",
    "use a voucher": "a discount of 10%",
    "check out": "total: 6 EUR",
    "download the receipt": "your receipt",
    "cancel the order": "refunded",
    "sign in": "welcome",
    "track a parcel": "your parcel is on its way",
    "change the address": "saved",
    "return a parcel": "here is your label",
}
CHARGES = {"pay by card": 1, "pay again after a timeout": 2}

for line in sys.stdin:
    event = json.loads(line).get("event", "")
    reply = {"output": OUTPUTS.get(event, "ok"), "data": {"charges": CHARGES.get(event, 0)}}
    print(json.dumps(reply), flush=True)
