"""robots.txt, delays, and a browser that says what it is."""

import time

import pytest

from servers import until


def robots(site, text, **more):
    site.route("/robots.txt", body=text,
               headers={"Content-Type": "text/plain"}, **more)


def timed(site, path):
    times = []
    site.routes[path] = lambda _: times.append(time.monotonic()) or {"body": "."}
    return times


def test_robots_holds_on_every_top_level_load(b, show, site):
    robots(site, "User-agent: *\nDisallow: /\n\nUser-agent: bridle\n"
           "Disallow: /private\nAllow: /private/open")
    hop = site.route(status=302, headers={"Location": "/private/3"})
    show("""<a href=/private/1>Link</a> <a href=/private/2 target=_blank>Popup
        </a>""", headers={"Content-Security-Policy": "default-src 'none'"})
    for tool, arguments in (("navigate", {"url": "http://a.test/private"}),
                            ("navigate", {"url": hop}),
                            ("click", {"target": "Link"})):
        reply = b.refused(tool, **arguments, force=True)
        assert (reply["zone"], reply["rule"]) == ("black", "robots:disallow")
        assert "Disallow: /private" in reply["message"]
    assert b.call("click", target="Popup").events("refused")
    assert not site.got("/private")
    b.navigate(url="http://a.test/private/open")
    fetch, = site.got("/robots.txt")
    assert "Bridle/" in fetch.headers["User-Agent"]
    assert len(b.tab_list()["tabs"]) <= 2
    events = b.navigate(url=site.page("", host="b.test"))["events"]
    assert [e["type"] for e in events] == ["navigation"]


def test_the_answer_to_a_form_is_exempt(b, show, site):
    robots(site, "User-agent: *\nDisallow: /search\nDisallow: /cart")
    site.route("/add", status=303, headers={"Location": "/cart"})
    page = """<form action=/search><input name=q><button>Search</button></form>
        <form method=post action=/add><button>Add to Cart</button></form>"""
    for target in ("Search", "Add to Cart"):
        show(page)
        b.click(target=target)
    b.refused("navigate", url="http://a.test/search?q=x")
    assert len(site.got("/search")) == len(site.got("/cart")) == 1


@pytest.mark.parametrize("status, allowed", [(404, True), (503, False)])
def test_a_missing_file_allows_and_a_failing_one_forbids(b, site, status,
                                                         allowed):
    robots(site, "User-agent: *\nDisallow: /", status=status)
    reply = b.call("navigate", url=site.page("", "/page"))
    assert reply["success"] == bool(site.got("/page")) == allowed
    assert allowed or reply["rule"] == "robots:unreachable"


def test_robots_is_fetched_through_the_egress(b, site, closed):
    site.route("/robots.txt", status=302, headers={
        "Location": f"http://inner.test:{closed.PORT}/robots.txt"})
    assert not b.call("navigate", url=site.page("", "/page"))["success"]
    assert site.got("/robots.txt") and not site.got("/page")
    assert not closed.heard()


def test_the_operators_own_sites(home, site):
    robots(site, "User-agent: *\nDisallow: /")
    b = home.mcp(conf="Allow localhost:3000\nMatch origin b.test\nRobots ignore")
    b.navigate(url=site.page("", host="b.test"))
    b.navigate(url=site.page("", host="localhost:3000"))
    assert not site.got("/robots.txt")
    b.refused("navigate", url=site.page(""))
    done = home.run("bridled", "-n", "-f", home.conf("Robots ignore"), status=2)
    assert "Match origin" in done.stderr


def test_crawl_delay(b, site):
    robots(site, "User-agent: *\nCrawl-delay: 1")
    times = timed(site, "/t")
    b.navigate(url="http://a.test/t")
    b.navigate(url="http://a.test/t")
    assert times[1] - times[0] > 0.8


def test_the_usual_delay(home, site):
    home.usual.write_text("AuditScreenshots no")
    b, times = home.mcp(), timed(site, "/t")
    for _ in range(3):
        b.navigate(url="http://a.test/t")
    assert min(times[1] - times[0], times[2] - times[1]) >= 0.25


def test_the_delay_spans_sessions(home, site):
    b, times = home.mcp(conf="Delay 1500"), timed(site, "/t")
    for session in "ab":
        b.navigate(url=site.page("", host="b.test"), session=session)
    b.navigate(url="http://a.test/t", session="a")
    b.navigate(url="http://a.test/t", session="b")
    assert times[1] - times[0] > 1


def test_no_emulation_hides_what_this_is(b, show, site):
    site.route("/w.js", body="fetch('/hit/worker')",
               headers={"Content-Type": "text/javascript"})
    for settings in ({}, {"device": "mobile", "locale": "de"}):
        b.emulate(**settings)
        site.hits.clear()
        show("<script>hit(navigator.webdriver + navigator.userAgent);"
             "new Worker('/w.js')</script>")
        assert until(lambda: len(site.marks()) == 2)
        assert all(" Bridle/" in h.headers["User-Agent"] for h in site.hits)
        assert any(m.startswith("trueMozilla") and "Bridle/" in m
                   for m in site.marks())
