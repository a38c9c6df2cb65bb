"""A value is set and read back, or the field is left as it was."""

import pytest

WATCH = """
    <button onclick="hit(f.isContentEditable ? f.innerText :
    f.type == 'checkbox' ? f.checked : f.value)">Tell</button>"""


def held(b, site):
    """What the page itself says that the field holds."""
    b.click(target="Tell")
    return site.marks()[-1]


def test_fill(b, show, site):
    for html, value in [
            ("<input id=f value=old>", "new é😀\"'<"),
            ("<input id=f value=old>", ""),
            ("<textarea id=f>old</textarea>", "two\nlines"),
            ("<input id=f type=email value=a@b.c>", "x@y.test"),
            ("<input id=f type=number value=1>", "-12.5"),
            ("<input id=f type=date>", "2026-02-28"),
            ("<input id=f type=time>", "13:05"),
            ("<input id=f type=color>", "#0080ff"),
            ("<input id=f type=range max=10>", "7"),
            ("<input id=f type=checkbox>", "true"),
            ("<input id=f type=checkbox checked>", "false"),
            ("<input id=f type=checkbox checked>", "true"),
            ("<select id=f><option>a<option>b</select>", "b"),
            ("<div id=f contenteditable>old <b>rich</b></div>", "new text")]:
        show(html + WATCH)
        reply = b.fill(target="#f", value=value)
        assert reply["zone"] == "orange" and reply["caution"]
        assert held(b, site) == value, html


@pytest.mark.parametrize("html, value, code, kept", [
    ("<input id=f readonly value=old>", "new", "target_readonly", "old"),
    ("<input id=f type=date value=2020-01-01>", "31/12/2026", "invalid_value",
     "2020-01-01"),
    ("<input id=f type=number value=1>", "one", "invalid_value", "1"),
    ("<input id=f type=range max=10 value=2>", "11", "invalid_value", "2"),
    ("<input id=f maxlength=3 value=old>", "long", "invalid_value", "old"),
    ("<input id=f value=old>", "a\nb", "invalid_value", "old"),
    ("<input id=f value=old oninput=\"value = 'old'\">", "new",
     "value_rejected", "old"),
    ("<input id=f type=checkbox onclick='return false'>", "true",
     "value_rejected", "false"),
    ("<select id=f><option>a</select>", "b", "no_such_option", "a"),
    ("<output id=f>old</output>", "new", "not_a_field", "old")],
    ids="readonly date number range length lines undone stuck option "
        "output".split())
def test_a_fill_that_fails(b, show, site, html, value, code, kept):
    show(html + WATCH)
    b.fails(code, "fill", target="#f", value=value)
    assert held(b, site) == kept


def test_a_mask_is_reported(b, show):
    show("<input id=f oninput=\"value = value.replace(/(...)/, '$1-')\">")
    assert "555-0100" in b.fill(target="#f", value="5550100")["note"]


def test_a_field_that_hands_the_focus_on(b, show, site):
    show("<input id=g onfocus=f.focus()><input id=f>" + WATCH)
    assert not b.call("fill", target="#g", value="text")["success"]
    assert held(b, site) == ""


def test_fill_form(b, show, site):
    show("""<form method=post action=/in><label>Name <input name=n></label>
        <input name=c placeholder=City><label for=r>Red</label>
        <input id=r type=radio name=k value=r><button>Go on</button></form>""")
    fields = [{"target": "Name", "value": "Ann"},
              {"target": "City", "value": "Oslo"},
              {"target": "Red", "value": True}]
    assert b.fill_form(fields=fields)["filled"] == 3
    reply = b.fails("invalid_value", "fill_form", fields=[
        {"target": "Name", "value": "Bo"}, {"target": "Red", "value": "x"},
        {"target": "City", "value": "Rome"}])
    assert reply["filled"] == 1
    b.click(target="Go on", force=True)
    assert site.got("/in")[0].body == b"n=Bo&c=Oslo&k=r"


def test_select_option(b, show, site):
    show("""<select id=f multiple onchange="hit([...selectedOptions].map(
        o => o.value))"><option value=1>One<option value=2>Two
        <option disabled>Three</select>""")
    b.select_option(target="#f", value="Two")
    b.select_option(target="#f", values=["1", "two"])
    b.fails("target_disabled", "select_option", target="#f", value="Three")
    assert site.marks() == ["2", "1,2"]


def test_keys_are_real(b, show, site):
    show("""<input id=f value=old><script>seen = [];
        f.onkeydown = e => seen.push([e.key, e.code, e.keyCode, e.ctrlKey,
            e.isTrusted].join(" "))</script>
        <button onclick="hit(f.value + '|' + seen)">Tell</button>""")
    b.press_key(target="#f", key="Control+a")
    b.type_text(text="A1é")
    b.press_key(key="Backspace")
    b.press_key(key="Tab")
    b.press_key(key="Enter")
    value, seen = site.marks()[0].split("|")
    assert value == "A1"
    for event in ("a KeyA 65 true true", "A KeyA 65 false true",
                  "1 Digit1 49 false true", "Backspace Backspace 8"):
        assert event in seen


def test_typing_goes_after_what_is_there(b, show, site):
    show("<textarea id=f>one</textarea>" + WATCH)
    b.fails("no_focus", "type_text", text="lost")
    b.type_text(target="#f", text=" two\nthree")
    assert held(b, site) == "one two\nthree"


def test_a_one_time_code_in_boxes(b, show, site):
    show("<p oninput='event.target.nextSibling?.focus()'>"
         + "<input maxlength=1>" * 4 + "</p><button onclick=\"hit([...document"
         ".querySelectorAll('input')].map(i => i.value))\">Tell</button>")
    b.type_text(target="input:first-child", text="4711")
    assert held(b, site) == "4,7,1,1"


def test_a_password_is_in_no_reply_and_no_file(b, show, site, home):
    secret = 'Tr0ub4dor & "3"'
    replies = [show("""<form action=/in><input id=p name=pw type=password
        oninput="console.log(value); document.title = value">
        <button type=button onclick="p.type = 'text'; p.name = 'x';
        echo.textContent = p.value">Show</button><p id=echo></p>
        <button>Sign in</button></form>""")]
    replies += [b.fill(target="#p", value=secret), b.click(target="Show"),
                b.snapshot(), b.read(), b.extract(what="text"),
                b.console_messages(), b.tab_list(),
                b.click(target="Sign in", force=True), b.network_requests()]
    assert "Tr0ub4dor" in site.got("/in")[0].path
    assert "Tr0ub4dor" not in str([r.result for r in replies])
    for path in home.data.rglob("*"):
        assert not path.is_file() or b"Tr0ub4dor" not in path.read_bytes()
