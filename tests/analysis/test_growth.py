"""Guns, rakes, puffers and breeders. The periods, speeds and outputs are the Life Lexicon's."""

import json
from collections import Counter

import pytest
from helpers import reference_data

import lifeboard as lb
from lifeboard.analysis import outlook

GLIDER, BLOCK, BLINKER = "xq4_153", "xs4_33", "xp2_7"
BLOCK_LAYING = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"  # Catagolue's codes
GLIDER_PRODUCING = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"
GUN = lb.load("gosper-glider-gun")


def source(report):
    return report.growth_kind, report.source_period, report.source_speed


@pytest.mark.parametrize(
    ("name", "expected", "output"),
    [
        ("gosper-glider-gun", ("gun", 30, None), {GLIDER: 1}),
        ("simkin-glider-gun", ("gun", 120, None), {GLIDER: 1}),
        ("bi-gun", ("gun", 46, None), {GLIDER: 2}),
        ("space-rake", ("rake", 20, "c/2"), {GLIDER: 1}),
        ("backrake-1", ("rake", 8, "c/2"), {GLIDER: 1}),
        ("blinker-puffer-1", ("puffer", 8, "c/2"), {BLINKER: 1}),
        ("10-cell-infinite-growth", ("puffer", 288, "c/12"), {BLOCK: 8}),
    ],
)
def test_a_source_in_any_phase_and_orientation(name, expected, output):
    for start in (lb.load(name), lb.load(name).after(77).rotated()):
        report = lb.identify(start)
        assert (report.kind, report.growth_order, report.sources) == ("grows", 1, 1)
        assert (source(report), report.output) == (expected, output)
        assert report.census == {report.apgcode: 1} or name == "10-cell-infinite-growth"


def test_a_trail_may_have_a_longer_period_than_its_source():
    report = lb.identify("puffer-2")
    assert (source(report), report.period) == (("puffer", 140, "c/2"), 420)


def test_the_summary_is_as_lifewiki_puts_it(life):
    words = "a period-20 rake that moves at c/2, and sends a glider each period"
    assert words in life("info space-rake")[1]
    facts = json.loads(life("info space-rake --json")[1])
    assert (facts["growth_kind"], facts["output"]) == ("rake", {GLIDER: 1})


def test_a_wick_is_no_output():
    report = lb.identify(reference_data("lifewiki/2026/boatstretcher1.cells"))
    assert (source(report), report.output) == (("puffer", 4, "c/4"), None)


def test_the_line_of_one_cell_in_height_has_two_switch_engines():
    report = lb.identify("unidimensional-infinite-growth")
    assert (report.sources, report.census[BLOCK_LAYING], report.growth_kind) == (2, 2, None)


def test_other_objects_change_neither_the_source_nor_its_code():
    others = lb.load("pulsar").shifted(dy=-50) | lb.load("lwss").shifted(dy=-90)
    alone, report = lb.identify(GUN), lb.identify(GUN | others | lb.load("beacon").shifted(dx=90))
    assert (source(report), report.apgcode) == (("gun", 30, None), alone.apgcode)
    assert sorted(code.split("_")[0] for code in report.census) == ["xp2", "xp3", "xq4", "yl30"]


@pytest.mark.parametrize("other", ["gosper-glider-gun", "simkin-glider-gun", "blinker-puffer-1"])
def test_several_sources_have_no_kind(other):
    report = lb.identify(GUN | lb.load(other).shifted(dx=-200, dy=100))
    assert (report.sources, source(report), report.output) == (2, (None, None, None), None)
    assert "from 2 sources" in report.summary
    assert report.census == Counter(lb.identify(GUN).census) + Counter(lb.identify(other).census)


def test_a_gun_that_feeds_an_eater_is_no_source():
    capped = GUN | lb.parse("2o$obo$2bo$2b2o!").shifted(dx=34, dy=20)
    assert lb.identify(capped).period == 30 and lb.identify(capped).kind != "grows"
    report = lb.identify(capped | lb.load("simkin-glider-gun").shifted(dx=-300, dy=300))
    assert (source(report), len(report.census)) == (("gun", 120, None), 2)


@pytest.mark.parametrize(
    ("seed", "code"), [("h53183", BLOCK_LAYING), ("k359803", GLIDER_PRODUCING)]
)
def test_the_switch_engines_of_soups_have_catagolues_codes(seed, code):
    report = lb.identify(lb.soup(seed))
    assert (report.apgcode, report.census[code]) == (code, 1)
    with pytest.raises(lb.LifeError, match="is a hash"):
        lb.load(code)


def test_the_ash_beside_a_switch_engine_is_counted_once():
    """The engine leaves only blocks, so all else that stays near the soup is its ash."""
    census = lb.identify(lb.soup("h53183")).census
    ash = lb.soup("h53183").after(20_000)[-400:400, -400:400]
    found = Counter(lb.identify(each).apgcode for each in ash.objects())
    for code in (set(found) | set(census)) - {BLOCK, GLIDER, BLOCK_LAYING}:
        assert census[code] == found[code]
    assert census[BLOCK] < 20 < found[BLOCK]


@pytest.mark.parametrize("name", ["breeder-1", "max"])
def test_quadratic_growth_is_seen_and_not_proved(name):
    report = lb.identify(name)
    assert (report.kind, report.growth_order, report.period) == ("grows", 2, None)
    assert f"up to generation {report.horizon:,}, but not proved" in report.summary


@pytest.mark.parametrize(
    ("start", "rule"), [("sawtooth-177", None), ("2b3o$bo2bo$o3bo$o2bo$3o!", "HighLife")]
)
def test_odd_growth_is_unknown_and_gets_no_advice(start, rule):
    report = lb.identify(start, rule=rule, max_generations=10_000)
    assert (report.kind, report.growth_order, report.trend) == ("unknown", None, "other")
    assert "max_" not in report.summary


def test_a_methuselah_that_is_cut_short_gets_advice():
    assert "Raise max_generations" in lb.identify("lidka", max_generations=20_000).summary


def test_ships_of_period_one_are_not_called_still():
    assert lb.identify("2o!", rule="B2/S").summary.endswith("what is left has period 1.")
    assert lb.identify("2o$o!").summary.endswith("what is left is still.")


def test_a_gun_that_is_its_mirror_image_after_half_a_period():
    """Oscar Cunningham's synthesis of the period-156 gun."""
    report = lb.identify(
        "66bobo$66b2o$67bo14$39bo11bobo$39bobo9b2o$39b2o11bo3$54b3o$54bo$55bo7$51bo$49b2o$50b2o4$"
        "23bo$24bo$22b3o46b3o$bo69bo$2bo69bo$3o46b3o$49bo$50bo4$22b2o$23b2o$22bo7$18bo$19bo$17b3o3$"
        "21bo11b2o$21b2o9bobo$20bobo11bo14$6bo$6b2o$5bobo!"
    )
    assert (report.period, report.source_period, report.growth) == (156, 156, 8 * 5)


def test_linear_growth_may_flicker_as_a_stream_of_corderships_does(monkeypatch):
    counts = [time * (100 + time % 3 // 2) // 400 for time in outlook._GENERATIONS]
    monkeypatch.setattr(outlook, "_populations", lambda *_: counts)
    assert outlook.outlook(None, 1)["trend"] == "linear"


@pytest.mark.parametrize(
    ("gun", "period", "growth"),
    [(GUN, 30, 10), (lb.load("bi-gun"), 46, 20), (lb.load("simkin-glider-gun"), 120, 10)],
)
@pytest.mark.parametrize("distance", [80, 300])
def test_guns_that_fire_in_turn_neither_move_nor_are_one(gun, period, growth, distance):
    report = lb.identify(gun | gun.after(period // 2).shifted(dx=distance))
    assert (report.sources, report.period, report.growth) == (2, period, growth)
    assert (report.growth_kind, report.pseudo_period) == (None, None)


def test_a_source_is_found_long_before_the_whole_repeats():
    others = lb.load("pentadecathlon").shifted(dx=200) | lb.load("figure-eight").shifted(dx=300)
    report = lb.identify(lb.load("bi-gun") | others, max_generations=2500)
    assert (source(report), report.period, report.growth) == (("gun", 46, None), 46 * 60, 600)


def test_a_boat_bit_doubles_the_period_of_a_gun_and_not_of_its_stream():
    """Michael Simkin's gun, with a boat-bit in place of its eater."""
    report = lb.identify(
        "5bob2o$5b2obo4$7bo$6bo2bo$2o3bo4bo$2o4b2o2bo$4b2o2b3o6$7b2o18b2o$27b2o2$24b2o5b2o$17bo6b"
        "2o5b2o$18bo$16b3o!"
    )
    assert (source(report), report.pseudo_period) == (("gun", 240, None), 120)
    assert "2 gliders each period, with pseudo-period 120" in report.summary
    assert lb.identify("bi-gun").pseudo_period is None  # its two gliders go different ways


def test_guns_that_share_one_even_stream_are_one():
    """LifeWiki's pseudo-period-52 gun, of two guns of period 104."""
    report = lb.identify(
        "b2o8b2o$b2o9bo7bo$12bobo4bobo12b2o$13b2o5bo13b3o$2obo5b2o23b2obo$bobo5b2o25bobo$2bo12b3o"
        "10b2o5bo2bo$b2o12b3o18b2o$b2o14b2o$b2o9b2o6b3o$11b2o3bo3bo$12b2ob2o3bobo13b2o13b2o$13b4o"
        "4bo14b2o14b2o$b2o18bo29bo$o2bo$obo25b2o5b2obo$bob2o23b2o6bobo$2b3o13bo18bo$3b2o12bobo16b"
        "2o$18bo17b2o$28bo7b2o$29bo$27b3o2$38b2o$39b2o5b2o$11b2o5bo2b2o15bo7bo$10bo2bo3bo3b2o2b2o"
        "17bobo$8bo2bobo3bo7b2o17b2o$12bo5b4o30b2o2bo5b2o$8bob2o36b2o2b2o3bo3bo2bo$9bo38b2o7bo3bo"
        "bo2bo$53b4o5bo$63b2obo$65bo$21b2o13bo$21b2o12bobo$35bobo7b2o$33b3ob3o4b2o6b2o$32bo7bo5bo"
        "5b2o$32b2o5b2o$15b3o$14bo2bo$8bo5bo2bo$7bobo3bo2bo39bo$8bo4bo2b2o6bo31b2o$14bo2b3o3bobo2"
        "9bob2o7bo$15bo3b2o3bo31bo8bobo$16b2o2bo29bo5b2o8bo$17b3o29bobo4bo2bo$8b2o40bo8b2o$9bo45b"
        "o2bo$6b3o10bo36bo$6bo11bobo44b2o$10b2o6bobo44bo$10b2o7bo46b3o$56b2obo8bo$56bo2bo3b2o$57b"
        "3o3b2o$23bo$21b2obo$7bo2b2o8bo$6bo3b2o2b2o3bobo2bo26bo$6bo7b2o3bo2bo27bob2o$7b4o9b2o32bo"
        "8b2o2bo$50bo2bobo3b2o2b2o3bo$52bo2bo3b2o7bo$53b2o9b4o!"
    )
    assert (report.sources, source(report), report.pseudo_period) == (1, ("gun", 104, None), 52)


def test_the_last_object_of_a_trail_may_decide_the_next():
    """David Bell's pulsar puffer of 2002, whose engines have period 27."""
    puffer = lb.parse(
        "12bo13bo$11b2o13b2o$10bo2b3o3bo3b3o2bo$14b3obobob3o$18bobo$14b3obobob3o$15b2obobob2o$17b2o"
        "b2o$18bobo$15b2obobob2o$16bobobobo19bo13bo$13b2obobobobob2o15b2o13b2o$11bo2bobobobobobo2bo"
        "12bo2b3o3bo3b3o2bo$10b5obobobobob5o15b3obobob3o$9bo3bob2obobob2obo3bo18bobo$12b2o2bobobobo"
        "2b2o17b3obobob3o$16bobobobo22b2obobob2o$16bobobobo24b2ob2o$13b2obobobobob2o22bobo$13bo2bob"
        "obobo2bo19b2obobob2o$11b2obobobobobobob2o18bobobobo$16bobobobo20b2obobobobob2o$11bo6bobo6b"
        "o13bo2bobobobobobo2bo$15b2obobob2o16b5obobobobob5o$11b2o5bobo5b2o11bo3bob2obobob2obo3bo$10"
        "bo2bo4bobo4bo2bo13b2o2bobobobo2b2o$11bobo3bo3bo3bobo18bobobobo$13bobob2ob2obobo20bobobobo$"
        "10b2obo5bo5bob2o14b2obobobobob2o$12bob2ob5ob2obo16bo2bobobobo2bo$10bo5bo5bo5bo12b2obobobob"
        "obobob2o$8b2o4b3o5b3o4b2o15bobobobo$8b3o2b2o9b2o2b3o10bo6bobo6bo$10b2ob2o9b2ob2o16b2obobob"
        "2o$11bobo11bobo13b2o5bobo5b2o$8b2obo2bo9bo2bob2o9bo2bo4bobo4bo2bo$8b2obobob2o5b2obobob2o10"
        "bobo3bo3bo3bobo$9bobobo3bo3bo3bobobo13bobob2ob2obobo$11b4obo5bob4o12b2obo5bo5bob2o$11b2o13"
        "b2o14bob2ob5ob2obo$12bob2o7b2obo13bo5bo5bo5bo$16bob3obo15b2o4b3o5b3o4b2o$12bo3bo5bo3bo11b3"
        "o2b2o9b2o2b3o$14b3o5b3o15b2ob2o9b2ob2o$17b2ob2o19bobo11bobo$18b3o17b2obo2bo9bo2bob2o$14b2o"
        "2bobo2b2o13b2obobob2o5b2obobob2o$13b2o2bo3bo2b2o13bobobo3bo3bo3bobobo$12b2ob3o3b3ob2o14b4o"
        "bo5bob4o$12b2o11b2o14b2o13b2o$16bo5bo19bob2o7b2obo$11bo2b2obo3bob2o2bo18bob3obo$10b7o5b7o1"
        "3bo3bo5bo3bo$10b2ob3o7b3ob2o3b2o10b3o5b3o$18b3o11b2ob2o10b2ob2o$17b2ob2o9bobob2o11b3o$17b2"
        "ob2o8b3o2b2o7b2o2bobo2b2o$7b2o10bo6b3obobob3o6b2o2bo3bo2b2o$4b2ob2o16bo11b2o3b2ob3o3b3ob2o"
        "$b4o2b2o4b2o4bo6bobo2bo10b2o11b2o$o4bo4b2ob2o3b3o14bo2bo7bo5bo$b2o7b2o3b3o3bo4b2o5bo7bo2b2"
        "obo3bob2o2bo$10b2o10bo2bo2bo3b2o6b7o5b7o$29bo10b2ob13ob2o$17b2ob2o7bo3bo13bo3bo$19bo9bo3bo"
        "12bo5bo$30b2o$60b2o$48bobo9b2ob2o$48bo5b2o4b2o2b4o$27bo26b2ob2o4bo4bo$28b2o24bo2b2o7b2o$27"
        "b2o19bo8b2o$47bob2o$47bo3bo$47bo2bo$48bobo$49bo11$30b3o3b3o2$28bo4bobo4bo$28bo4bobo4bo$28b"
        "o4bobo4bo$30b3o3b3o!"
    )
    for age in (0, 10, 29):
        report = lb.identify(puffer.after(age))
        assert (source(report), [*report.output.values()]) == (("puffer", 54, "c/3"), [1])
        before, later = (puffer.after(age + 54 * n).population for n in (100, 101))
        assert report.growth == later - before
