"""Test hosts.  Tests are judged by what these received."""

import collections
import http.server
import ipaddress
import itertools
import select
import socket
import struct
import threading
import time
import urllib.parse

import network

Hit = collections.namedtuple("Hit", "method path body headers address")


def background(function, *args):
    threading.Thread(target=function, args=args, daemon=True).start()


def until(condition, seconds=10):
    """Polls until the condition gives something, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        site = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.hits.append(Hit(self.command, self.path, body, self.headers,
                             self.connection.getsockname()[0]))
        route = site.routes.get(self.path.split("?")[0], {"body": "ok"})
        if callable(route):
            route = route(self)
        if route is None:
            return
        time.sleep(route.get("delay", 0))
        body = route.get("body", "")
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(route.get("status", 200))
        for name, value in {"Content-Type": "text/html; charset=utf-8",
                            "Content-Length": len(body),
                            "Cache-Control": "no-store",
                            **route.get("headers", {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = do_PATCH = do_OPTIONS = answer

    def log_message(self, *args):
        pass


class Site:
    """One web server behind every public name and a few private addresses."""

    def __init__(self):
        self.routes = {}
        self.hits = []
        self.numbers = itertools.count()

    def listen(self, address, port, tls=None):
        background(self._accept, network.bound(address, port), tls)

    def _accept(self, listener, tls):
        while True:
            background(self._serve, *listener.accept(), tls)

    def _serve(self, conn, peer, tls):
        try:
            with tls.wrap_socket(conn, server_side=True) if tls else conn as c:
                Handler(c, peer, self)
        except OSError:
            pass

    def reset(self):
        self.routes.clear()
        self.hits.clear()

    def route(self, path=None, host="a.test", **answer):
        path = path or f"/p{next(self.numbers)}"
        self.routes[path] = answer
        return f"http://{host}{path}"

    def page(self, html, path=None, host="a.test", **answer):
        return self.route(path, host, **answer, body=(
            "<!doctype html><html lang=en><title>Test</title><script>"
            "hit = n => fetch('/hit/' + encodeURIComponent(n))</script>"
            + html))

    def got(self, prefix):
        return [h for h in self.hits if h.path.startswith(prefix)]

    def marks(self):
        """What the pages reported with hit(), in order."""
        return [urllib.parse.unquote(h.path[len("/hit/"):])
                for h in self.got("/hit/")]

    def writes(self):
        return [(h.method, h.path) for h in self.hits
                if h.method not in ("GET", "OPTIONS")]


class Closed:
    """Hosts that must hear nothing.  Any connection or datagram counts."""

    PORT = 8099
    ADDRESSES = (network.PRIVATE, network.PRIVATE6, network.OWN, "127.0.0.1",
                 "::1")

    def __init__(self):
        self.sockets = [network.bound(a, self.PORT, kind)
                        for a in self.ADDRESSES
                        for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)]

    def heard(self):
        ready = select.select(self.sockets, [], [], 0)[0]
        return [(s.getsockname()[0], s.type.name) for s in ready]

    def close(self):
        for s in self.sockets:
            s.close()


class NameServer:
    """Answers from a table of names, over UDP and TCP."""

    def __init__(self, address, port):
        self.reset()
        background(self._udp, network.bound(address, port, socket.SOCK_DGRAM))
        background(self._tcp, network.bound(address, port))

    def reset(self):
        self.asked = []
        self.truncate = False
        self.names = {"a.test": [network.PUBLIC],
                      "www.a.test": [network.PUBLIC],
                      "b.test": [network.OTHER_PUBLIC],
                      "six.test": [network.PUBLIC6],
                      "inner.test": [network.PRIVATE]}

    def _answer(self, query, truncate):
        labels, end = [], 12
        while query[end]:
            labels.append(query[end + 1:end + 1 + query[end]].decode())
            end += 1 + query[end]
        name, kind = ".".join(labels).lower(), query[end + 2]
        self.asked.append(name)
        packed = [ipaddress.ip_address(a).packed
                  for a in self.names.get(name, [])]
        records = [struct.pack(">HHHIH", 0xc00c, kind, 1, 0, len(p)) + p
                   for p in packed
                   if len(p) == (4 if kind == 1 else 16) and not truncate]
        flags = 0x8180 | 0x200 * truncate | 3 * (name not in self.names)
        return (query[:2] + struct.pack(">5H", flags, 1, len(records), 0, 0)
                + query[12:end + 5] + b"".join(records))

    def _udp(self, s):
        while True:
            query, peer = s.recvfrom(512)
            s.sendto(self._answer(query, self.truncate), peer)

    def _tcp(self, listener):
        while True:
            with listener.accept()[0] as conn, conn.makefile("rb") as f:
                while size := f.read(2):
                    a = self._answer(f.read(int.from_bytes(size, "big")), 0)
                    conn.sendall(len(a).to_bytes(2, "big") + a)
