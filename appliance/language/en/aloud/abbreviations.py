"""Short forms: how they are said, and which full stops end no sentence."""

from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

SHORT_MONTHS = {month[:3]: month for month in MONTHS if month != "May"} | {"Sept": "September"}
SHORT_WEEKDAYS = {day[:3]: day for day in WEEKDAYS}
SHORT_WEEKDAYS |= {"Tues": "Tuesday", "Weds": "Wednesday", "Thur": "Thursday", "Thurs": "Thursday"}

# Something always follows these.
LEADING = {
    "Mr": "Mister",
    "Mrs": "Missus",
    "Ms": "Miz",
    "Dr": "Doctor",
    "Prof": "Professor",
    "Rev": "Reverend",
    "Capt": "Captain",
    "Sgt": "Sergeant",
    "Lt": "Lieutenant",
    "Gov": "Governor",
    "Sen": "Senator",
    "St": "Saint",
    "Mt": "Mount",
    "e.g": "for example",
    "i.e": "that is",
    "vs": "versus",
    "approx": "approximately",
    "incl": "including",
    "excl": "excluding",
}
ROADS = {
    "Ave": "Avenue",
    "Rd": "Road",
    "Blvd": "Boulevard",
    "Ln": "Lane",
    "Ct": "Court",
    "Pl": "Place",
    "Sq": "Square",
    "Cres": "Crescent",
    "Pkwy": "Parkway",
    "Hwy": "Highway",
}
# These may end a sentence.
TRAILING = ROADS | {
    "etc": "et cetera",
    "Jr": "Junior",
    "Sr": "Senior",
    "Apt": "Apartment",
    "Bldg": "Building",
    "Ctr": "Center",
    "Stn": "Station",
    "Univ": "University",
    "Bros": "Brothers",
    "appt": "appointment",
    "dept": "department",
    "Dept": "Department",
    "Inc": "Incorporated",
    "Ltd": "Limited",
    "Corp": "Corporation",
}
# What two of the titles mean after a street's name.
STREETS = {"St": "Street", "Dr": "Drive"}
COMPASS = {"N": "North", "S": "South", "E": "East", "W": "West"}
COMPASS |= {a + b: f"{COMPASS[a]} {COMPASS[b]}" for a in "NS" for b in "EW"}
ZONES = ("eastern", "central", "mountain", "pacific")
BEFORE_NUMBERS = {
    "no": "number",
    "nos": "numbers",
    "tel": "telephone",
    "ext": "extension",
    "ref": "reference",
    "ste": "Suite",
    "rm": "Room",
    "fl": "Floor",
    "rte": "Route",
    "vol": "volume",
    "ch": "chapter",
    "p": "page",
    "pp": "pages",
    "est": "established",
}
# Before a number, or with their full stop before a small letter: "Max" is also a name.
BEFORE_WORDS = {"Max": "Maximum", "max": "maximum", "Min": "Minimum", "min": "minimum"}

# After a number: singular, plural.
UNITS = {
    "mm": ("millimeter", "millimeters"),
    "cm": ("centimeter", "centimeters"),
    "m": ("meter", "meters"),
    "km": ("kilometer", "kilometers"),
    "ft": ("foot", "feet"),
    "mi": ("mile", "miles"),
    "mg": ("milligram", "milligrams"),
    "g": ("gram", "grams"),
    "kg": ("kilogram", "kilograms"),
    "oz": ("ounce", "ounces"),
    "lb": ("pound", "pounds"),
    "lbs": ("pound", "pounds"),
    "ml": ("milliliter", "milliliters"),
    "mL": ("milliliter", "milliliters"),
    "cl": ("centiliter", "centiliters"),
    "l": ("liter", "liters"),
    "gal": ("gallon", "gallons"),
    "kgs": ("kilogram", "kilograms"),
    "Kg": ("kilogram", "kilograms"),
    "KG": ("kilogram", "kilograms"),
    "mcg": ("microgram", "micrograms"),
    "\u03bcg": ("microgram", "micrograms"),
    "yd": ("yard", "yards"),
    "yds": ("yard", "yards"),
    "sqm": ("square meter", "square meters"),
    "sqkm": ("square kilometer", "square kilometers"),
    "sqft": ("square foot", "square feet"),
    "secs": ("second", "seconds"),
    "wks": ("week", "weeks"),
    "mths": ("month", "months"),
    "yr": ("year", "years"),
    "yrs": ("year", "years"),
    "kph": ("kilometer per hour", "kilometers per hour"),
    "kJ": ("kilojoule", "kilojoules"),
    "W": ("watt", "watts"),
    "kW": ("kilowatt", "kilowatts"),
    "Wh": ("watt hour", "watt hours"),
    "mAh": ("milliamp hour", "milliamp hours"),
    "V": ("volt", "volts"),
    "dB": ("decibel", "decibels"),
    "Hz": ("hertz", "hertz"),
    "MHz": ("megahertz", "megahertz"),
    "GHz": ("gigahertz", "gigahertz"),
    "Mbps": ("megabit per second", "megabits per second"),
    "Gbps": ("gigabit per second", "gigabits per second"),
    "TB": ("terabyte", "terabytes"),
    "L": ("liter", "liters"),
    "tsp": ("teaspoon", "teaspoons"),
    "tbsp": ("tablespoon", "tablespoons"),
    "sec": ("second", "seconds"),
    "min": ("minute", "minutes"),
    "mins": ("minute", "minutes"),
    "h": ("hour", "hours"),
    "hr": ("hour", "hours"),
    "hrs": ("hour", "hours"),
    "mph": ("mile per hour", "miles per hour"),
    "km/h": ("kilometer per hour", "kilometers per hour"),
    "kcal": ("calorie", "calories"),
    "kWh": ("kilowatt hour", "kilowatt hours"),
    "MB": ("megabyte", "megabytes"),
    "GB": ("gigabyte", "gigabytes"),
    "°": ("degree", "degrees"),
    "°C": ("degree Celsius", "degrees Celsius"),
    "°F": ("degree Fahrenheit", "degrees Fahrenheit"),
    "%": ("percent", "percent"),
    "¢": ("cent", "cents"),
}

# What the voice would otherwise get wrong. The operator's table is laid over this one.
PRONUNCIATIONS = {
    "wifi": "why fie",
    "wi-fi": "why fie",
    "ok": "okay",
    "24/7": "twenty-four seven",
    "sq ft": "square feet",
    "sq m": "square meters",
    "fl oz": "fluid ounces",
    "WWI": "World War One",
    "WW1": "World War One",
    "WWII": "World War Two",
    "WW2": "World War Two",
    "w/": "with",
    "w/o": "without",
    "n/a": "not applicable",
    "and/or": "and or",
    "asap": "as soon as possible",
    "faq": "ef ay cue",
    "ID": "eye dee",
    "PIN": "pin",
    "Ph.D": "P H D",
    "C++": "C plus plus",
    "C#": "C sharp",
    "cafe": "caffay",
    "latte": "lah-tay",
    "lattes": "lah-tays",
    "macchiato": "mackee-ah-toe",
    "quinoa": "keen-wah",
    "mm-hm": "um hum",
}


def letter(capital: str) -> str:
    return "ay" if capital == "A" else capital  # alone, espeak takes it for the article
