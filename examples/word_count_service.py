"""A service on a Unix socket, with the standard library alone. It counts the words of a text.

Usage: python3 examples/word_count_service.py TOKEN_FILE SOCKET
"""

import hmac
import json
import socketserver
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

if len(sys.argv) != 3:
    sys.exit(__doc__)
AUTHORIZATION = f"Bearer {Path(sys.argv[1]).read_text('utf-8-sig').strip()}".encode()
SOCKET = Path(sys.argv[2])


class WordCount(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # Any process that can open the socket can name a caller. Only the token shows that the listener did.
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), AUTHORIZATION):
            return self.answer(401, {"error": "unauthorized"})
        text = json.loads(body).get("text")
        if not isinstance(text, str):
            return self.answer(400, {"error": "text_required"})
        self.answer(200, {"words": len(text.split()), "caller": self.headers.get("X-ANet-Caller")})

    def answer(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def address_string(self):
        return "local"  # A Unix socket's client has no address to log.


class Server(socketserver.ThreadingUnixStreamServer):
    request_queue_size = 128  # With the default of 5, a burst of calls is refused.


SOCKET.unlink(missing_ok=True)
with Server(str(SOCKET), WordCount) as server:
    print(f"Serving unix://{SOCKET}:/count", flush=True)
    server.serve_forever()
