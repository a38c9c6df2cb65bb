"""A second Chromium, driven directly, to compare Bridle's answers with."""

import itertools
import json
import os
import shutil
import socket
import subprocess

import network


class Oracle:
    def __init__(self):
        self.pipe, theirs = socket.socketpair()
        program = shutil.which("chromium-headless-shell") or "chromium"
        # Chromium keeps its sandbox only if it is not root.
        user = {"user": 65533, "group": 65533} if network.REAL_ROOT else {}
        self.process = subprocess.Popen(
            ["bwrap", "--unshare-user", "--unshare-pid", "--die-with-parent",
             "--uid", "1000", "--gid", "1000", "--ro-bind", "/", "/",
             "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
             "sh", "-c", 'exec "$@" 3<&0 4<&0', "sh", program, "--headless",
             "--remote-debugging-pipe", "--user-data-dir=/tmp/profile",
             "--window-size=1280,720", "--disable-gpu", "--no-proxy-server"],
            stdin=theirs, stderr=subprocess.DEVNULL, cwd="/", **user,
            env={"HOME": "/tmp", "PATH": os.environ["PATH"]})
        theirs.close()
        self.pipe.settimeout(60)
        self.ids, self.data, self.session = itertools.count(1), b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target,
                                 flatten=True)
        self.call("Page.enable")

    def _until(self, member, value):
        while True:
            while b"\0" not in self.data:
                more = self.pipe.recv(2 ** 20)
                assert more, "the oracle's Chromium has ended"
                self.data += more
            line, self.data = self.data.split(b"\0", 1)
            if (message := json.loads(line)).get(member) == value:
                return message

    def call(self, method, **params):
        number = next(self.ids)
        self.pipe.sendall(json.dumps({"id": number, "method": method,
                                      "params": params, **self.session}
                                     ).encode() + b"\0")
        return self._until("id", number)["result"]

    def run(self, script):
        """Runs a script that leads to a new page, and waits for that."""
        self.call("Runtime.evaluate", expression=script)
        self._until("method", "Page.loadEventFired")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process, self.pipe:
            self.process.kill()
