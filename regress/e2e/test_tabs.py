"""History, tabs, popups and dialogs."""

import threading
import time

import pytest

from servers import until


def test_history(b, site):
    one, two = site.page("<h1>One</h1>"), site.page("<h1>Two</h1>")
    b.navigate(url=one)
    b.fails("no_history", "go_back")
    b.navigate(url=two)
    b.navigate(url=two + "#end")
    assert b.go_back()["url"] == two
    assert 'heading "One"' in b.go_back().text
    assert 'heading "Two"' in b.go_forward().text
    before = len(site.got("/p"))
    b.reload()
    assert len(site.got("/p")) == before + 1


def test_statuses_and_failures_are_told(home, site):
    b = home.mcp(conf="ActionTimeout 4s")
    assert b.navigate(url=site.page("No", status=404))["status"] == 404
    assert b.navigate(url=site.page("Oops", status=500))["status"] == 500
    b.fails("navigation_failed", "navigate", url=site.route(status=204))
    b.fails("timeout", "navigate", url=site.page("", delay=8))
    b.navigate(url=site.page("<a href=http://nowhere.test/>Dead</a>"))
    assert "nowhere.test" in b.fails("navigation_failed", "click",
                                     target="Dead")["message"]
    b.navigate(url=site.page("Fine"))


def test_navigate_can_wait(b, site):
    url = site.page("<script>setTimeout(() => document.write('<p id=x>Late')"
                    ", 500)</script>")
    assert "Late" in b.navigate(url=url, waitForSelector="#x").text
    assert "Late" in b.navigate(url=url, waitAfterLoad=900).text


def test_tabs(b, site):
    urls = [site.page(f"<h1>{n}</h1>") for n in range(3)]
    b.navigate(url=urls[0])
    b.tab_new(url=urls[1])
    assert b.tab_new(url=urls[2])["tab"] == 2
    assert [(t["url"], t["current"]) for t in b.tab_list()["tabs"]] == [
        (urls[0], False), (urls[1], False), (urls[2], True)]
    assert b.tab_switch()["url"] == urls[0]
    assert b.screenshot().image
    b.tab_switch(tab=1)
    assert b.tab_close()["url"] == urls[0]
    b.fails("no_such_tab", "tab_switch", tab=2)
    b.tab_close(tab=1)
    b.tab_close()
    b.navigate(url=urls[0])


def test_the_limit_on_tabs(b, show):
    reply = show("<script>for (let i = 0; i < 40; i++) open('')</script>")
    assert reply.events("refused")[0]["rule"] == "limit:tabs"
    assert len(b.tab_list()["tabs"]) == 32
    assert b.refused("tab_new")["rule"] == "limit:tabs"


@pytest.mark.parametrize("opener", [
    "<a href=URL target=_blank>Open</a>",
    "<button onclick=\"window.open('URL')\">Open</button>",
    "<button onclick=\"open('URL', '', 'noopener')\">Open</button>"],
    ids=["link", "script", "noopener"])
def test_a_popup(b, show, site, opener):
    url = site.page("""<button onclick="hit(1).then(() => window.close())">
        Done</button><button onpointerover="textContent = 'Delete'"
        onclick=hit(2)>Wave</button>""", delay=0.6)
    show(opener.replace("URL", url))
    assert b.click(target="Open").events("popup") == [
        {"type": "popup", "tab": 1}]
    assert b.tab_switch(tab=1)["url"] == url
    b.fails("target_changed", "click", target="Wave")
    b.click(target="Done")
    assert site.marks() == ["1"]
    assert until(lambda: len(b.tab_list()["tabs"]) == 1)
    assert "Open" in b.snapshot().text


def test_a_popup_that_loads_nothing(b, show, site):
    show(f"<a href={site.route(status=204)} target=_blank>Open</a>")
    start = time.monotonic()
    b.click(target="Open")
    assert time.monotonic() - start < 4
    assert b.tab_list()["tabs"][1]["url"] == "about:blank"


@pytest.mark.parametrize("script, answer, result", [
    ("confirm('More?')", {"action": "accept"}, "true"),
    ("confirm('More?')", {"action": "dismiss"}, "false"),
    ("prompt('More?', 'x')", {"action": "accept", "promptText": "é"}, "é"),
    ("prompt('More?', 'x')", {"action": "accept"}, "x"),
    ("alert('More?')", {"action": "accept"}, "undefined")])
def test_a_dialog_from_a_click(b, show, site, script, answer, result):
    show(f'<button onclick="hit({script})">Ask</button>')
    start = time.monotonic()
    assert b.click(target="Ask").events("dialog")[0]["message"] == "More?"
    for tool in ("snapshot", "screenshot", "reload"):
        assert b.fails("dialog_open", tool)["dialog"]["message"] == "More?"
    assert time.monotonic() - start < 5
    b.handle_dialog(**answer)
    assert site.marks() == [result]
    b.fails("no_dialog", "handle_dialog", **answer)


def test_a_dialog_from_a_timer(b, show, site):
    shown = threading.Event()
    site.routes["/cue"] = lambda _: shown.wait(60) and {}
    show("""<p>Text</p><script>new EventSource('/cue').onerror = e => {
        e.target.close(); setTimeout(() => hit(confirm('Now?')), 200) }</script>""")
    shown.set()
    assert b.fails("dialog_open", "wait", text="Never").events("dialog")
    b.handle_dialog(action="accept")
    assert site.marks() == ["true"]


def test_dialogs_during_load(b, show):
    reply = show("<script>alert(1); alert(2)</script><h1>After</h1>")
    assert reply.events("dialog")[0]["message"] == "1"
    assert b.handle_dialog(action="accept").events("dialog")
    b.handle_dialog(action="accept")
    assert "After" in b.snapshot().text


@pytest.mark.parametrize("html, tool, arguments", [
    ("<input id=f oninput=alert(1)>", "fill", {"value": "x"}),
    ("<input id=f onkeydown=alert(1)>", "press_key", {"key": "a"}),
    ("<select id=f onchange=alert(1)><option>a<option>b</select>",
     "select_option", {"value": "b"}),
    ("<button id=f onmousedown=alert(1)>x</button>", "click", {}),
    ("<button id=f onmouseover=alert(1)>x</button>", "hover", {})])
def test_a_dialog_in_mid_gesture(b, show, html, tool, arguments):
    show(html)
    assert b.call(tool, target="#f", **arguments).events("dialog")
    b.handle_dialog(action="dismiss")
    b.snapshot()


def test_a_dialog_in_a_frame(b, show, site):
    show("<iframe src=" + site.page(
        "<button onclick=hit(confirm(1))>Ask</button>", host="b.test") + ">")
    assert b.click(target="Ask").events("dialog")
    b.handle_dialog(action="accept")
    assert until(site.marks) == ["true"]


def test_a_page_that_asks_before_it_is_left(b, show, site):
    show("<button onclick='onbeforeunload = e => e.preventDefault()'>Edit")
    b.click(target="Edit")
    url = site.page("<h1>Next</h1>")
    reply = b.fails("dialog_open", "navigate", url=url)
    assert reply["dialog"]["kind"] == "beforeunload"
    assert b.handle_dialog(action="dismiss")["url"] != url
    b.fails("dialog_open", "navigate", url=url)
    assert 'heading "Next"' in b.handle_dialog(action="accept").text
