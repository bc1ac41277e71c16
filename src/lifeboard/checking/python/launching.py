"""Having a Python program judged: a file in a process of its own, and a function in this one."""

import json
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...cells.topology import Edge
from ...support.errors import LifeError
from .. import judging, process
from ..evidence import Evidence, Question
from ..language import _, spoken
from ..verdict import Verdict


def judge(path: Path, name: str | None, question: Question, timeout: float) -> Verdict:
    """Return the verdict on a .py file or a notebook, which is run in a process of its own."""
    with process.copy_of(path) as copy:
        request, answer = (copy.parent.with_name(each) for each in ("request", "answer"))
        deadline = time.time() + 0.85 * timeout
        request.write_bytes(pickle.dumps((copy.resolve(), name, question, deadline, spoken())))
        command = [sys.executable, "-B", "-P", "-m", str(__package__), str(request), str(answer)]
        with process.limited(command, request.parent, timeout) as child:
            child.wait()
        if not answer.exists():
            raise LifeError(
                _("it ended Python before it could be judged; run it by itself to see why")
            )
        fields = json.loads(answer.read_text())
    if "error" in fields:
        raise LifeError(fields["error"])
    return Verdict(**fields | {"edge": fields["edge"] and Edge(fields["edge"])})


def judge_function(function: Callable[..., Any], question: Question) -> Verdict:
    """Return the verdict on a function of this process."""
    from . import ways
    from .stepping import Setting

    code = getattr(getattr(function, "__func__", function), "__code__", None)
    folder = Path(code.co_filename if code else "").parent
    setting = Setting(
        question.rule, folder, frozenset([getattr(function, "__module__", None) or ""])
    )
    return judging.verdict(
        Evidence(ways.of_function(function, setting, question, [], {})), question
    )
