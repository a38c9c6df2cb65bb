"""Saved sessions."""

import json

import pytest

REPORT = "<script>hit(localStorage.a + sessionStorage.b)</script>"
COOKIES = [{"name": "id", "value": "7", "domain": "a.test", "path": "/",
            "expires": -1, "httpOnly": True, "secure": False, "sameSite": "Lax"}]


def test_a_session_comes_back_in_another_browser(b, home, show, site):
    show("<script>localStorage.a = 'x\"\u00e9'; sessionStorage.b = 'y'</script>",
         headers={"Set-Cookie": "id=7; HttpOnly; Max-Age=999"})
    b.navigate(url=site.page(REPORT, "/home"))
    assert b.save_session(name="work")["zone"] == "orange"
    site.hits.clear()
    other = home.mcp()
    assert other.list_sessions()["sessions"] == ["work"]
    assert other.load_session(name="work")["url"] == "http://a.test/home"
    assert site.marks() == ['x"\u00e9y']
    assert site.got("/home")[0].headers["Cookie"] == "id=7"
    assert "/" not in [h.path for h in site.hits]
    other.delete_session(name="work")
    assert b.list_sessions()["sessions"] == []
    b.fails("not_found", "load_session", name="work")
    for name in ("../x", ".x", "a/b", ""):
        b.fails("invalid_name", "save_session", name=name)


@pytest.mark.parametrize("theirs, seen", [
    ({"url": "http://a.test/home", "localStorage": {"a": "x"},
      "sessionStorage": {"b": "y"}}, "xy"),
    ({"origins": [{"origin": origin, "localStorage": [{"name": "a", "value": v}]}
                  for origin, v in (("http://a.test", "x"), ("http://b.test", "z"))]},
     "xundefined")], ids=["cbrowser", "playwright"])
def test_import_and_export(home, site, theirs, seen):
    url = site.page(REPORT, "/home")
    (home.path / "old.json").write_text(
        "\ufeff" + json.dumps({"cookies": COOKIES, **theirs}, indent=2))
    home.cli("session", "import", "old.json")
    home.cli("session", "import", "old.json", "copy")
    assert home.json("session", "list")["sessions"] == ["copy", "old"]
    home.cli("session", "load", "old")
    home.cli("navigate", url)
    assert site.marks()[-1] == seen
    assert site.got("/home")[-1].headers["Cookie"] == "id=7"
    assert "operator" in home.cli("session", "export", "old", status=1).stderr
    user = home.audit()[0]["principal"]
    exported = home.run("bridlectl", "session", "export", user, "old").stdout
    assert json.loads(exported)["cookies"] == COOKIES
    assert "httpOnly" not in home.audit_files()[0].read_text()


def test_a_faulty_file_is_not_imported(home):
    for text, fault in (("{", "not JSON"), ("{}", "no list of cookies"),
                        ('{"cookies": [{"name": "a"}]}', "cookie 1")):
        (home.path / "bad.json").write_text(text)
        assert fault in home.cli("session", "import", "bad.json", status=2).stderr
