import pytest
from textual import events

from tui_tree.ui.terminal.keys import LONGEST_PASTE, KeyReader


def names(found):
    return [event.key if isinstance(event, events.Key) else type(event).__name__ for event in found]


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"\x1b[A\x1bOB\x1b[1;5C\x1b[3;2~", ["up", "down", "right", "delete"]),
        (b"\x1b[1~\x1b[4~\x1b[H\x1bOF\x1b[Z", ["home", "end", "home", "end", "shift+tab"]),
        (b"\r\t\x7f\x08\x12 ", ["enter", "tab", "backspace", "backspace", "ctrl+r", " "]),
        (b"\x1bs\x1b\x1b[B", ["escape", "s", "escape", "down"]),
        ("é合".encode(), ["é", "合"]),
        (b"\xe9q\xff\x80s", ["q", "s"]),
        (b"\x1b[?62;4c\x1b[24~\x1b[Iu", ["u"]),
        (b"\x1b[M a\xc8x", ["x"]),
        (b"\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<65;1;1M", ["MouseDown", "MouseScrollDown"]),
        (b"\x1b[0n\x1b[200~qs\x1b[201~u", ["Receipt", "Paste", "u"]),
    ],
)
def test_keys_are_the_same_whole_or_byte_by_byte(sent, expected):
    assert names(KeyReader().feed(sent)) == expected
    reader = KeyReader()
    assert names(event for byte in sent for event in reader.feed(bytes([byte]))) == expected
    assert reader.patience is None


@pytest.mark.parametrize(
    ("sent", "expected"),
    [(b"\x1b", ["escape"]), (b"\x1b[", ["escape", "["]), (b"\x1b[<0;1", [])],
)
def test_an_unfinished_sequence_is_given_up(sent, expected):
    reader = KeyReader()
    assert reader.feed(sent) == []
    assert reader.patience
    assert names(reader.give_up()) == expected


def test_a_vast_paste_is_cut_short_and_never_becomes_keys():
    reader = KeyReader()
    pieces = [b"\x1b[200~", *[b"q" * 4096] * 50, b"\x1b[2", b"01~"]
    (paste,) = (event for piece in pieces for event in reader.feed(piece))
    assert paste.text == "q" * LONGEST_PASTE
