import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hook(BaseHTTPRequestHandler):
    """Answers with the status that the path starts with, or else never finishes answering."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, self.headers.get("Authorization"), body))
        status = self.path.split("/")[1]
        if status == "trickle":
            while not self.server.stopping.wait(0.02):
                self.wfile.write(b"H")
        elif status == "echo":
            self.wfile.write(self.path.encode() + b"\r\n\r\n")
        elif status != "drop":
            self.send_response(int(status))
            self.send_header("Location", "/200/elsewhere")
            self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.requests, server.stopping = [], threading.Event()
        server.handle_error = lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.stopping.set()
        server.shutdown()
