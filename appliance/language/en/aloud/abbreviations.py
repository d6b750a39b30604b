"""Short forms: how they are said, and which full stops end no sentence."""

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SHORT_MONTHS = {month[:3]: month for month in MONTHS if month != "May"} | {"Sept": "September"}
SHORT_WEEKDAYS = {day[:3]: day for day in WEEKDAYS} | {
    "Tues": "Tuesday",
    "Weds": "Wednesday",
    "Thur": "Thursday",
    "Thurs": "Thursday",
}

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
# These may end a sentence.
TRAILING = {
    "etc": "et cetera",
    "Jr": "Junior",
    "Sr": "Senior",
    "Ave": "Avenue",
    "Rd": "Road",
    "Blvd": "Boulevard",
    "Apt": "Apartment",
    "Dept": "Department",
    "Inc": "Incorporated",
    "Ltd": "Limited",
    "Corp": "Corporation",
}
# What two of the titles mean after a street's name.
STREETS = {"St": "Street", "Dr": "Drive"}
BEFORE_NUMBERS = {"No": "number", "Tel": "telephone", "tel": "telephone", "ext": "extension"}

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
    "w/": "with",
    "w/o": "without",
    "n/a": "not applicable",
    "and/or": "and or",
    "asap": "as soon as possible",
    "faq": "eff ay cue",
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
