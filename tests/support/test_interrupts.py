"""Holding signals back."""

import signal
from pathlib import Path

import pytest

from lifeboard.formats.reading import naming
from lifeboard.support.files import replacing
from lifeboard.support.interrupts import termination_as_ctrl_c, uninterrupted


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGALRM"])
def test_a_handler_waits_for_the_end(name):
    number, events = getattr(signal, name, None) or pytest.skip(f"there is no {name} here"), []

    def handler(number, frame):
        events.append(number)

    before = signal.signal(number, handler)
    try:
        with uninterrupted():
            with uninterrupted():
                signal.raise_signal(number)
            events.append("end")
        assert events == ["end", number]
        assert signal.getsignal(number) is handler
    finally:
        signal.signal(number, before)


def test_sigterm_is_caught_as_ctrl_c_and_else_ends_python_quietly():
    before = signal.getsignal(signal.SIGTERM)
    with pytest.raises(KeyboardInterrupt) as caught, termination_as_ctrl_c():
        signal.raise_signal(signal.SIGTERM)
    assert isinstance(caught.value, SystemExit)
    assert (caught.value.code, signal.getsignal(signal.SIGTERM)) == (143, before)


def test_the_error_of_an_alarm_is_no_fault_of_a_file():
    for block in (naming("a.rle"), replacing(Path("a.rle"))):
        with pytest.raises(TimeoutError), block:
            raise TimeoutError
