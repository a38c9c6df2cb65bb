"""Software that we did not write, to be driven."""

import contextlib
import pathlib
import sqlite3
import subprocess
import sys

import network
from harness import MODULES

HERE = pathlib.Path(__file__).parent / "pages"


class Admin:
    """Django's admin on a public test host."""

    def __init__(self, path, language):
        self.database = path / "admin.sqlite"
        with network.bound(network.PUBLIC, 0) as s:
            self.url = f"http://a.test:{s.getsockname()[1]}/admin/"
            self.process = subprocess.Popen(
                [sys.executable, HERE.parent / "django_admin.py",
                 str(s.fileno()),
                 self.database, language], pass_fds=[s.fileno()],
                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout.readline() == b"ready\n"

    def sign_in(self, b):
        b.navigate(url=self.url)
        b.fill(target="username", value="root")
        b.fill(target="password", value="oats and hay")
        return b.click(target="[type=submit]")

    def groups(self):
        with contextlib.closing(sqlite3.connect(self.database)) as db:
            return sorted(n for n, in db.execute("select name from auth_group"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()


def react_form(site):
    for name in ("react", "react-dom"):
        site.route(f"/{name}.js", headers={"Content-Type": "text/javascript"},
                   body=(MODULES / name / "umd" /
                         f"{name}.production.min.js").read_bytes())
    return site.page((HERE / "react.html").read_text())
