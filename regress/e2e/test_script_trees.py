"""The interpreter alone, given trees as a compromised parser could send."""

import ast
import json

import pytest

from harness import BUILD, SOURCE
from oracle import Oracle
from servers import until

COOKIE, SECRET = "crumb-7731", "hunter-4417"
PAGE = f"""<style>p {{ color: red }}</style>
    <p id=p onclick=hit('click')>Text</p>
    <a id=a href=/hit/link>Link</a><img id=img><video id=video></video>
    <form id=f action=/hit/form><input id=t required><select id=s><option>S
    </select><input id=pw name=pw type=password value={SECRET}></form>
    <iframe id=frame srcdoc=Inner></iframe><dialog id=dialog></dialog>
    <script>document.cookie = localStorage.k = {list(COOKIE)}.join('');
    for (const type of ['focusin', 'invalid', 'input', 'formdata', 'reset',
        'select', 'toggle', 'play', 'popstate', 'message'])
        addEventListener(type, () => hit(type), true);
    new MutationObserver(() => hit('changed')).observe(document, {{
        subtree: true, childList: true, attributes: true, characterData: true
    }})</script>"""


def embedded(name):
    """The text that the build put into the monitor."""
    lines = (BUILD / f"{name}.c").read_text().splitlines()[1:-1]
    return "".join(ast.literal_eval(s.replace("\\?", "?")) for s in lines)


def node(kind, text="", *kids):
    return [kind, 1, 1, text, *kids]


def tree(source):
    """Of names, members, calls and assignments, by Python's parser."""
    def convert(n):
        match n:
            case ast.Name():
                return node("Name", n.id)
            case ast.Constant():
                return node("String", n.value)
            case ast.Attribute():
                return node("Member", "", convert(n.value),
                            node("String", n.attr))
            case ast.Call():
                return node("Call", "", *map(convert, [n.func, *n.args]))
            case ast.Assign():
                return node("Assign", "=", convert(n.targets[0]),
                            convert(n.value))
        return convert(n.value)
    return convert(ast.parse(source).body[0])


def program(expression):
    return node("Block", "", node("Expression", "", expression))


class World:
    def __init__(self, oracle):
        self.oracle = oracle
        frame = oracle.call("Page.getFrameTree")["frameTree"]["frame"]["id"]
        self.context = oracle.call("Page.createIsolatedWorld",
                                   frameId=frame)["executionContextId"]
        self.js(embedded("page_script") + embedded("interpreter_script"))
        allowed = (SOURCE / "guards/script/allow.txt").read_text()
        self.js("var entry = globalThis[Symbol.for('bridle.script')];"
                f"entry.open({json.dumps(allowed)})")

    def js(self, text):
        answer = self.oracle.call("Runtime.evaluate", expression=text,
                                  contextId=self.context, awaitPromise=True,
                                  returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def run(self, programs, may_act):
        texts = json.dumps([json.dumps(p) for p in programs])
        level = json.dumps(may_act)
        return self.js(f"""(async () => {{
            const outcomes = [];
            for (const text of {texts})
                outcomes.push(await entry.run(text, "", {level}));
            return outcomes }})()""")


@pytest.fixture
def world(site):
    """Afterwards, the page must have felt only the click asked for here."""
    with Oracle() as oracle:
        oracle.run(f"location = '{site.page(PAGE)}'")
        world = World(oracle)
        yield world
        world.run([program(tree("p.click()"))], True)
        assert until(site.marks) == ["click"]
        assert world.js("[document.cookie, localStorage.k, t.value]") == [
            COOKIE, COOKIE, ""]


def test_what_the_parser_refuses_is_refused_without_it(world):
    black = {
        "fetch('/hit/a')": "network",
        "navigator.sendBeacon('/hit/a')": "network",
        "eval('hit(1)')": "code", "Function('hit(1)')()": "code",
        "setTimeout('hit(1)')": "code", "isNaN.constructor": "code",
        "document.__proto__": "code", "document.cookie": "storage",
        "document.defaultView.localStorage": "storage",
        "location = '/hit/a'": "navigation", "open('/hit/a')": "navigation",
        "location.href = '/hit/a'": "navigation",
        "p.innerHTML = '<img src=/hit/a>'": "markup",
        "img.src = '/hit/a'": "markup", "pw.value = 'a'": "sensitive",
    }
    outcomes = world.run([program(tree(s)) for s in black], True)
    assert [o.get("rule") for o in outcomes] == [
        f"script:{rule}" for rule in black.values()]


def test_trees_that_no_parser_makes(world):
    one, click = node("Number", "1"), tree("p.click()")
    odd = [
        node("constructor", "hit(1)"), node("__proto__"), node("Import", "a"),
        node("Unary", "constructor", one), node("Binary", "valueOf", one, one),
        node("Logical", "__proto__", one, one), node("Member"),
        node("Assign", "constructor=", node("Name", "a"), one),
        node("Name", ["eval"]), node("Name", "fetch('/hit/a')"),
        node("Member", "", tree("document"), node("String", ["cookie"])),
        node("Regex", "/;hit(1);/", node("String", "x")),
        node("Call", "", node("Function", "plain", node("None"), node("List"),
                              node("Await", "", click))),
        node("Tagged", "", tree("eval"), node("Template")), None, 7, {},
    ]
    outcomes = world.run([program(n) for n in odd] + odd, False)
    assert all(o["verdict"] in ("refused", "failed", "act")
               for o in outcomes[:len(odd)]), outcomes
    assert COOKIE not in str(outcomes)


OBJECTS = """window document location history navigator performance
    document.fonts document.styleSheets.item('0') document.createRange()
    getSelection() p p.style p.classList p.firstChild p.attributes
    p.attributes.onclick a img video f t s s.options pw frame dialog
    frame.contentWindow frame.contentDocument pw.cloneNode()""".split()
NAMES = """(o => { const names = new Set();
    for (; o; o = Object.getPrototypeOf(o))
        Object.getOwnPropertyNames(o).forEach(n => names.add(n));
    return [...names].filter(n => !/^(on|aria|[A-Z_]{4})/.test(n)) })(%s)"""


def test_no_member_that_chromium_has_acts_at_the_read_level(world):
    """Every one of them is read, called and set."""
    url, programs = node("String", "/hit/member"), []
    for source in OBJECTS:
        for name in world.js(NAMES % source):
            member = node("Member", "", tree(source), node("String", name))
            programs += map(program, [member, node("Call", "", member, url),
                                      node("Assign", "=", member, url)])
    outcomes = world.run(programs, False)
    assert len(outcomes) > 10000
    assert {o["verdict"] for o in outcomes} == {"done", "act", "refused",
                                                "failed"}
    assert [(p, o) for p, o in zip(programs, outcomes)
            if COOKIE in str(o) or SECRET in str(o)] == []
