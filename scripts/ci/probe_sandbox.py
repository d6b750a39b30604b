"""For scripts/ci/check_install: does what the service and its actions do, in the unit's sandbox."""

import ctypes
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from appliance.actions.command import run_command
from appliance.actions.web import send_request
from appliance.audio.io.realtime import ask_for_real_time, lock_memory
from appliance.settings.actions import Action


class Kitchen(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()


server = HTTPServer(("127.0.0.1", 0), Kitchen)
threading.Thread(target=server.handle_request, daemon=True).start()
request = Action(url=f"http://localhost:{server.server_port}/")
command = Action(command=("sh", "-ec", "cat >/tmp/order; cp -p /tmp/order $APPLIANCE_DATA"))
results = {
    "an HTTP action": send_request(request, b"{}", "key").outcome == "done",
    "a command action": run_command(command, b"{}", "key").outcome == "done",
    "real-time priority": ask_for_real_time(),
    "locked memory": lock_memory(),
    "reading the clock's state": ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(256)) >= 0,
    "the load": os.access("/proc/loadavg", os.R_OK),
    "settings are read-only": not os.access("/etc/voice-appliance", os.W_OK),
    "homes are hidden": not os.access("/home", os.R_OK),
}
print(results)
raise SystemExit(not all(results.values()))
