import pytest

from jeeves_tui.ui.terminal import Replies

REPLIES = b"\x1b_Gi=1;ENOTSUP:no\x1b\\\x1b[6;20;10t\x1b[?2048;2$y\x1b[48;40;120;0;0t\x1b[?62;4c"
FOR_TEXTUAL = "aé\x1b[A\x1b[6~\x1b[6;2~\x1b[4~\x1b[48u\x1b[?2026;2$y\x1b[<35;2;1M\x1b[200~c\x1b[201~\x1b".encode()


def test_a_reply_may_be_cut_anywhere_past_its_esc():
    for cut in range(len(REPLIES)):
        if not REPLIES[:cut].endswith(b"\x1b"):
            replies = Replies()
            parts = [b"a" + REPLIES[:cut], b"", REPLIES[cut:] + b"b"]
            assert b"".join(map(replies.keys, parts)) == b"ab"


@pytest.mark.parametrize("size", [1, 2, 3, 100])
def test_all_else_gets_through(size):
    replies = Replies()
    parts = [FOR_TEXTUAL[start : start + size] for start in range(0, len(FOR_TEXTUAL), size)]
    assert b"".join(map(replies.keys, parts)) == FOR_TEXTUAL
