"""What `identify` says."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from ..cells.snapshot import Snapshot
from ..model.drawable import snapshot_of
from ..model.pattern import Pattern, pattern_of
from ..rules.rule import LIFE, Rule
from ..support.errors import Advice, Remedy
from ..support.text import as_str, brief, counted
from .figures import Figures, figures_of
from .names import name_of

Kind: TypeAlias = Literal[
    "empty", "still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"
]
FIGURES = (*Figures._fields, "volatility")  # the members that are worked out at first use


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a pattern is, and what becomes of it. Whatever does not apply is None.

    Attributes:
        kind: one of `Kind`.
        rule, population: as it is now.
        name: in the catalogue.
        period: of the pattern, of what it settles into, or of its growth.
        dx, dy: its shift in one period.
        apgcode: of a periodic pattern on the plane, or a hash of the sources of linear growth.
        lifespan: the generations from now to the first that is periodic.
        final_population: at that generation.
        census: the objects that there are in the end, from apgcode to count, commonest first.
        uncounted: the cells of a board that are not in its census, since they need its edge.
        growth: the cells gained in each period.
        growth_order: 1 for linear growth, and 2 for quadratic.
        sources: of linear growth, that never affect one another.
        growth_kind: of the only source, if it moves as one.
        source_period, source_speed: of that source itself.
        pseudo_period: in which its output repeats, if that is shorter.
        output: what it adds in each of its periods, from apgcode to count.
        examined: the generations that were looked at, if that decided nothing.
        trend: of a population that grows with no period found. It was seen, and not proved.
        horizon, peak_population: the generations for which it was seen, and the most cells seen.

    The figures of a periodic pattern, from `heat` on, are worked out at first use.
    """

    kind: Kind
    rule: Rule
    population: int
    name: str | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    apgcode: str | None = None
    lifespan: int | None = None
    final_population: int | None = None
    census: dict[str, int] | None = None
    uncounted: int | None = None
    growth: int | None = None
    growth_order: int | None = None
    sources: int | None = None
    growth_kind: Literal["gun", "rake", "puffer"] | None = None
    source_period: int | None = None
    source_speed: str | None = None
    pseudo_period: int | None = None
    output: dict[str, int] | None = None
    examined: int | None = None
    trend: Literal["linear", "quadratic", "other"] | None = None
    horizon: int | None = None
    peak_population: int | None = None

    @property
    def speed(self) -> str | None:
        """A spaceship's speed, such as "c/4", "2c/7" or "(2,1)c/6". c is a cell a generation."""
        return speed_of(self.period or 1, self.dy or 0, self.dx or 0)

    @cached_property
    def _figures(self) -> Figures:
        pattern = vars(self).get("_pattern")  # no field, since `dataclasses.asdict` would show it
        return figures_of(snapshot_of(pattern), self.period or 1) if pattern else Figures()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_figures"}

    @property
    def heat(self) -> float | None:
        """The mean number of cells that change their state in a generation."""
        return self._figures.heat

    @property
    def volatility(self) -> float | None:
        """The rotor's share of all the cells that are ever alive. A spaceship has none."""
        rotor, stator = self.rotor, self.stator
        if rotor is None or stator is None:
            return None
        return rotor.population / (rotor.population + stator.population)

    @property
    def rotor(self) -> Pattern | None:
        """The cells that change at some time, at their places. A spaceship has none."""
        return self._figures.rotor

    @property
    def stator(self) -> Pattern | None:
        """The live cells that never change, at their places. A spaceship has none."""
        return self._figures.stator

    @property
    def mod(self) -> int | None:
        """The least generations after which it is back, in any orientation that the rule allows."""
        return self._figures.mod

    @property
    def symmetry(self) -> str | None:
        """The symmetry that each phase has, by apgsearch's name, such as "C1" or "D4_+1"."""
        return self._figures.symmetry

    @property
    def min_population(self) -> int | None:
        """The live cells of the smallest phase."""
        return self._figures.min_population

    @property
    def max_population(self) -> int | None:
        """The live cells of the largest phase."""
        return self._figures.max_population

    @property
    def min_rule(self) -> Rule | None:
        """The rule of this kind with the fewest births and survivals in which it does the same."""
        return self._figures.min_rule

    @property
    def max_rule(self) -> Rule | None:
        """The rule of this kind with the most births and survivals in which it does the same."""
        return self._figures.max_rule

    @property
    def min_isotropic_rule(self) -> Rule | None:
        """The isotropic rule with the fewest births and survivals in which it does the same."""
        return self._figures.min_isotropic_rule

    @property
    def max_isotropic_rule(self) -> Rule | None:
        """The isotropic rule with the most births and survivals in which it does the same."""
        return self._figures.max_isotropic_rule

    @property
    def summary(self) -> str:
        """What it is or does, in one sentence."""
        after = f"after {counted(self.lifespan or 0, 'generation')}"
        may_move = self.census is None or any(code.startswith("xq") for code in self.census)
        ending = "is still" if self.period == 1 and not may_move else f"has period {self.period}"
        settling = f"settles {after}" if self.lifespan else "has settled"
        return {
            "empty": "It is empty.",
            "still life": "It is a still life.",
            "oscillator": f"It is an oscillator of period {self.period}.",
            "spaceship": f"It is a spaceship of period {self.period} and speed {self.speed}, "
            f"which moves by dx={self.dx}, dy={self.dy} in each period.",
            "dies": f"It dies out {after}.",
            "settles": f"It {settling}, with {counted(self.final_population or 0, 'cell')}, "
            f"and what is left {ending}.",
            "grows": _growth_summary(self),
            "unknown": str(unknown_fate(self)),
        }[self.kind]

    def __str__(self) -> str:
        lines = [f"{self.name or 'A pattern'}: {counted(self.population, 'cell')}, {self.rule}"]
        lines.append(self.summary)
        if self.growth_kind:
            lines.append(f"growth: {growth_rate(self)}")
        if self.apgcode:
            lines.append(f"apgcode: {self.apgcode}")
        for title, counts in tables(self):
            lines += [f"{title}:"] if title else []
            lines += [f"{brief(n):>8}  {what}" for what, n in counts.items()]
        return "\n".join(lines)

    _repr_pretty_ = as_str


def speed_of(period: int, dy: int, dx: int) -> str | None:
    """Return the speed of a shift in each `period`, if it is any."""
    less, more = sorted((abs(dx), abs(dy)))
    if 0 < less < more:
        return f"({more},{less})c/{period}"
    cells, generations = Fraction(more, period).as_integer_ratio()
    text = f"{cells if cells > 1 else ''}c{f'/{generations}' if generations > 1 else ''}"
    return text if more else None


def growth_rate(report: Report) -> str:
    """Return how many cells linear growth adds, and in what time."""
    cells, period = counted(report.growth or 0, "cell"), counted(report.period or 0, "generation")
    return f"{cells} in each period of {period}"


def _growth_summary(r: Report) -> str:
    if r.growth_order == 2:
        return f"It grows quadratically, as was seen up to {_horizon(r)}, but not proved."
    if not r.growth_kind:
        sources = (
            f", from {r.sources} sources" if r.sources != 1 else ", from parts that move apart"
        )
        return (
            f"It grows by {growth_rate(r)}{sources if r.sources and not r.source_period else ''}."
        )
    moves = f"moves at {r.source_speed}, and " if r.source_speed else ""
    verb = "leaves" if r.growth_kind == "puffer" else "sends"
    deed = f"{verb} {_objects(r.output, r.rule)} each period" if r.output else "stretches a wick"
    pseudo = f", with pseudo-period {r.pseudo_period}" if r.pseudo_period else ""
    return f"It grows as a period-{r.source_period} {r.growth_kind} that {moves}{deed}{pseudo}."


def _objects(counts: dict[str, int], rule: Rule) -> str:
    """Return a few words for some objects: "a glider", "8 blocks" or "15 objects"."""
    noun = "spaceship" if all(code.startswith("xq") for code in counts) else "object"
    name = _name(min(counts), rule) if len(counts) == 1 else None
    if name and name.isalpha() and name[-1] not in "fsx":  # then its plural is regular
        noun = name
    total = sum(counts.values())
    return counted(total, noun) if total > 1 else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _horizon(report: Report) -> str:
    return f"generation {brief(report.horizon or 0)}"


def unknown_fate(report: Report) -> Advice | str:
    """Return the summary of a report that decided nothing."""
    examined = counted(report.examined or 0, "generation")
    limits = "max_generations or max_population" if report.examined else "max_population"
    if report.trend == "other":
        return (
            f"Its fate is unknown: it reached {counted(report.peak_population or 0, 'cell')} by "
            f"{_horizon(report)}, but no steady growth was seen, linear or quadratic."
        )
    if report.trend == "linear":
        why = (
            f"it grew about linearly up to {_horizon(report)}, but within the limits no period "
            "was found"
        )
    elif report.examined:
        why = f"in {examined} it neither settled nor grew steadily"
    else:
        why = "it has too many cells to follow"
    return Advice(
        f"Its fate is unknown: {why}", Remedy.LOOK_FURTHER, f". Raise {limits} to see more."
    )


def tables(report: Report) -> list[tuple[str, dict[str, int]]]:
    """Return the counts of objects that say more than the summary does, each with any title."""
    output, census = (
        {label(code, report.rule): n for code, n in (each or {}).items()}
        for each in (report.output, {} if report.census == {report.apgcode: 1} else report.census)
    )
    if report.uncounted:
        census["cells that need the edge, and are no object on the plane"] = report.uncounted
    every = f"every {counted(report.source_period or 0, 'generation')}"
    titled = [(every, output), ("in the end" if report.growth else "", census)]
    return [(title, counts) for title, counts in titled if counts]


def _name(code: str, rule: Rule) -> str | None:
    return name_of(code) if rule == LIFE else None


def label(code: str, rule: Rule) -> str:
    """Return an apgcode with the object's name, if it has one."""
    name = _name(code, rule) or ("linear growth" if code.startswith("yl") else None)
    return f"{name} ({code})" if name else code


def figure_lines(report: Report) -> list[str]:
    """Return the figures of a periodic pattern as text. Those of a still life say little."""
    r = report
    if r.min_population is None:
        return []
    varies = r.min_population != r.max_population
    figures = {
        "population": f"{r.min_population:,} to {r.max_population:,}" if varies else None,
        "heat": f"{r.heat:,.2f}" if r.heat else None,
        "volatility": f"{r.volatility:.2f}" if r.volatility else None,
        "rotor": counted(r.rotor.population, "cell") if r.heat and r.rotor else None,
        "stator": counted(r.stator.population, "cell") if r.heat and r.stator else None,
        "mod": r.mod if r.period != 1 else None,
        "symmetry": r.symmetry,
        "rules": f"{r.min_rule} to {r.max_rule}" if r.min_rule else None,
        "isotropic rules": isotropic_range(r),
    }
    return [f"{name}: {value}" for name, value in figures.items() if value]


def isotropic_range(report: Report) -> str | None:
    """Return the range of isotropic rules, unless that is the range of its own kind of rule."""
    ends = report.min_isotropic_rule, report.max_isotropic_rule
    is_other = ends[0] and ends != (report.min_rule, report.max_rule)
    return f"{ends[0]} to {ends[1]}" if is_other else None


def with_figures_of(report: Report, start: Snapshot) -> Report:
    """Return a report that can work out the figures of its pattern, if that is periodic."""
    if report.kind in ("still life", "oscillator", "spaceship"):
        vars(report)["_pattern"] = pattern_of(start)
    return report
