import pytest

from tui_tree.classroom.server.roster import host_key, passwords
from tui_tree.errors import UserError


def test_seats_and_key_are_private_and_last(folder):
    first, key = passwords(folder, 3), host_key(folder)
    assert list(first) == ["seat01", "seat02", "seat03"]
    assert len(set(first.values())) == 3
    lines = (folder / "seats.csv").read_text().splitlines()
    assert lines == ["user,password", *(",".join(pair) for pair in first.items())]
    (folder / "seats.csv").chmod(0o644)
    assert passwords(folder, 2) == first
    assert host_key(folder) == key
    assert {(folder / name).stat().st_mode & 0o777 for name in ("seats.csv", "host_key")} == {0o600}
    more = passwords(folder, 5)
    assert len(more) == 5 and first.items() <= more.items()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_list_from_a_spreadsheet_is_filled_in(folder, encoding):
    text = "Name;User;Password\r\nZoë;Zoe ;00123456\r\nBo;007;\r\nNa;na;\r\n\r\n"
    (folder / "seats.csv").write_bytes(text.encode(encoding))
    seats = passwords(folder, 4)
    assert list(seats) == ["zoe", "007", "na", "seat01"]
    assert seats["zoe"] == "00123456" and all(seats.values())
    assert "Zoë" in (folder / "seats.csv").read_text()
    assert passwords(folder, 4) == seats


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("user,password\n../up,long-enough\n", "can't be a user"),
        ("user,password\nann,long-enough\nAnn,long-enough\n", "twice"),
        ("user,password\nann,123\n", "under 8"),
        ("name,word\nann,long-enough\n", "needs the columns"),
        ("", "can't be read"),
    ],
)
def test_a_faulty_list_is_named_and_left_alone(folder, text, problem):
    (folder / "seats.csv").write_text(text)
    with pytest.raises(UserError, match=problem):
        passwords(folder, 3)
    assert (folder / "seats.csv").read_text() == text


def test_a_damaged_key_is_not_replaced(folder):
    (folder / "host_key").write_text("damaged")
    with pytest.raises(UserError, match="Restore it"):
        host_key(folder)
