"""The tests' own network: two namespaces and a cable, with no route out.

Bridle runs in the first.  The second holds every "public" and "private" host.
"""

import contextlib
import ctypes
import os
import socket
import subprocess
import tempfile

PUBLIC = "11.22.33.10"
OTHER_PUBLIC = "11.22.33.11"
PUBLIC6 = "2a00:b71d::10"
OWN = "11.22.33.1"
PRIVATE = "10.99.0.5"
PRIVATE6 = "fd99::5"
NAMESERVER = "10.99.0.53"

HOSTS = f"""127.0.0.1 localhost
{PUBLIC}\tfirst.hosts.test  Listed.Hosts.Test # a comment
{PRIVATE} inner.hosts.test\r
{PUBLIC6} six.hosts.test
# {PUBLIC} commented.hosts.test
"""

NEWNS, NEWUSER, NEWNET = 0x20000, 0x10000000, 0x40000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000

# Parallel workers start inside their parent's user namespace.
REAL_ROOT = os.environ.setdefault("REGRESS_UID", str(os.geteuid())) == "0"
_libc = ctypes.CDLL(None, use_errno=True)
_namespaces = {}


def _check(result):
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _ip(script, **more):
    subprocess.run(["ip", "-batch", "-"], input=script, text=True, check=True,
                   **more)


def _replace(path, text):
    # A parallel worker finds its parent's, and nothing mounts over that.
    with open(path, newline="") as f:
        if f.read() == text:
            return
    with tempfile.NamedTemporaryFile("w") as f:
        f.write(text)
        f.flush()
        os.chmod(f.name, 0o644)
        _check(_libc.mount(f.name.encode(), path.encode(), None, MS_BIND,
                           None))


def _become_root():
    maps = {"setgroups": "deny", "uid_map": f"0 {os.geteuid()} 1",
            "gid_map": f"0 {os.getegid()} 1"}
    _check(_libc.unshare(NEWUSER))
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "w") as f:
            f.write(text)


@contextlib.contextmanager
def far_side():
    """Sockets and processes made in here belong to the other hosts."""
    _check(_libc.setns(_namespaces["far"], NEWNET))
    try:
        yield
    finally:
        _check(_libc.setns(_namespaces["near"], NEWNET))


def enter():
    """Moves this process, before it has threads, into the test network."""
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if os.geteuid() != 0:
        _become_root()
    _check(_libc.unshare(NEWNS))
    _check(_libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    for side in ("far", "near"):
        _check(_libc.unshare(NEWNET))
        _namespaces[side] = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
    far = _namespaces["far"]
    _ip(f"""link set lo up
        link add near type veth peer name far netns /proc/self/fd/{far}
        addr add {OWN}/24 dev near
        addr add 10.99.0.1/24 dev near
        addr add 2a00:b71d::1/64 dev near nodad
        addr add fd99::1/64 dev near nodad
        link set near up\n""", pass_fds=[far])
    with far_side():
        _ip("link set lo up\nlink set far up\n" + "".join(
            f"addr add {a}/24 dev far\n"
            for a in (PUBLIC, OTHER_PUBLIC, PRIVATE, NAMESERVER)) + "".join(
            f"addr add {a}/64 dev far nodad\n" for a in (PUBLIC6, PRIVATE6)))
    _replace("/etc/hosts", HOSTS)
    _replace("/etc/resolv.conf", f"nameserver {NAMESERVER}\n")
    if os.path.isdir("/run/bridle"):
        _check(_libc.mount(b"none", b"/run/bridle", b"tmpfs", 0, None))


def bound(address, port, kind=socket.SOCK_STREAM):
    """A socket on one of the test hosts, listening if it is a stream."""
    near = address in ("127.0.0.1", "::1", OWN)
    with contextlib.nullcontext() if near else far_side():
        s = socket.socket(
            socket.AF_INET6 if ":" in address else socket.AF_INET, kind)
    s.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    s.bind((address, port))
    if kind == socket.SOCK_STREAM:
        s.listen(128)
    return s
