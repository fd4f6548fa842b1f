import pytest

from tui_tree.ui.terminal.sequences import LONGEST_PASTE, Sequences

UP, DOWN = "\x1b[A", "\x1b[B"


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"\x1b[A\x1bOB\x1b[1;5C\x1b[3;2~", [UP, "\x1bOB", "\x1b[1;5C", "\x1b[3;2~"]),
        (b"\r\n\t\x7f\x12 ", ["\r", "\r", "\t", "\x7f", "\x12", " "]),
        (b"\x1bsu\x1b\x1b[B", ["u", "\x1b", DOWN]),
        ("é合".encode(), ["é", "合"]),
        (b"\xe9q\xff\x80s", ["q", "s"]),
        (b"\x1b[?62;4c\x1b[24~\x1b[12;40Ru", ["u"]),
        (b"\x1b]11;rgb:aaaa/aaaa/aaaa\x07\x1b]10;rgb:0/0/0\x1b\\u", ["u"]),
        (b"\x1bP>|XTerm(390)\x1b\\u", ["u"]),
        (b"\x1b[M aax", ["x"]),
        (b"\x1b[<0;3;4M\x1b[0n", ["\x1b[<0;3;4M", "\x1b[0n"]),
        (b"\x1b[200~q\x1bs\x1b[201~u", ["\x1b[200~qs\x1b[201~", "u"]),
    ],
)
def test_the_same_is_passed_on_whole_or_byte_by_byte(sent, expected):
    assert Sequences().feed(sent) == expected
    sequences = Sequences()
    assert [token for byte in sent for token in sequences.feed(bytes([byte]))] == expected
    assert sequences.patience is None


@pytest.mark.parametrize(
    ("late", "expected"), [(b"[A", [UP]), (b"OB", ["\x1bOB"]), (b"s", ["s"]), (b"[?62;4c", [])]
)
def test_what_comes_long_after_esc_may_still_be_the_rest_of_a_sequence(late, expected):
    sequences = Sequences()
    assert sequences.feed(b"\x1b") == []
    assert sequences.give_up() == ["\x1b"]
    assert sequences.feed(late) == expected


def test_a_bracket_after_esc_is_a_key_if_nothing_follows():
    sequences = Sequences()
    sequences.feed(b"\x1b")
    sequences.give_up()
    assert sequences.feed(b"[") == []
    assert sequences.give_up() == ["["]


def test_a_sequence_that_has_begun_is_waited_for():
    sequences = Sequences()
    assert sequences.feed(b"\x1b[") == []
    assert sequences.patience is None
    assert sequences.feed(b"A") == [UP]


def test_a_vast_paste_is_cut_short_and_never_becomes_keys():
    sequences = Sequences()
    pieces = [b"\x1b[200~", *[b"q" * 4096] * 50, b"\x1b[2", b"01~"]
    (paste,) = (token for piece in pieces for token in sequences.feed(piece))
    assert paste == f"\x1b[200~{'q' * LONGEST_PASTE}\x1b[201~"
