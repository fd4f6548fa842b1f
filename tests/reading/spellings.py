"""Numbers and dates spelled at random, each with the value that it was made from."""

import calendar
import csv
import io
from datetime import UTC, date, datetime, timedelta

from tui_tree.reading.sources import Piped

UNITS = {
    "": ["{}"],
    "$": ["${}", "$ {}"],
    "€": ["{} €", "{}€", "€{}", "{}\xa0€"],
    "USD": ["USD {}", "{} USD"],
    "%": ["{}%", "{} %", "{}％"],
    "kg": ["{}kg", "{} kg"],
    "room": ["{} room", "{} rooms"],
}
JUNK = ["", " ", "?", "NA", "many", "inf", "-∞", "1e999", "TRUE", "false", "-", "1-2", "$", "1..2"]
_WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


def spelled_number(random, decimal, unit):
    whole = random.randrange(10 ** random.choice([1, 3, 4, 7]))
    fraction = "".join(random.choices("0123456789", k=random.randrange(5)))
    power = random.choice([""] * 6 + ["e3", "E-2", "e+01"])
    group = random.choice(["", "", " ", "\u202f", "'", "’", "," if decimal == "." else "."])
    digits = f"{whole:,}".replace(",", group) + (decimal + fraction if fraction else "")
    if random.random() < 0.05:
        digits = digits.translate(_WIDE_DIGITS)
    text = random.choice([*UNITS[unit], "{}"]).format(digits + power)
    value = float(f"{whole}.{fraction}{power}")
    if random.random() < 0.6:
        return random.choice(["", "", "+"]) + text, value
    negatives = ["-{}", "−{}", "({})"] + ["{}-"] * (unit != "room")
    return random.choice(negatives).format(text), -value


def spelled_date(random, order):
    """The value is in seconds since 1970."""
    day = date(1970, 1, 1) + timedelta(random.randrange(30_000))
    moment = datetime(day.year, day.month, day.day, tzinfo=UTC)
    if random.random() < 0.15:
        serial, quarters = (day - date(1899, 12, 30)).days, random.randrange(4)
        if random.random() < 0.3:
            return f"{day:%Y%m%d}", moment.timestamp()
        return f"{serial + quarters / 4:.7g}", (moment + timedelta(hours=6 * quarters)).timestamp()
    month = random.choice([calendar.month_name, calendar.month_abbr])[day.month]
    year = random.choice([f"{day:%Y}", f"{day:%y}"])
    in_order = {"d": f"{day:%d}", "m": f"{day:%m}", "y": year}
    text = random.choice(
        [
            day.isoformat(),
            f"{day.year}/{day.month}/{day.day}",
            *(gap.join(in_order[part] for part in order) for gap in "/-."),
            f"{day.day} {month.upper()} {day.year}",
            f"{day:%a}, {month} {day.day}th, {day.year}",
            f"{day:%d}-{month}-{day.year}",
        ]
    )
    if random.random() < 0.5:
        return text, moment.timestamp()
    moment += timedelta(minutes=random.randrange(1440))
    clock = ""
    if random.random() < 0.5:
        moment += timedelta(seconds=random.randrange(60), microseconds=random.choice([0, 250, 999]))
        clock = f":{moment:%S.%f}".removesuffix(".000000")
    if random.random() < 0.3:
        clock = f"{moment:%I:%M}{clock} {'am' if moment.hour < 12 else 'PM'}"
    else:
        clock = f"{moment:%H:%M}{clock}"
    zones = {"": 0, "Z": 0, " UTC": 0, "+05:30": 330, "-0330": -210, " GMT+01": 60}
    zone, ahead = random.choice(list(zones.items()))
    moment -= timedelta(minutes=ahead)
    return text + random.choice("T ") + clock + zone, moment.timestamp()


def with_a_slip(random, text):
    at = random.randrange(len(text) + 1)
    return text[:at] + random.choice(["", *"019:.,-+/ e("]) + text[at + random.randrange(2) :]


def as_file(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return Piped(out.getvalue().encode())
