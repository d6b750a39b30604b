"""Sends an action's HTTP request: once, to that address alone, with no proxy and no redirect."""

import http.client
import socket
import threading
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

from appliance.actions.replies import LARGEST_REPLY, ActionReply
from appliance.settings.actions import Action


def send_request(action: Action, payload: bytes, key: str) -> ActionReply:
    """Until it connects, nothing can have been done. After that, silence proves nothing."""
    deadline = time.monotonic() + action.timeout_s
    address = urlsplit(action.url)
    secure = address.scheme == "https"
    connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
    with closing(connect(address.netloc, timeout=action.timeout_s)) as connection:
        try:
            headers = _headers(action, key)
            connection.connect()
        except (OSError, ValueError) as error:
            return ActionReply("failed", detail=f"not sent: {error}")
        if (left := deadline - time.monotonic()) <= 0:
            return ActionReply("failed", detail="not sent: connecting took too long")
        # A socket's own timeout starts again with every byte that trickles in.
        limit = threading.Timer(left, _hang_up, [connection.sock])
        limit.start()
        try:
            target = (address.path or "/") + (f"?{address.query}" if address.query else "")
            body = None if action.method == "GET" else payload
            connection.request(action.method, target, body, headers)
            response = connection.getresponse()
            content = response.read(LARGEST_REPLY)
        except (OSError, http.client.HTTPException) as error:
            return ActionReply("unknown", detail=f"no reply: {type(error).__name__}")
        finally:
            limit.cancel()
    if time.monotonic() >= deadline:
        return ActionReply("unknown", detail=f"no whole reply within {action.timeout_s:g} s")
    status = f"HTTP status {response.status}"
    # A read of a given size does not complain when the connection ends before the body does.
    is_cut = bool(response.length) and len(content) < LARGEST_REPLY
    if 400 <= response.status < 500:
        return ActionReply("failed", b"" if is_cut else content, status)
    if is_cut:
        return ActionReply("unknown", detail=f"{status}, but the reply broke off")
    return (
        ActionReply("done", content)
        if 200 <= response.status < 300
        else ActionReply("unknown", detail=status)
    )


def _headers(action: Action, key: str) -> dict[str, str]:
    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    if action.token_file:
        token = action.token_file.read_text("utf-8-sig").strip()
        if not (token and token.isascii() and token.isprintable()):
            raise ValueError(f"{action.token_file} should hold the token alone, on one line")
        headers["Authorization"] = f"Bearer {token}"
    return headers | {name.title(): value for name, value in action.headers.items()}


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
