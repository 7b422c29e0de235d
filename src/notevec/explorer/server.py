"""`notevec explore`: the explorer on loopback."""

import secrets
import socket
from contextlib import suppress

import uvicorn

from notevec.api.study import Finished
from notevec.errors import UserError
from notevec.explorer.app import make_app

_USUAL_PORT = 8765


def _listen(port: int | None) -> socket.socket:
    """Without a port: the usual one, so that links last, or else any that is free."""
    for choice in (_USUAL_PORT, 0) if port is None else (port,):
        with suppress(OSError, OverflowError):
            listener = socket.create_server(("127.0.0.1", choice))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise UserError(f"port {port} is taken or not allowed; choose another with --port")


def serve(study: Finished, port: int | None) -> None:
    """No browser is opened, since its command line would show the token to every user of the machine."""
    token, listener = secrets.token_urlsafe(24), _listen(port)
    server = uvicorn.Server(
        uvicorn.Config(make_app(study, token), log_level="warning", access_log=False, proxy_headers=False)
    )
    print(f"Open http://127.0.0.1:{listener.getsockname()[1]}/?token={token}\nCtrl-C stops the explorer.", flush=True)
    with suppress(KeyboardInterrupt):
        server.run([listener])
