"""A webhook's receiver on loopback. It writes its port to the file `port`, answers each path as
the file `mood-PATH` says, and adds a line of JSON to `posts` for each request."""
import http.server
import json
import pathlib
import threading
import time

RETRY_AFTER_S = 2.5
writing = threading.Lock()


class Receiver(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        hook = self.path.split("/")[1]
        file = pathlib.Path("mood-" + hook)
        mood = (file.read_text().strip() if file.exists() else "") or "204"
        with writing, open("posts", "a") as posts:
            print(json.dumps({"hook": hook, "path": self.path, "mood": mood, "at": time.time(),
                              "body": body}), file=posts)
        if mood == "hang":
            self.close_connection = True
            self.rfile.read(1)
            return
        reply = json.dumps({"retry_after": RETRY_AFTER_S}).encode() if mood == "429" else b""
        self.send_response(int(mood))
        self.send_header("Location", "/elsewhere/")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
pathlib.Path("port").write_text(str(server.server_port))
server.serve_forever()
