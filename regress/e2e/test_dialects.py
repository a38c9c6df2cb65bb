"""Other tools' names, under the same zones."""

PAGE = """<input aria-label=Name onchange=hit(value)>
    <select aria-label=Size onchange=hit(value)><option>S<option>M</select>
    <input type=checkbox aria-label=News onchange=hit(checked)>
    <button onclick="hit(confirm('More?'))">Ask</button>
    <button onclick=hit('gone')>Delete</button>
    <input type=file aria-label=CV onchange=hit(files[0].name)>"""
PLAYWRIGHT = """navigate navigate_back close resize tabs snapshot find
    take_screenshot click hover type press_key fill_form select_option drag
    file_upload handle_dialog wait_for console_messages network_requests
    emulate_media"""


def test_playwright(home, site):
    b = home.mcp("--dialect", "playwright")
    names = {t["name"] for t in b.request("tools/list")["result"]["tools"]}
    assert {f"browser_{n}" for n in PLAYWRIGHT.split()} <= names
    assert "browser_run_code_unsafe" not in names

    page = b.browser_navigate(url=site.page(PAGE))
    name, delete = page.ref('textbox "Name"'), page.ref('button "Delete"')
    b.browser_type(target=name, element="the name", text="Ann", submit=True)
    b.browser_type(ref=name, text="e", slowly=True)
    b.browser_press_key(key="Tab")
    b.browser_select_option(target="Size", values=["M"])
    b.browser_fill_form(fields=[{"target": "News", "name": "News",
                                 "type": "checkbox", "value": "true"}])
    b.browser_hover(target="Ask")
    b.browser_click(target="Ask")
    b.browser_handle_dialog(accept=True)
    b.browser_click(target="CV")
    b.browser_file_upload(files=[{"name": "cv.txt", "content": ""}])
    assert b.refused("browser_click", target=delete)["zone"] == "red"
    b.browser_click(target=delete, force=True)
    assert site.marks() == ["Ann", "Anne", "M", "true", "true", "cv.txt",
                            "gone"]

    assert "Ask" not in b.browser_find(regex="Del.te").text
    b.browser_wait_for(time=0.1)
    b.browser_resize(width=500, height=400)
    b.browser_emulate_media(colorScheme="dark")
    assert b.browser_take_screenshot(type="png").image
    assert b.browser_network_requests(filter="gone")["data"]
    b.browser_tabs(action="new", url=site.page(""))
    b.browser_tabs(action="select", index=0)
    b.browser_tabs(action="close", index=1)
    assert len(b.browser_tabs(action="list")["tabs"]) == 1
    b.browser_close()


def test_codebuddy(home, site):
    b = home.mcp("--dialect", "codebuddy")
    assert [t["name"] for t in b.request("tools/list")["result"]["tools"]] == \
        ["browser"]
    page = b.browser(action="navigate", url=site.page(PAGE))
    delete = page.ref('button "Delete"')
    b.browser(action="type", ref=page.ref('textbox "Name"'), text="Ann")
    b.browser(action="press_key", key="Tab")
    b.browser(action="select_option", ref="Size", value="M")
    assert b.refused("browser", action="click", ref=delete)["zone"] == "red"
    b.browser(action="click", ref=delete, force=True)
    assert site.marks() == ["Ann", "M", "gone"]

    assert b.refused("browser", action="click", ref="a;b")["zone"] == "black"
    b.fails("invalid_arguments", "browser", action="fly")
    b.browser(action="navigate", url=site.page(""))
    assert "Delete" in b.browser(action="go_back").text
    b.browser(action="tabNew")
    assert b.browser(action="tab_switch")["tab"] == 0
    assert b.browser(action="screenshot").image
    home.run("bridle", "mcp", "--dialect", "nope", status=2, input="")
