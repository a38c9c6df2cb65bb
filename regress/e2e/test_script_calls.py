"""How a script is called, how its value comes back, and its limits."""

import time

import pytest

from harness import Reply
from servers import until

PAGE = """<h1 id=top class=big>Tea</h1><button>Pour</button>
    <iframe src=http://b.test/inner></iframe>"""


def test_arguments_and_targets(b, show, site):
    site.page("<button>Inner</button>", "/inner")
    ref = show(PAGE).ref('button "Pour"')
    for call, wanted in [
        ({"script": "(a, b) => a + b.n", "args": [1, {"n": 2}]}, 3),
        ({"script": "args => args", "args": [1, "é"]}, [1, "é"]),
        ({"script": "return args[0] + arguments[1]", "args": [1, 2]}, 3),
        ({"script": "el => el.innerText", "target": ref}, "Pour"),
        ({"script": "(e, n) => e.id + n", "target": "h1", "args": [1]},
         "top1"),
        ({"script": "target.baseURI", "target": "Inner"},
         "http://b.test/inner"),
    ]:
        assert b.evaluate_script(**call)["result"] == wanted
    reply = b.fails("script_error", "evaluate_script",
                    script="frames[0].document.body.innerText")
    assert "SecurityError" in reply["message"]


def test_values_that_json_lacks(b, show):
    ref = show(PAGE).ref('button "Pour"')
    for script, result, kind in [
        ("undefined", None, "undefined"), ("null", None, None),
        ("NaN", "NaN", "number"), ("-1 / 0", "-Infinity", "number"),
        ("2n ** 64n", "18446744073709551616", "bigint"), ("1e21", 1e21, None),
        ("[NaN, undefined, {a: undefined}]", [None, None, {}], None),
        ("const a = {}; a.a = [a]; a", {"a": ["[Circular]"]}, None),
        ("[new Map([[1, 2]]), new Set('a'), /a/g, new Date(0), window]",
         [[[1, 2]], ["a"], "/a/g", "1970-01-01T00:00:00.000Z", "[Window]"],
         None),
        ("new TypeError('a')", {"name": "TypeError", "message": "a"}, None),
        (r"'a\ud800\0'", "a\ufffd\ufffd", None),
        ("document.querySelectorAll('button')",
         [{"node": "button", "ref": ref, "text": "Pour"}], None),
    ]:
        reply = b.evaluate_script(script=script)
        assert (reply["result"], reply.get("resultType")) == (result, kind)


def test_a_long_result_is_paged(b, show):
    show(PAGE)
    pages = b.pages("evaluate_script", script="[...Array(9000).keys()]")
    assert len(pages) > 1
    assert [n for p in pages for n in p["result"]] == list(range(9000))
    pages = b.pages("evaluate_script", script="'é🥛\\n'.repeat(20000)")
    assert "".join(p["result"] for p in pages) == "é🥛\n" * 20000


def test_sizes_are_limited(b, show):
    show(PAGE)
    for rule, scripts in {
        "length": ["1" + " " * 16384],
        "nesting": ["[" * 101 + "]" * 101],
        "result": ["'a'.repeat(2 ** 20 + 1)", "Array(4e6).fill(1)"],
        "memory": ["'a'.repeat(5e8)", "Array(1e9).fill(0)",
                   "Array.from({length: 1e9})", "let s = 'a'; for (;;) s += s",
                   "let a = [1]; for (;;) a = a.concat(a)",
                   "const a = []; a.length = 4e9; a.join('ab')",
                   "const a = []; for (;;) a.push(Array(1e6).fill(0.5))",
                   "const s = 'a'.repeat(3e7); new Blob(Array(99).fill(s))",
                   "structuredClone(Array(9).fill('a'.repeat(1e7)))",
                   "Object.entries('a'.repeat(3e7))",
                   "const a = Array(1e6); a.fill(a).flatMap(x => x)",
                   "for (;;) setTimeout(() => {}, 1e3)"],
    }.items():
        for script in scripts:
            reply = b.refused("evaluate_script", script=script)
            assert reply["rule"] == f"script:{rule}", script[:80]
    for script in ("(function f() { f() })()",
                   "const o = {get a() { return o.a }}; o"):
        reply = b.fails("script_error", "evaluate_script", script=script)
        assert "call stack" in reply["message"]
    assert b.evaluate_script(script="document.title")["result"] == "Test"


ENDLESS = ["for (;;) try { for (;;); } catch {} finally { continue }",
           "for (;;) await 0", "new Promise(() => {})",
           "await new Promise(r => setTimeout(r));"
           "/(a+)+b/.test('a'.repeat(60))"]


def test_time_is_limited(home, site):
    """Each has a browser of its own, so that the waits overlap."""
    clients = [home.mcp() for _ in ENDLESS]
    for b in clients:
        b.navigate(url=site.page("<button onclick=hit('alive')>Go</button>"))
    start = time.monotonic()
    for b, script in zip(clients, ENDLESS):
        b.start("evaluate_script", script=script)
    for b in clients:
        assert Reply(b.receive()["result"])["rule"] == "script:time"
    assert 5 <= time.monotonic() - start < 15
    for b in clients:
        assert b.evaluate_script(script="1 + 1")["result"] == 2
        b.click(target="Go")
    assert until(lambda: site.marks() == ["alive"] * len(clients))


def test_a_dialog_or_a_new_page_does_not_hang_a_script(b, show, site):
    after = site.page("<h1>After</h1>")
    show("<p id=p onclick=confirm('Sure?')>Ask</p>"
         f"<a id=a href={after}>On</a>")
    reply = b.evaluate_script(script="p.click()", force=True)
    assert reply.events("dialog")
    b.handle_dialog(action="dismiss")
    reply = b.evaluate_script(force=True,
                              script="a.click(); await new Promise(() => {})")
    assert reply["url"] == after and "After" in reply.text


@pytest.mark.parametrize("dialect, tool, opening, script", [
    ("playwright", "browser_{}", {}, "function"),
    ("codebuddy", "browser", {"action": "navigate"}, "expression"),
])
def test_dialects(home, site, dialect, tool, opening, script):
    b = home.mcp("--dialect", dialect)
    b.call(tool.format("navigate"), **opening, url=site.page(PAGE))
    action = {"action": "evaluate"} if opening else {}
    reply = b.call(tool.format("evaluate"), **action, ref="h1",
                   **{script: "el => el.className"})
    assert reply["result"] == "big"
    reply = b.refused(tool.format("evaluate"), **action,
                      **{script: "document.cookie"})
    assert reply["rule"] == "script:storage"


def test_the_command_line(home, site):
    home.cli("navigate", site.page("<p onclick=hit('p')>Tea</p>"))
    assert home.cli("evaluate", "document.title").stdout == "Test\n"
    reply = home.json("evaluate", "(a, b) => a * b", "[0.1, 3]")
    assert reply["result"] == 0.1 * 3
    click = "document.querySelector('p').click()"
    assert "--force" in home.cli("evaluate", click, status=1).stderr
    home.cli("evaluate", "null.a", status=3)
    assert site.marks() == []
    home.cli("evaluate", "--force", click)
    assert until(site.marks) == ["p"]
