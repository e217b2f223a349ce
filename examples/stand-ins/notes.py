"""A service for the starter of `scentree init --for service`. It has one bug.

Usage: python3 notes.py PORT
"""

import json
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NOTES: dict[str, dict[str, str]] = {}


class Notes(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "text" not in sent:
            return self.answer(400, {"error": "a note needs a text"})
        note = {"id": uuid.uuid4().hex[:12], "text": sent["text"]}
        NOTES[f"/notes/{note['id']}"] = note
        return self.answer(201, note)

    def do_GET(self) -> None:
        self.answer(200 if self.path in NOTES else 404, NOTES.get(self.path))

    def do_DELETE(self) -> None:
        # The bug: the note stays.
        self.answer(204 if self.path in NOTES else 404, None)

    def answer(self, status: int, body: dict[str, str] | None) -> None:
        self.send_response_only(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Notes)
    print("ready", flush=True)
    server.serve_forever()
