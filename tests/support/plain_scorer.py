"""A second scorer, as plain as can be, that shares no code with the product."""

from itertools import combinations

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


def kockapoker(dice, four_as_two_pairs=False, five_as_full_house=False):
    a, b, c, d, e = sorted(dice)
    faces = "".join(str(face) for face in range(1, 7) if face in dice)
    points = {category: sum(die for die in dice if die == face) for face, category in enumerate(UPPER, 1)}
    points["one_pair"] = max(2 * x if x == y else 0 for x, y in [(a, b), (b, c), (c, d), (d, e)])
    points["two_pairs"] = 0
    for w, x, y, z in [(a, b, c, d), (a, b, d, e), (b, c, d, e)]:
        if w == x and y == z and (x != y or four_as_two_pairs):
            points["two_pairs"] = w + x + y + z
    points["three_of_a_kind"] = 3 * c if a == c or b == d or c == e else 0
    points["four_of_a_kind"] = 4 * c if a == d or b == e else 0
    points["five_of_a_kind"] = 50 if a == e else 0
    points["small_straight"] = 30 if "1234" in faces or "2345" in faces or "3456" in faces else 0
    points["large_straight"] = 40 if faces in ("12345", "23456") else 0
    is_full = a == b and d == e and c in (b, d) and (a != e or five_as_full_house)
    points["full_house"] = 25 if is_full else 0
    points["chance"] = a + b + c + d + e
    return points


def yatzy(dice):
    points = kockapoker(dice)
    points["small_straight"] = 15 if sorted(dice) == [1, 2, 3, 4, 5] else 0
    points["large_straight"] = 20 if sorted(dice) == [2, 3, 4, 5, 6] else 0
    points["full_house"] = sum(dice) if points["full_house"] else 0
    points["five_of_a_kind"] = points.pop("five_of_a_kind")  # This moves it to the end.
    return points


def yahtzee(dice):
    family = kockapoker(dice)
    points = {category: family[category] for category in UPPER}
    for category in ["three_of_a_kind", "four_of_a_kind"]:
        points[category] = sum(dice) if family[category] else 0
    for category in ["full_house", "small_straight", "large_straight", "five_of_a_kind", "chance"]:
        points[category] = family[category]
    return points


def score(rules, dice):
    if house := rules.house_rules:
        return kockapoker(dice, house.four_as_two_pairs, house.five_as_full_house)
    return {"yatzy": yatzy, "yahtzee": yahtzee}[rules.id](dice)


def options(rules, column, dice):
    """Return what may be written on a sheet, including the joker rule."""
    empty = {category: points for category, points in score(rules, dice).items() if category not in column}
    if rules.id != "yahtzee" or "five_of_a_kind" in empty or min(dice) != max(dice):
        return empty
    if UPPER[dice[0] - 1] in empty:
        return {UPPER[dice[0] - 1]: sum(dice)}
    fixed = {"full_house": 25, "small_straight": 30, "large_straight": 40}
    lower = {category: fixed.get(category, sum(dice)) for category in empty if category not in UPPER}
    return lower or dict.fromkeys(empty, 0)


def total(rules, column, extra):
    bonus = {"kockapoker": 0, "yatzy": 50, "yahtzee": 35}[rules.id]
    return (
        sum(column.values())
        + extra
        + (bonus if sum(column.get(category, 0) for category in UPPER) >= 63 else 0)
    )


SIZES = {"one_pair": 2, "three_of_a_kind": 3, "four_of_a_kind": 4, "five_of_a_kind": 5}
RUNS = {"small_straight": ["1234", "2345", "3456"], "large_straight": ["12345", "23456"]}


def fits(category, some):
    """Return whether exactly these sorted dice make the pattern of a category from a rule set's file."""
    name, faces = category["id"], len(set(some))
    if name in UPPER:
        return set(some) == {UPPER.index(name) + 1}
    if name in SIZES:
        return len(some) == SIZES[name] and faces == 1
    if name in RUNS:
        return list(map(str, some)) in map(sorted, category.get("runs", RUNS[name]))
    if name == "chance":
        return len(some) == 5
    are_groups = (
        len(some) == (4 if name == "two_pairs" else 5) and some[0] == some[1] and some[-1] == some[-2]
    )
    return are_groups and (faces == 2 or (faces == 1 and category.get("same_face", False)))


def by_file(category, dice, as_joker=False):
    """Score by trying every subset of the dice."""
    subsets = (some for size in range(1, 6) for some in combinations(sorted(dice), size))
    matched = max((sum(some) for some in subsets if fits(category, some)), default=sum(dice) * as_joker)
    points = category.get("points", "matched")
    return matched and {"matched": matched, "all": sum(dice)}.get(points, points) + category.get("plus", 0)


def options_by_file(definition, column, dice):
    empty = [category for category in definition["categories"] if category["id"] not in column]
    if definition.get("in_order"):
        empty = empty[:1]
    mode = (
        definition.get("joker", {}).get("mode")
        if "five_of_a_kind" in column and len(set(dice)) == 1
        else None
    )
    is_wild = mode is not None and UPPER[dice[0] - 1] in column
    if mode == "forced":
        own = [category for category in empty if category["id"] == UPPER[dice[0] - 1]]
        empty = own or [category for category in empty if category["id"] not in UPPER] or empty
    return {each["id"]: by_file(each, dice, is_wild and each["id"] not in UPPER) for each in empty}
