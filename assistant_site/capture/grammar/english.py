"""The English phrases. The `notation` module explains how they are written."""

import re

from assistant_site.capture.grammar.language import Language, common_slots, word_set
from assistant_site.capture.grammar.notation import Grammar, listed, shaped
from assistant_site.core.text.date_words import ENGLISH as WORDS
from assistant_site.core.text.date_words import numbered

_ORDINALS = numbered(
    "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth,"
    "thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth,"
    "twenty-first, twenty-second, twenty-third, twenty-fourth, twenty-fifth, twenty-sixth,"
    "twenty-seventh, twenty-eighth, twenty-ninth, thirtieth, thirty-first",
    1,
)
_PLURAL_WEEKDAYS = {f"{name}s": number for name, number in WORDS.weekdays.items()}
_NTH = numbered("first|1st, second|2nd, third|3rd, fourth|4th, fifth|5th", 1)
_TENS_AND_UNITS = {
    f"{tens}-{units}": big + small
    for tens, big in WORDS.numbers.items()
    for units, small in WORDS.numbers.items()
    if big >= 20 and small < 10
}
_HALF_DAYS = {"am": 0, "a.m": 0, "pm": 1, "p.m": 1}

_SLOTS = common_slots(WORDS) | {
    "day.th": shaped(r"(?P<day>0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)"),
    "day.word": listed("day", _ORDINALS),
    "count.word": listed("count", {**WORDS.numbers, **_TENS_AND_UNITS}),
    "count.th": shaped(r"(?P<count>[1-9]\d?)(?:st|nd|rd|th)"),
    "count.ordinal": listed("count", _ORDINALS | {"other": 2, "alternate": 2}),
    "nth": listed("nth", _NTH | {"last": -1, "final": -1}),
    "nth.workday": shaped(r"(?P<nth>[6-9]|1\d|20)th"),
    "weekday.plural": listed("weekday", _PLURAL_WEEKDAYS),
    "span": shaped(r"(?P<days>[1-9]\d{0,2})d|(?P<weeks>[1-9]\d?)(?:w|wks?)"),
    "pm": listed("pm", _HALF_DAYS),
    "clock.small": shaped(r"(?P<hour>[1-5]):(?P<minute>[0-5]\d)"),
    "clock.pm": shaped(
        r"@?(?P<hour>0?[1-9]|1[0-2])(?:[:.]?(?P<minute>[0-5]\d))?(?P<pm>[ap]\.?m)", pm=_HALF_DAYS
    ),
}

_PIECES = {
    "number": ["{count}|{count.word}|[a] couple [of] +count=2"],
    "unit": [
        "(day|days) +days",
        "(week|weeks|wk|wks) +weeks",
        "(fortnight|fortnights) +weeks=2",
        "(month|months|mo|mos) +months",
        "(year|years|yr|yrs) +years",
    ],
    "span": [
        "(<number>|a) <unit>|{span} +unsure",
        "half a year +months=6|a year and a half +months=18",
    ],
    "span's": [
        "(<number>|a) (day's|days') +days|(<number>|a) (week's|weeks') +weeks",
        "(<number>|a) (month's|months') +months|(<number>|a) (year's|years') +years",
    ],
    "weekday": ["{weekday}|{weekday.short} +short"],
    "ordinal": ["{day.th}|{day.word}"],
    "daytime": [
        "morning +pm=0",
        "(afternoon|lunchtime) +pm",
        "evening +pm +late=2|night +pm +late=4",
    ],
    "part of day": ["<daytime>|{pm} +unsure|<day's end>"],
    "day's end": ["eod|cob|[the] end of [the] day|close of (business|play)"],
    "month and day": [
        "{month} ({day}|[the] <ordinal>) +opening",
        "({day}|{day.th}) {month} +opening",
        "the {day.th} {month}|({day}|[the] <ordinal>) of {month}",
    ],
    "counted span": ["<number> <unit>"],
    "which year": ["{year}|[of] (next year +years|this year +years=0)"],
    "which month": ["next month +months|this month +months=0"],
    "span ahead": ["in (<span> [time]|<span's> time)|<span> from (now|today)"],
    "the month": ["[the|this] month +months=0", "[the] next month +months"],
}

_DATES = {
    "date": [
        "[<vaguely>] (<near day>|<day> +noun)",
        "[<vaguely>] on (<day>|<joined day>) +joined +noun",
        "<by> [first thing] <any day> [at the latest] +joined +deadline",
        "(in|within) (<span> [time|from (now|today)]|<span's> time) +joined +span",
        "(in|within) <span> (and <plus:span>|<plus:counted span>) [time] +joined +span +unsure",
        "in {month} (next year +years) +beginning +joined",
        "(was|were) due [on] <month and day> [{year}] +grace=183 +joined +deadline",
        "(in|within) <number> (working|business) (day|days) +working +joined +span",
        "[is] due (in|within) <span> +joined +deadline",
        "(at|over|on) the weekend +weekend +joined +unsure",
        "(at|by|before) [the] <edge> +joined",
    ],
    "vaguely": ["first thing +pm=0|sometime"],
    "by": [
        "([on or] (by|before)|(no|not) later than) +grace=7",
        "([is] due [by|on|before|for|date]|deadline) +grace=31",
    ],
    "any day": ["<near day>|<day>|<joined day>|the weekend +weekend"],
    "near day": [
        "{relative} [<part of day>]",
        "[later] (tonight +late=4|this evening +late=2) +days=0 +pm",
        "later today +days=0|yesterday +days=-1",
        "this <daytime> +days=0",
        "[the] day after tomorrow [<daytime>] +days=2",
        "<span> from (now|today)|a week today +weeks",
        "<span> from tomorrow +later|(a week tomorrow|tomorrow week +unsure) +weeks +later",
        "<day's end> ({relative}|<weekday>|+days=0 +unsure)",
    ],
    "day": [
        "<weekday> [<part of day>]",
        "this <weekday> [<daytime>] +this +opening",
        "[this|the] coming <weekday> [<daytime>]",
        "next <weekday> [<daytime>] +weeks +opening",
        "<weekday> [<daytime>] [of] (next week +weeks|this week +weeks=0)",
        "(next week +weeks|this week +weeks=0) [on] <weekday> [<daytime>]",
        "<weekday> after next +weeks=2",
        "<span> (from|on) <weekday> +counted",
        "<span ahead> on [a] <weekday>|<weekday> [<daytime>] <span ahead>",
        "<weekday> (week +weeks|fortnight +weeks=2) +counted +unsure",
        "next (week +weeks|month +months|year +years) +beginning +opening",
        "[the] week after next +weeks=2 +beginning",
        "this [coming] weekend +weekend +opening",
        "next weekend +weekend +weeks +opening",
        "[the] <edge>",
        "[<weekday>] <month and day> [<which year>]",
        "next year on <month and day> +years|{month} next year +years +beginning",
        "[<weekday>] ({iso}|{figures}|{day-month}) +figures +opening",
        "[<weekday>] ({figures.slashed}|{figures.short}) +figures +unsure",
        "<weekday> [the] {day.th} +unsure",
        "[the] <ordinal> (of <the month>|<which month>)",
        "[the] {nth} <weekday> ((of|in) (<the month>|{month} [<which year>])|<which month>)",
        "<which month> on the (<ordinal> +unsure|{nth} <weekday>)",
    ],
    "joined day": [
        "(the <ordinal>|{day.th}) +unsure",
        "({figures.dotted}|{figures.loose}) +figures +unsure",
    ],
    "edge": [
        "(end|last day) of (<the month>|{month} [<which year>]) +ending",
        "end of ([the|this] week +weeks=0|next week +weeks) +ending",
        "end of ([the|this] year +years=0|next year +years) +ending",
        "end of [the|this] quarter +quarter +ending",
        "(eow +weeks=0|(eom|month end|month-end) +months=0|(eoy|year end) +years=0) +ending",
        "(start|beginning) of (next week +weeks|next month +months|{month}) +beginning",
    ],
    "time": [
        "<clock> +noun|<bare clock> +figures +unsure|(noon|midday) +hour=12 +unsure",
        "(at|@|by|before|around) (<clock>|<bare clock>|<named time>) +joined",
        "(at|@) ({hour}|{hour.word}|{clock.dotted} +dotted) +joined +unsure +rough",
        "(by|around) ({hour}|{clock.dotted} +dotted) +joined +unsure +rough +beside",
        "{clock.dotted} +dotted +unsure +rough +beside",
        "(at|by) <rough clock> +joined +rough",
        "at ({hour}|{hour.word}|{clock}|<rough clock>) (in the|at) <daytime> +joined",
    ],
    "occasion": [
        "(dinner [party]|supper|drinks|cocktails|pub [quiz]|gig|concert|bedtime) +pm +noun",
        "(breakfast|sunrise) +pm=0 +noun|(wake|get) up +pm=0",
        "evening +pm|morning +pm=0",
    ],
    "clock": ["{clock.pm}", "({hour}|{hour.word}|{clock}|{clock.dotted}) {pm}"],
    "bare clock": ["{clock.small} +dial|{clock}"],
    "any time": ["<clock>|{clock}|{hour}|<named time>"],
    "named time": ["[12] (noon|midday) +hour=12", "midnight +hour=23 +minute=59"],
    "rough clock": [
        "({hour}|{hour.word}) (o'clock|oclock)",
        "(half [past] +minute=30|[a] quarter past +minute=15) ({hour}|{hour.word})",
        "[a] quarter to ({hour}|{hour.word}) +minute=-15",
    ],
}

_REPEATS = {
    "repeat": [
        "[repeat|repeats|repeating] <every> <cycle> +span",
        "[repeat|repeats|repeating|once] <adverb> +unsure",
        "on a <adverb> basis",
        "once (<every> <cycle>|(a|per) (<unit>|quarter +months=3))",
        "[on] alternate (days +days|weeks +weeks|<weekdays>) +count=2",
        "on (<plural weekdays>|<weekday> (to|through|thru) <through:weekday>) +joined +noun",
        "(<plural weekdays>|{weekday.run}) +unsure +last",
        "[on] {weekday.short} {weekday.short} [and|&] <weekdays> +unsure +last",
        "[on|at] [the] <days of month> of <every> <cycle>",
        "[in] <span> <after done>",
    ],
    "every": ["every|each|ev|(every!|each!|ev!) +after_done"],
    "cycle": [
        "[single|<number>|{count.th}|{count.ordinal}] (<unit>|quarter +months=3)",
        "month end +day=-1|{span}|half year +months=6|[other +count=2] <daytime> +days",
        "[(other|second) +count=2|{count}|{count.word}] <weekdays> [<daytime>]",
        "<nth weekdays> ((of|in) ([the|each|every] month|{month})|+unsure)",
        "<days of month> of [the|each|every] month",
        "({day.th} [[and|&] <ordinals>]|last day +day=-1) +unsure",
        "<month and day>|{month} +unsure",
    ],
    "adverb": [
        "(daily|nightly|everyday) +days",
        "weekly +weeks|(fortnightly|biweekly|bi-weekly) +weeks=2",
        "monthly +months|quarterly +months=3|(semiannually|semi-annually|half-yearly) +months=6",
        "(yearly|annually) +years",
    ],
    "weekdays": [
        "(<weekday>|{weekday.plural}|{weekday.run}) [[and [every]|&] <weekdays>]",
        "<weekday> (to|through|thru|-) <through:weekday>",
        "(weekday|weekdays|workday|workdays|(work|working|business) (day|days)) +workdays",
        "(weekend|weekends) +weekends",
    ],
    "plural weekdays": [
        "{weekday.plural} [[and|&] <plural weekdays>]",
        "(weekdays|workdays) +workdays|weekends +weekends",
        "<weekday> [and|&] [<weekday> and] <weekday> <daytimes>",
        "{weekday} <daytimes>",
    ],
    "daytimes": ["mornings +pm=0|afternoons +pm|evenings +pm +late=2|nights +pm +late=4"],
    "nth weekdays": [
        "{nth} [(and|&) {nth}] (<weekday>|{weekday.plural})",
        "({nth}|{nth.workday}) (weekday|workday|(work|working|business) day) +workdays",
    ],
    "ordinals": ["(<ordinal> [day]|last day +day=-1) [[and|&] [the] <ordinals>]"],
    "days of month": ["<ordinals>|<nth weekdays>|(last|end) +day=-1|(start|beginning) +day=1"],
    "after done": [
        "(after|since|[counting|counted] from [when]) <last done> +after_done",
        "when done +after_done",
    ],
    "last done": [
        "[it's|it is|it was|they were|they are|being] [last] (done|completed|finished)",
        "[the|each] [last|previous] completion|finishing|[the] (last|previous) (time|one)",
        "[[the] last time] (i|we) [last] (finish|finished|complete|completed|do|did) it",
        "(i|we) finish|the last time it was done",
    ],
    "detail": [
        "<repeat>",
        "[on] <weekdays> [<daytime>] +noun",
        "on [the] <days of month> [of the month] +unsure",
        "[on] <month and day> +noun|in {month} +unsure|on day {day}",
        "(in the|at) <daytime> +unsure",
        "(except|but not|excluding) [on|for] <except:weekdays>",
        "<after done>",
        "(starting|starts|beginning) [on|from] <start:any day> +start.grace=14 +anywhere",
        "starting in <start:span> +anywhere",
        "(from|start|as of) <start:any day> +start.grace=14",
        "(from <season:months>|between <season:two months>) +anywhere|[in] <season:months>",
        "(starting [in|from]|from) <start:whole month> +unsure",
        "(until|till|til|ending [on]) <until:any day> +anywhere",
        "(through|thru|to|up to|ends [on]) <until:any day>",
        "(until|till|through) <until:whole month> +until.ending +unsure",
        "this (week +until.weeks=0 +until.weekday=6|month +until.months=0 +until.ending) +unsure",
        "next week +start.weeks +start.beginning +until.weeks +until.weekday=6 +unsure",
        "for [the next] <lasting:span>",
        "[for] <times:number> times",
    ],
    "whole month": ["{month} [{year}]"],
    "months": ["{month.run}|{month} (to|until|till|through|thru|-|–) {month.last}"],
    "two months": ["{month} and {month.last}"],
}

_OTHERS = {
    "memory": ["remember:|remember that", "jot: +episode"],
    "weight": ["[very|really] (important +weight=2|urgent +weight=3)"],
    "name": [
        "(black|good|casual|freaky) friday|(cyber|easter|blue|whit) monday|ash wednesday",
        "(shrove|pancake|taco|super|giving) tuesday|(maundy|throwback) thursday",
        "(palm|easter|mothering|remembrance|bowl) sunday|(usa|psychology) today",
        "(day|days|night|week|weeks) before <any day> +partial",
        "(twice|thrice|times) <adverb> +partial",
        "(go|going) <adverb>|(most|more|less|least) <weight>",
        "(second|2nd|next) [to] last (day|<weekday>) [of <every> <cycle>] +partial",
        "(was|were) due [on|by] <weekday> +partial",
        "between <any time> and <any time>|for <which month>",
        "(guardian|publishers|entertainment|farmers|woman's|women's|us) weekly",
        "(atlantic|texas|washington) monthly",
        "(pay [back]|repay|owe|give|lend|refund|send) (jan|april|may|june|august) {count}",
        "friday the 13th|in (2d|3d)|urgent care|(stop|drop|swing|pop|come) by",
    ],
}

_LEFTOVERS = {
    "leftover": [
        "<near day>|<day>|[a] <weekdays>|[the] weekend +weekend|<every> <cycle>|the <ordinal>",
        "(in|during|over) [the] ({month}|<season>) +season|{month.run}",
        "(mid|early|late|next|last|this|every|(end|start|middle) of [the]) ({month}|<season>)",
        "({month}|{day.th}) +weak|(<season>|<holiday>) +weak +occasion",
        "<amount> <unit> +length|last (week|month|year)",
        "[the] ({nth}|next|following|same) <weekday> [of|in]",
        "[the] ({nth}|next|following|same) <stretch> [of|in] (+vague|+trailing)",
        "({count}|{count.word}|{day.word}) +numeral",
        "(not|never|except|<every> [other|second]|this time) +leading",
        "the <daytime> +length +weak +leading|(late|later|mid|middle|end) +vague",
        "(week|fortnight|a half|{year}|the last|but one|(until|till) the (end|start)) +trailing",
        "(next|[i|we|it was|they were] last|<last done>|<number> (hour|hours)) +weak +trailing",
    ],
    "stretch": ["<unit>|weekend|(working|business) day"],
    "amount": ["<number> [working|business]|a|[a] few|several|some|half a|alternate"],
    "season": ["spring|summer|autumn|fall|winter|term [time]|term-time|half term|half-term"],
    "holiday": [
        "christmas|xmas|easter|halloween|thanksgiving|new (year|year's)|payday|lent|ramadan",
        "[bank|public|school] (holiday|holidays)",
    ],
    "clock leftover": [
        "(<any time>|{hour.word}|{clock.dotted}) +numeral +clock",
        "(<number>|an|half an) (min|mins|minute|minutes|hour|hours) +length +weak",
        "({count}|{count.word}|past (<any time>|{hour.word})) +trailing",
        "(utc|gmt|bst|cet|cest|est|edt|cst|pst|pdt|et|pt|eastern|pacific) [time] +trailing",
    ],
}

ENGLISH = Language(
    grammar=Grammar(_PIECES | _DATES | _REPEATS | _OTHERS | _LEFTOVERS, _SLOTS),
    script=re.compile(""),  # Figures alone are read in any line.
    unbroken=word_set("every! each! ev! remember: jot:"),
    proper=frozenset([*WORDS.months, *WORDS.weekdays, *_PLURAL_WEEKDAYS])
    | frozenset([*WORDS.short_months, *WORDS.short_weekdays]),
    governing=word_set(
        """a an the my your his our their those these some any no last past previous every each
        following given about regarding re of for from to into since until till through after
        during than as like with without versus vs between per called named titled dated not how
        hate hates love loves i we he she they"""
    ),
    stating=word_set(
        """is are was were be been isn't aren't it's what's that's open opens closed closes
        happened"""
    ),
    past=word_set(
        """bought ordered received sent taken took wrote written missed borrowed lent arrived came
        issued placed"""
    ),
    asking=word_set("why"),
    supposing=word_set("if whether"),
    paying=word_set("pay paid owe owes buy shop sell transfer refund repay lend cost costs price"),
    topical=word_set("work working comment focus reflect decide agree based notes article essay"),
    naming=word_set("watch rewatch read listen play stream film movie novel song album plan"),
    labelling=word_set(
        """version ver v firmware chapter section page pages verse psalm part episode size scale
        ratio score scored rated got number ref problem question under over in cut reduce increase
        multiply divide look set keep aim thermostat oven volume age ages aged tights socks
        shoes boots wellies slippers leggings trousers jeans dress skirt pyjamas vests nappies"""
    ),
    continuing=word_set("of ago"),
    following=word_set(
        """about re regarding at in on to with without for from by before after and or but so if
        when while unless because then via using please the a an my our his her their i we - – —
        between"""
    ),
    linking=word_set("or and to through thru vs - – — /"),
    tying=word_set(
        """or and to through thru - – — / in on at of the from between but not plus minus less
        before after
        since until till til except excluding apart during starting ending"""
    ),
    bounding=word_set("before after since until till til except excluding apart starting ending"),
    limiting=word_set("until till til except excluding starting during"),
    lasting=word_set("for over throughout only"),
    introducing=word_set("for about re regarding from with"),
    denying=word_set("not non no never isn't aren't nothing hardly semi if unless when"),
    grading=word_set(
        "so too that all at as very really super terribly particularly especially longer yet"
    ),
    homonyms=word_set("wed sat sun"),
    verb=re.compile(
        "add|apply|arrange|ask|bake|book|bring|buy|call|cancel|change|check|clean|collect|confirm"
        "|cook|do|drop|email|feed|fetch|file|fill|find|finish|fix|get|give|go|hand|make|meet|move"
        "|mow|order|pack|pay|phone|pick|post|prepare|print|put|read|remind|renew|replace|reply"
        "|return|ring|see|sell|send|sign|start|submit|take|tell|text|tidy|update|visit|wash|water"
        "|write"
    ),
)
