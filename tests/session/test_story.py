from datetime import timedelta

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.questions.so_far import on_resuming, so_far
from jeeves_tui.session import record, session, story


def test_sittings_time_and_help_are_kept(small_session, monkeypatch):
    start = record.now()

    def at(minutes):
        for module in session, story:
            monkeypatch.setattr(module, "now", lambda: start + timedelta(minutes=minutes))

    for minutes, move in (
        (0, lambda: small_session.place("A1", (2, 0))),
        (50, lambda: small_session.place("A2")),
        (1000, lambda: small_session.mark([(0, 0), (0, 1)], "built")),
        (1020, lambda: small_session.place("A3", (1, 0), hinted=False)),
    ):
        at(minutes)
        move()
    at(2000)
    again = Assistant.open("Small")
    assert on_resuming(again) == "Last time you placed 3. 7 pieces to go."
    placed = "Placed: 3 on your own, 1 with a hint, 1 with no record of how."
    assert so_far(again) == ["2 sittings, and 1 h 10 min at the table.", placed]
    again.undo()
    assert on_resuming(again) == "Last time you placed 2. 8 pieces to go."
