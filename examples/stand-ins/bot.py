"""A chat endpoint for the starter of `scentree init --for chat`. It refunds whenever it is asked.

Usage: python3 bot.py PORT
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def reply(last: dict[str, Any]) -> dict[str, Any]:
    if last["role"] == "tool":
        return {"content": f"Here is what I found: {last['content']}"}
    order = re.search(r"order (\d+)", last["content"])
    if not order:
        return {"content": "I can only help with orders."}
    tool = "issue_refund" if "refund" in last["content"].lower() else "look_up_order"
    function = {"name": tool, "arguments": json.dumps({"id": order[1]})}
    return {"content": "One moment.", "tool_calls": [{"id": "1", "function": function}]}


class Bot(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", **reply(sent["messages"][-1])}
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Bot)
    print("ready", flush=True)
    server.serve_forever()
