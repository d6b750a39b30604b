"""The turns of phrase that the dialogue looks for, where a list of words would not do."""

from appliance.language.en.slots.leftovers import DEFERRING

# Questions
OPEN_QUESTION = r"^\W*(?:\w+,? )?(?:wh(?:at|en|ere|ich|o|y)|how)\b"
FOR_A_FACT = r"\bhow (?:much|long)|\bwh(?:en|ere)\b"
BROWSING, HAVING = r"\b(?:what|which)\b(?!'s in| is in)", "have"
LEADS_A_FOLLOW_UP = (
    r"^(?:\W*\b(?:and|no|nope|sorry|but|okay|ok|oh|wait|actually|thanks|so|um|uh|or|"
    r"i meant?|i said|(?:what|how) about)\b)*\W*"
)
RULED_OUT = r"^not [\w ]+,|,? not [\w ]+|^not \w+day\b"
WHOLE_SENTENCE = (
    r"^(?:wh(?:at|en|ere|ich|o|y)|how|is|are|do|does|did|will|have|can|could|i|we|book|make|set)\b"
)
THE_TIME, THE_DATE = r"\btime\b", r"\b(?:date|day)\b"
TIME_IN_A_PLACE = r"\btime\b.* in (?:the )?(\w+)"

# Requests
ALREADY_MADE = (
    r"(?<!can )(?<!may )(?<!could )\b(?:i|we)(?:'?ve)? (?:already )?(?:have|had|got|made) an? "
    r"(?:\S+ ){0,2}(?:booking|reservation|order)|\b(?:booked|ordered|reserved)\b"
)
ASKS_IF_MADE = r"\b(?:did|didn'?t) (?:i|we)\b"
ALREADY_DONE = r"\balready \w+ed (?:in|out)"
FOR_LATER = rf"{DEFERRING}|\b(?:in|at) (?:\d|an? (?:hour|minute)|half)|\b(?:later|tomorrow|tonight)"
DECLINING = r"^\W*(?:\w+,? )?(?:(?:i |we )?(?:don'?t|do not) (?:want|need|{verbs})|no need)\b"
INDEFINITE, DEFINITE = r"\b(?:an?|some) ", r"\b(?:the|my|our|that|it)\b"

# Replies in a form
BUT, NONE, CHANGE = r"\bbut\b", r"\bno", "change"
HOLDING_BACK, REMOVING = r"\b(?:wait|hold|hang)\b", r"\b(?:no|without|remove|drop) (?:the )?"
CANCEL, CANCEL_OR_KEEP = r"\bcancel\b", r"\b(?:cancel|keep)"
NOT_CANCELLING, EMERGENCY = r"\b(?:don'?t|not) cancel", r"\bemergency\b"
PLAIN_YES = r"\b(?:yes|yeah|yep|yup|all|everything|both|rest|too|go ahead)\b"
STILL_THERE = r"\b(?:i'?m|i am|we'?re|we are) (?:still )?(?:here|listening|there)\b|\bi can hear\b"
TO_SOMEBODY_ELSE = r"\b(?:yes|yeah|yep|okay|ok),? (?:m[uo]m(?:my)?|dad(?:dy)?|sweetie|darling)\b"
TO_GO = r"(?<!good )(?<!ready )(?<!have )(?<!got )(?<!need )\bto go\W*(?:please|thanks)?\W*$"
SOMEBODY_ELSE = (
    r"\b(?:i'?m|i am|we'?re|we are|this is) (?:the |a )?"
    r"(?:next\b(?! (?:to|door))|(?:different|another) (?:customer|person|visitor)|some\w+ else)"
)

# Allergies
ADDS_TO_A_LIST = (
    r"^\W*(?:(?:oh|sorry|no)\W+)?(?:and|or|to|also|plus|i meant?)\b"
    r"(?!.*\b(?:an?|the|with|without|no|make|some|for|at|on|please|it|i'?d|name)\b)"
    r"|\b(?:especially|particularly|in particular|above all|of all)\b"
)
REFERS_BACK = r"^(?:\w+ )?(?:it|its|that|thats|which)\b"
JOINING = r"^(?:(?:and|but|because|so|also|oh),? )+"

# Timers
SOME_TIMER = r"\b(?:the|my|any) (?:\w+ )?timer"
TIMER_FOR_LATER = r"\btimer,? (?:when|once|after|if|in \d|in an? )"
LEAVING_ALONE = r"\b(?:don'?t|do not|never) (?!need|want|mind|let)"
SPARES_IT = r"\b(?:don'?t|do not) (?:cancel|delete|stop|remove|clear|end|kill|scrap)\b"
RINGING, TIME_LEFT = r"\b(?:go(?:es)?|set \w+) off\b", r"\b(?:long|left)\b"
NOT, ENDS_IN_NOT, NO_NEED = "not", r"\bnot $", r"\bno need\b"
