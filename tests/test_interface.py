"""The public names, signatures and flags. Programs rely on them, so none changes by accident."""

import inspect
from dataclasses import fields, is_dataclass

import typer
from helpers import ROOT

import lifeboard as lb
from lifeboard.cli.app import app

RECORDED = set((ROOT / "tests/saved/interface.txt").read_text().splitlines())
# Each of these has a row in CHANGELOG.md.
CHANGED = {"check(*: timeout=20.0)", "life check --timeout, default 20.0"}
OPERATORS = "array contains copy eq getitem hash bool iter len or and sub xor le lt setitem str"


def parameters(name, function):
    """Yield a line for each parameter: its position or *, its name, and any default."""
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        where = "*" if each.kind is each.KEYWORD_ONLY else position
        default = "" if each.default is each.empty else f"={each.default!r}"
        if each.name != "self":
            yield f"{name}({where}: {each.name}{default})"


def members(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("lifeboard")]
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[:-1] if base not in ours)
    own = {key for base in ours for key in vars(base)}
    own |= {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for key in own:
        member = getattr(kind, key, None)
        if not key.startswith("_") or (key.strip("_") in OPERATORS.split() and member):
            yield f"{name}.{key}"
        if inspect.isfunction(member) or inspect.ismethod(member):
            if key == "__init__":
                yield from parameters(name, kind)
            elif not key.startswith("_"):
                yield from parameters(f"{name}.{key}", member)


def python_interface():
    for name in lb.__all__:
        thing = getattr(lb, name)
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif inspect.isclass(thing):
            yield from (line for line in members(name, thing) if not line.endswith(" is a ABC"))


def command_interface():
    life = typer.main.get_command(app)
    for name, command in {"": life, **life.commands}.items():
        words = f"life {name}".strip()
        yield words
        for each in command.params:
            default = "required" if each.required else f"default {each.default!r}"
            yield from (f"{words} {flag}, {default}" for flag in each.opts + each.secondary_opts)


def interface():
    return {*python_interface(), *command_interface()}


def test_nothing_that_was_released_has_gone_or_changed():
    assert RECORDED - interface() == CHANGED


def test_whatever_is_new_was_added_on_purpose():
    assert sorted(interface() - RECORDED) == [], "append these lines to tests/saved/interface.txt"
