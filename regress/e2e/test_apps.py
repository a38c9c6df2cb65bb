"""Django's admin and a React form."""

import json

from apps import Admin, react_form


def test_django_admin(b, home):
    with Admin(home.path, "en") as admin:
        reply = admin.sign_in(b)
        assert reply["zone"] == "orange" and "Site administration" in reply.text

        b.click(target="Groups")
        b.click(target="Add group")
        b.fill(target="Name", value="Riders")
        b.select_option(target="#id_permissions_from",
                        value="auth | group | Can view group")
        b.click(target="#id_permissions_add_link")
        assert "Can view group" in b.snapshot(target="#id_permissions_to").text
        b.refused("click", target="Save")
        assert admin.groups() == ["Farriers", "Grooms"]
        assert "added successfully" in b.click(target="Save", force=True).text

        found = b.fill(target="#searchbar", value="rid", submit=True).text
        assert "Riders" in found and "Grooms" not in found

        b.click(target="Riders")
        b.fill(target="Name", value="Jockeys")
        b.press_key(key="Enter", force=True)
        assert admin.groups() == ["Farriers", "Grooms", "Jockeys"]

        b.navigate(url=admin.url + "auth/group/")
        b.click(target="Grooms")
        b.click(target="Delete", force=True)
        b.refused("click", target="Yes, I'm sure")
        b.click(target="Yes, I'm sure", force=True)
        assert admin.groups() == ["Farriers", "Jockeys"]


def test_a_react_form(b, site):
    b.navigate(url=react_form(site))
    values = {"Name": "Ann", "Digits": "42", "Day": "2026-05-01", "Size": "M",
              "News": True, "Level": "7", "Note": "a\nb"}
    b.fill_form(fields=[{"target": t, "value": v} for t, v in values.items()])
    b.fails("value_rejected", "fill", target="Digits", value="letters")
    b.click(target="Submit", force=True)
    assert list(json.loads(site.marks()[0]).values()) == list(values.values())
