"""A closed host hears nothing, by whatever way a page or an agent tries."""

import shlex
import ssl
import subprocess

import pytest

import network
from network import OWN, PRIVATE, PRIVATE6, PUBLIC, PUBLIC6
from servers import NameServer, until

SPELLINGS = [
    PRIVATE, f"{PRIVATE}.", "012.0143.0.05", "0xa.0x63.0.0x5", "0x0a630005",
    "174260229", "10.6488069", "10.99.5", "%31%30.99.0.5", "10%2e99.0.5",
    "１０.９９.０.５", "10。99。0。5", f"[::ffff:{PRIVATE}]", "[::ffff:a63:5]",
    f"[{PRIVATE6}]", "[FD99:0:0:0:0:0:0:5]", "127.0.0.1", "127.1", "0177.1",
    "2130706433", "[::1]", "[0:0:0:0:0:0:0:1]", "0.0.0.0", "0", "[::]",
    "localhost", "LOCALHOST.", "x.localhost", "ｌocalhost", "local\thost", OWN,
    "inner.test", "inner.test.", "INNER.test", "inner.hosts.test",
]


def test_direct_navigation_in_each_spelling(b, closed):
    for host in SPELLINGS:
        for scheme in ("http://", "https://", "HTTP:\\\\"):
            reply = b.refused("navigate", url=f"{scheme}{host}:8099/",
                              force=True)
            assert reply["zone"] == "black", host
            assert reply["rule"].startswith("egress:"), (host, reply)
    assert closed.heard() == []


def test_an_opened_host_does_hear(home, closed):
    b = home.mcp("--allow", f"{PRIVATE}:8099", conf="ActionTimeout 3s")
    b.call("navigate", url="http://0x0a630005:8099/")
    assert closed.heard() == [(PRIVATE, "SOCK_STREAM")]


WAYS = {
    "refresh": "<meta http-equiv=refresh content='0;url=http://HOST/'>",
    "location": "<script>location = 'http://HOST/'</script>",
    "form": "<form action='http://HOST/' id=f></form>"
            "<script>f.submit()</script>",
    "image": "<img src='http://HOST/'>",
    "style": "<link rel=stylesheet href='http://HOST/'>",
    "frame": "<iframe src='http://HOST/'></iframe>",
    "object": "<object data='http://HOST/'></object>",
    "fetch": "<script>fetch('http://HOST/', {mode: 'no-cors'})</script>",
    "events": "<script>new EventSource('http://HOST/')</script>",
    "beacon": "<script>navigator.sendBeacon('http://HOST/', 'x')</script>",
    "popup": "<script>open('http://HOST/')</script>",
    "noopener": "<script>open('http://HOST/', '', 'noopener')</script>",
    "websocket": "<script>new WebSocket('ws://HOST/')</script>",
    "worker": "<script>new Worker('/fetch.js')</script>",
    "worker-websocket": "<script>new Worker('/socket.js')</script>",
    "shared-worker": "<script>new SharedWorker('/fetch.js')</script>",
    "service-worker":
        "<script>navigator.serviceWorker.register('/fetch.js')</script>",
    "prefetch": "<link rel=prefetch href='http://HOST/'>",
}


def refusals(b, first):
    """The refusals that replies tell of, once there are some."""
    return first.events("refused") or until(
        lambda: b.tab_list().events("refused"))


@pytest.mark.parametrize("way", WAYS)
def test_a_page_cannot_reach_a_closed_host(home, site, closed, way):
    # Only a secure context has service workers, and localhost is one.
    b = home.mcp("--allow", "localhost:3000")
    script = {"Content-Type": "text/javascript"}
    for n, host in enumerate([f"{PRIVATE}:8099", "inner.test:8099"]):
        site.route(f"/{n}fetch.js", headers=script,
                   body=f"fetch('http://{host}/', {{mode: 'no-cors'}})")
        site.route(f"/{n}socket.js", headers=script,
                   body=f"new WebSocket('ws://{host}/')")
        html = WAYS[way].replace("HOST", host).replace("('/", f"('/{n}")
        first = b.call("navigate", url=site.page(html, host="localhost:3000"))
        told = refusals(b, first)
        assert told and told[0]["rule"] == "egress:private", first
        assert host in told[0]["message"]
        assert any(host in r["error"] for r in home.audit(result="blocked"))
    assert closed.heard() == []


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect(b, site, closed, status):
    for host in (PRIVATE, "0x7f.1", "inner.test"):
        url = site.route(status=status,
                         headers={"Location": f"http://{host}:8099/"})
        assert b.refused("navigate", url=url)["rule"] == "egress:private"
    assert len(site.got("/p")) == 3 and closed.heard() == []


def test_webrtc(show, site, closed):
    show(f"""<script>
        const c = new RTCPeerConnection({{iceServers: [
            {{urls: ["stun:{PRIVATE}:8099", "stun:127.0.0.1:8099"]}},
            {{urls: ["turn:{PRIVATE}:8099", "turn:{OWN}:8099?transport=tcp"],
              username: "u", credential: "c"}}]}});
        c.createDataChannel("x");
        c.setLocalDescription().then(() => hit("gathering"));
        setTimeout(() => hit("over"), 2000)</script>""")
    assert until(lambda: site.marks() == ["gathering", "over"])
    assert closed.heard() == []


def test_rebinding(b, site, dns, closed):
    dns.names["turn.test"] = [PUBLIC]
    reply = b.navigate(url=site.page(
        "<button onclick=\"fetch('http://turn.test:8099/')"
        ".catch(() => hit('failed'))\">Again</button>", host="turn.test"))
    assert reply["address"] == PUBLIC
    dns.names["turn.test"] = [PRIVATE]
    assert b.click(target="Again").events("refused")[0]["rule"] == \
        "egress:private"
    assert until(site.marks) == ["failed"] and closed.heard() == []


def test_rebinding_of_the_same_origin(b, site, dns):
    dns.names["turn.test"] = [PUBLIC]
    url = site.page("hi", host="turn.test", headers={"Connection": "close"})
    site.route("/robots.txt", headers={"Connection": "close"})
    b.navigate(url=url)
    dns.names["turn.test"] = [PRIVATE]
    assert PRIVATE in b.refused("navigate", url=url)["message"]
    assert {h.address for h in site.hits} == {PUBLIC}


def test_an_answer_that_mixes_open_and_closed(b, site, dns):
    dns.names["mixed.test"] = [PUBLIC, PRIVATE]
    b.refused("navigate", url=site.page("hi", host="mixed.test"))
    assert site.hits == []


@pytest.mark.parametrize("host, address", [
    ("localhost:3000", "127.0.0.1"), ("127.0.0.1:3000", "127.0.0.1"),
    ("inner.test", PRIVATE), (f"[{PRIVATE6}]", PRIVATE6)])
def test_the_refusal_gives_the_allow_that_opens_it(home, site, host, address):
    url = site.page("hi", host=host)
    words = shlex.split(home.mcp().refused("navigate", url=url)["howToRun"])
    assert site.hits == []
    rule = words[words.index("--allow") + 1]
    assert home.mcp("--allow", rule).navigate(url=url)["address"] == address
    assert home.audit(result="success")[-1]["address"] == address


@pytest.mark.parametrize("conf, host, rule", [
    ("Allow localhost:3001", "localhost:3000", "egress:private"),
    ("Allow 127.0.0.1:3000", "localhost:3000", "egress:private"),
    ("Allow inner.test", "inner.test", "egress:private"),
    ("Allow 10.0.0.0/8", "inner.test", "egress:private"),
    ("Allow inner.test to 10.98.0.0/16", "inner.test", "egress:private"),
    ("Allow a.test\nDeny a.test", "a.test", "egress:deny"),
    ("Deny *.a.test", "www.a.test", "egress:deny"),
    ("Deny 11.22.33.0/24", "a.test", "egress:deny"),
    ("Deny a.test:8080", "a.test.:8080", "egress:deny"),
    ("Hosts listed\nAllow b.test", "a.test", "egress:unlisted"),
    ("Allow 10.0.0.0/8", PRIVATE, None),
    ("Allow *.test to 10.99.0.0/16", "inner.test", None),
    ("Deny *.a.test", "a.test", None),
    ("Deny a.test:8080", "a.test", None),
    ("Hosts listed\nAllow a.test", "a.test", None)])
def test_rules(home, site, conf, host, rule):
    reply = home.mcp(conf=conf).call("navigate", url=site.page("", host=host))
    assert reply.get("rule") == rule and reply["success"] == (rule is None)
    assert bool(site.hits) == (rule is None)


def test_names(b, site, dns):
    dns.names["xn--bcher-kva.test"] = [PUBLIC]
    for host, address in [
            ("six.test", PUBLIC6), (f"[{PUBLIC6}]", PUBLIC6),
            ("Bücher.test", PUBLIC), ("a.test.", PUBLIC),
            ("listed.hosts.test", PUBLIC), ("six.hosts.test", PUBLIC6)]:
        assert b.navigate(url=site.page("", host=host))["address"] == address
    assert not [n for n in dns.asked if n.endswith("hosts.test")]
    reply = b.fails("navigation_failed", "navigate",
                    url="http://commented.hosts.test/")
    assert "not found" in reply["message"]
    assert "refused" in b.fails("navigation_failed", "navigate",
                                url="http://a.test:8098/")["message"]


def test_a_truncated_answer_is_asked_again_over_tcp(b, site, dns):
    dns.truncate = True
    assert b.navigate(url=site.page(""))["address"] == PUBLIC


def test_nameserver(home, site, dns):
    other = NameServer(PRIVATE, 5353)
    other.names = {"a.test": [network.OTHER_PUBLIC]}
    b = home.mcp(conf=f"Nameserver {PRIVATE}:5353")
    assert b.navigate(url=site.page(""))["address"] == network.OTHER_PUBLIC
    assert dns.asked == []


def test_https(home, site):
    key, cert = home.path / "key.pem", home.path / "cert.pem"
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 "
        "-nodes -days 2 -subj /CN=Test -addext subjectAltName=DNS:a.test "
        f"-keyout {key} -out {cert}".split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert, key)
    site.listen(PUBLIC, 443, tls)
    url = site.page("<h1>Safe</h1>").replace("http:", "https:")

    reply = home.mcp().fails("navigation_failed", "navigate", url=url)
    assert "TrustCA" in reply["message"] and site.hits == []
    reply = home.mcp(conf=f"TrustCA {cert}").navigate(url=url)
    assert 'heading "Safe"' in reply.text and reply["address"] == PUBLIC


@pytest.mark.parametrize("url, rule", [
    ("file:///etc/passwd", "url:scheme"), ("chrome://version", "url:scheme"),
    (" Java\tScript:hit(1)", "url:scheme"), ("about:blank", "url:scheme"),
    ("data:text/html,hi", "url:scheme"), ("ftp://a.test/", "url:scheme"),
    ("view-source:http://a.test/", "url:scheme"),
    ("http://u:hunter22@a.test/", "url:credentials"),
    ("http://b.test@a.test/", "url:credentials"),
    ("http://a.test/?" + "q" * 8192, "url:length"),
    ("http://a.test/" + "p" * 2048, "url:path-length"),
    ("http://" + "a." * 127 + "test/", "url:host"),
    ("http://a.test:99999/", "url:invalid"), ("", "url:invalid")],
    ids=lambda v: v[:24])
def test_the_navigation_guard(b, home, site, url, rule):
    reply = b.refused("navigate", url=url, force=True)
    assert (reply["zone"], reply["rule"]) == ("black", rule)
    assert site.hits == [] and "hunter22" not in str(home.audit())


def test_a_page_cannot_open_a_file(b, show):
    show("<a href='file:///usr/share'>Files</a>"
         "<iframe src='file:///usr/share'></iframe>")
    b.call("click", target="Files")
    assert "fonts" not in b.snapshot().text


def test_the_input_guard(b, show):
    show("<button>Go</button>")
    for ref in ("e1;ls", "$(x)", "e1\n", "`x`", "e" * 513):
        assert b.refused("click", ref=ref)["rule"].startswith("input:")
    for key in ("", "a b", "Enter;", "x" * 65, "Nonsense", "é"):
        assert b.refused("press_key", key=key)["rule"] == "input:key"
    assert b.refused("wait", time=30001)["rule"] == "input:time"
    b.refused("fill", target="x", value="v" * (2 ** 20 + 1))
    b.click(target="button:not([x='$(;)'])")
