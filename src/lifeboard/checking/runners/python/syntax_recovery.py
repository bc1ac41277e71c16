"""Making a syntax error in a Python file cost only the function that it is in."""

import re

_BEGINS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[A-Za-z_@]")
_MAX_ERRORS = 20


def without_syntax_errors(source: str) -> str:
    """Return source in which a function with such an error raises it, once it is called.

    Any other statement with one raises it at once. Lines keep their numbers.
    """
    lines = source.split("\n")
    for _attempt in range(_MAX_ERRORS):
        try:
            compile("\n".join(lines), "", "exec", dont_inherit=True)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            starts = [n for n, line in enumerate(lines) if _BEGINS_STATEMENT.match(line)]
            # A function with no body is found out only at the statement after it.
            if empty := re.search(r"expected an indented block.* on line (\d+)", error.msg):
                at = int(empty[1]) - 1
            start = max((n for n in starts if n <= at), default=0)
            end = min((n for n in starts if n > at), default=len(lines))
            function = re.match(r"def\s+([^\W\d]\w*)", lines[start])
            lines[start:end] = [""] * (end - start)
            if function:
                lines[at] = f"def {function[1]}(*_, **__): raise SyntaxError({error.msg!r})"
            else:
                lines[at] = f"raise SyntaxError({error.msg!r})"
        else:
            return "\n".join(lines)
    return source
