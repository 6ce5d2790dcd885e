"""Runs an agent. Its fixed port becomes a free one on loopback, whose origin is written to descriptor 3."""

import os
import runpy
import socket
import sys

FIXED_PORT = int(os.environ.pop("AGENTCORE_LOCAL_PORT"))
LOOPBACK = {socket.AF_INET: ("127.0.0.1", "127.0.0.1"), socket.AF_INET6: ("::1", "[::1]")}
original_bind = socket.socket.bind


def bind(self, address):
    if self.family not in LOOPBACK or address[1] != FIXED_PORT:
        return original_bind(self, address)
    host, in_url = LOOPBACK[self.family]
    original_bind(self, (host, 0))
    os.write(3, f"http://{in_url}:{self.getsockname()[1]}\n".encode())


socket.socket.bind = bind
sys.argv = sys.argv[1:]
sys.path[:1] = [os.path.dirname(os.path.abspath(sys.argv[0])), os.getcwd()]
runpy.run_path(sys.argv[0], run_name="__main__")
