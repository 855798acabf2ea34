"""The Russian phrases. The `notation` module explains how they are written."""

import re

from assistant_site.capture.grammar.language import Language, common_slots, word_set
from assistant_site.capture.grammar.notation import Grammar, listed, shaped
from assistant_site.core.text.date_words import RUSSIAN as WORDS
from assistant_site.core.text.date_words import numbered

_ORDINAL_STEMS = numbered(
    "перв, втор, трет|треть, четвёрт, пят, шест, седьм, восьм, девят, десят, одиннадцат,"
    "двенадцат, тринадцат, четырнадцат, пятнадцат, шестнадцат, семнадцат, восемнадцат,"
    "девятнадцат, двадцат",
    1,
) | {"тридцат": 30}
_DAY_ENDINGS = word_set("ого его ому ему ое е")
_ALL_ENDINGS = _DAY_ENDINGS | word_set("ый ий ой ую ю юю ее ая я")
_NTH_STEMS = {stem: n for stem, n in _ORDINAL_STEMS.items() if n <= 5} | {"последн": -1}


def _declined(stems: dict[str, int], endings: frozenset[str]) -> dict[str, int]:
    return {stem + ending: number for stem, number in stems.items() for ending in endings}


_SLOTS = common_slots(WORDS) | {
    "day.th": shaped(r"(?P<day>0?[1-9]|[12]\d|3[01])-?(?:го|ого|е|ое|му|ому)"),
    "day.word": listed("day", _declined(_ORDINAL_STEMS, _DAY_ENDINGS)),
    "nth": listed("nth", _declined(_NTH_STEMS, _ALL_ENDINGS)),
    "nth.figure": shaped(r"(?P<nth>[1-5])-?(?:й|ый|ой|ий|ю|ую|е|ое)"),
    "count.ordinal": listed("count", _declined(_ORDINAL_STEMS, _ALL_ENDINGS)),
    "weekday.plain": listed("weekday", WORDS.weekdays),
    "month.in": listed(
        "month",
        numbered(
            "январе, феврале, марте, апреле, мае, июне, июле, августе, сентябре, октябре, ноябре,"
            "декабре",
            1,
        ),
    ),
    "year.marked": shaped(r"(?P<year>20\d\d)г"),
    "clock.dashed": shaped(r"(?P<hour>[01]?\d|2[0-3])-(?P<minute>00|15|30|45)"),
    "hour.coming": listed("hour", _declined(_ORDINAL_STEMS, word_set("ого его"))),
    "hour.half": listed(
        "hour", {f"пол{word}": n for word, n in _declined(_ORDINAL_STEMS, _DAY_ENDINGS).items()}
    ),
    "weekday.plural": listed(
        "weekday",
        numbered("понедельникам, вторникам, средам, четвергам, пятницам, субботам, воскресеньям"),
    ),
}

_PIECES = {
    "number": ["{count}|{count.word}|(пару|пары) +count=2"],
    "unit": [
        "(день|дня|дней|дн|сутки|суток) +days",
        "(неделя|неделю|недели|недель|нед) +weeks",
        "(месяц|месяца|месяцев|мес) +months",
        "(квартал|квартала) +months=3",
        "(год|года|лет) +years",
    ],
    "span": ["[<number>] <unit>", "(полгода|полугода) +months=6", "полтора года +months=18"],
    "weekday": ["{weekday}|{weekday.short}"],
    "ordinal": ["{day.th}|{day.word}", "(двадцать +tens=20|тридцать +tens=30) {day.word}"],
    "daytime": [
        "(утром|с утра|до обеда) +pm=0",
        "(днём|после обеда) +pm",
        "вечером +pm +late=2|ночью +night +late=4",
    ],
    "month and day": ["({day}|<ordinal>) {month}"],
    "day of month": ["({day}|<ordinal>) (числа|число|числу)"],
    "year": ["{year} [года|г]|{year.marked}"],
    "counted span": ["<number> <unit>"],
    "which year": [
        "<year>|(<next> +years|<this> +years=0) года|в (<next> +years|<this> +years=0) году"
    ],
    "which month": ["в (<next> +months|<this> +months=0) месяце"],
    "this": ["этот|эту|это|этой|этого|этому|этом|этих|эти|текущего|текущей"],
    "next": [
        "следующий|следующую|следующее|следующей|следующего|следующему|следующем|следующих",
        "следующие|след|будущей|будущий|будущую|будущего|будущем",
    ],
    "nearest": ["ближайший|ближайшую|ближайшее|ближайшей|ближайшего|ближайшие|ближайших"],
    "which week": ["на (<this> +weeks=0|<next> +weeks) неделе"],
    "the month": ["[<this>] месяца +months=0", "<next> месяца +months"],
}

_DATES = {
    "date": [
        "[<daytime>] <when> [<daytime>]",
        "<by> <any day> [включительно] +joined +deadline",
    ],
    "by": ["(до|к|ко|не позднее|не позже) +grace=7|(срок [до]|дедлайн) +grace=31"],
    "when": [
        "{relative}|после завтра +days=2|вчера +days=-1|<calendar day>",
        "({weekday.plain}|{weekday.short} +uncounted) +unsure",
        "(в|во) <named day> +joined",
        "(в|во) <weekday> через <span> +joined",
        "через <span> [(в|во) <weekday>] +joined +span",
        "через <span> [и] <plus:counted span> +joined +span +unsure",
        "через <number> (рабочий|рабочих) (день|дня|дней) +working +joined +span",
        "<which week> (в|во) <weekday> +joined",
        "(на <next> неделе +weeks|в <next> (месяце +months|году +years)) +beginning +joined",
        "(на|в) [<this>|<nearest>|<next> +weeks] (выходных|выходные) +weekend +joined",
        "в (конце <period> +ending|начале <coming period> +beginning) +joined",
        "в последний день <the month> +ending +joined",
        "(в|во) <nth> <weekday> (<the month>|<which month>|{month} [<which year>]) +joined",
        "<nth> <weekday> (<the month>|<which month>|{month} [<which year>])",
        "<which month> (<day of month>|(в|во) <nth> <weekday>) +joined",
        "в <next> году <month and day> +years +joined",
        "в {month.in} <next> года +years +beginning +joined",
    ],
    "any day": [
        "{relative}|<named day>|<calendar day>",
        "(завтрашнего дня|завтрашнему дню) +days",
        "(конца дня|концу дня|вечера|вечеру) +days=0 +unsure",
        "(конца|концу) <period> +ending",
        "(начала|началу) <coming period> +beginning",
        "<next> (недели +weeks|неделе +weeks|месяца +months) +beginning",
        "(выходных|выходным) +weekend",
    ],
    "named day": [
        "[<this> +this|<nearest>|<next> +weeks] <weekday>",
        "<weekday> (<which week>|<next> недели +weeks|<calendar day>)",
    ],
    "calendar day": [
        "<month and day> [<which year>]",
        "<day of month> [<the month>|<which month>]",
        "<ordinal> <the month>|{day.th} +unsure",
        "({iso}|{figures}) [г|года] +figures",
        "({figures.dotted}|{figures.slashed}|{figures.short}) +figures +unsure",
    ],
    "period": [
        "[<this>] (недели +weeks=0|месяца +months=0|квартала +quarter|года +years=0)",
        "<coming period>",
    ],
    "coming period": [
        "<next> (недели +weeks|месяца +months|года +years)",
        "{month} [<which year>]",
    ],
    "time": [
        "(в|к|до|около) {clock} [<half of day>] +joined",
        "(в|к|до|около) <hour> [час|часа|часов|часам|ч] <half of day> +joined",
        "(в|к) <hour> (часа|часов|часам|ч) +joined +rough",
        "(в|к) <hour> +joined +unsure +rough",
        "в ({clock.dotted}|{clock.dashed}) [<half of day>] +joined +unsure",
        "{clock.dotted} +dotted +unsure +beside",
        "в час [<half of day>] +hour=1 +joined +unsure +rough",
        "в ({hour.half}|(половине|пол) {hour.coming}) [<half of day>] +minute=-30 +joined +rough",
        "(в полдень|к полудню|до полудня) +hour=12 +joined",
        "(в полночь|до полуночи) +hour=23 +minute=59 +joined",
    ],
    "occasion": [
        "(ужин|бар|вечеринка|концерт|спектакль|театр) +pm +noun|(поужинать|ужинать) +pm",
        "(завтрак|подъём) +pm=0 +noun|(позавтракать|проснуться|встать) +pm=0",
    ],
    "hour": ["{hour}|{hour.word}"],
    "half of day": ["утра +pm=0", "(дня|вечера) +pm", "ночи +night +late=4"],
}

_REPEATS = {
    "repeat": [
        "[повторять] (<every> <cycle>|<adverb>)",
        "[один|1] раз в <span> +uncounted",
        "по <plural weekdays> +joined",
        "(в будни|в будние дни) +workdays +joined",
        "по (утрам +pm=0|вечерам +pm) +days +joined",
        "(с|со) <weekday> по <through:weekday> +joined",
        "{weekday.run} +unsure",
        "[в|во] {weekday.short} {weekday.short} [и] <weekdays> +unsure",
        "[в|во] <days of month> каждого (месяца +months|квартала +months=3)",
        "<month and day> каждого года",
        "через <span> <after done>",
    ],
    "every": [
        "каждый|каждую|каждое|каждые|каждого",
        "(каждый!|каждую!|каждое!|каждые!) +after_done",
    ],
    "cycle": [
        "<span>|{count.ordinal} <unit>",
        "(утро +pm=0|вечер +pm +late=2|ночь +night +late=4) +days",
        "[(второй|вторую|второе) +count=2] <weekdays>",
        "<nth weekdays> (месяца|{month}|+unsure)",
        "<days of month> (месяца|+unsure)",
        "<month and day>",
    ],
    "adverb": [
        "(ежедневно|ежевечерне) +days|еженедельно +weeks|ежемесячно +months",
        "ежеквартально +months=3|ежегодно +years",
    ],
    "weekdays": [
        "(<weekday>|{weekday.run}) [[и] [каждый|каждую|каждое] <weekdays>]",
        "((будний|рабочий) день|будни) +workdays|выходные +weekends",
    ],
    "plural weekdays": [
        "({weekday.plural}|{weekday.short}|{weekday.run}) [[и] [по] <plural weekdays>]",
        "(будням|(будним|рабочим) дням) +workdays|выходным [дням] +weekends",
    ],
    "nth": ["{nth}|{nth.figure}"],
    "nth weekdays": ["<nth> [и <nth>] (<weekday>|(рабочий|будний) день +workdays)"],
    "days of month": [
        "[({day}|{day.th}) и] <day of month>|{day.th}|<nth weekdays>",
        "(последний день|последнее число|последнего числа|конце) +day=-1",
        "(первый день|начале) +day=1",
    ],
    "after done": [
        "(после|от|с [момента]) [последнего|предыдущего] (выполнения|завершения) +after_done",
        "(после|от|с) (последнего|предыдущего|прошлого) раза +after_done",
        "после того как [это|было] (сделано|выполнено|сделаю|выполню) +after_done",
    ],
    "detail": [
        "<repeat>|<after done>|<month and day>|<daytime>",
        "(в|во) <weekdays>",
        "[в|во|до|к] <days of month> [месяца] +anywhere",
        "кроме (<except:weekdays>|выходных +except.weekends)",
        "[начиная] (с|со) <start:any day> +start.grace=14 +anywhere",
        "<season:months> +anywhere",
        "с сегодняшнего дня +start.days=0 +anywhere",
        "[начиная] с <start:whole month> +unsure",
        "(до|по) <until:any day> [включительно] +anywhere",
        "до <until:whole month> +unsure",
        "в {month.in} +unsure",
        "на <this> неделе +until.weeks=0 +until.weekday=6",
        "на <next> неделе +start.weeks +start.beginning +until.weeks +until.weekday=6",
        "в течение <lasting:span>",
        "<times:number> (раз|раза) +unsure",
    ],
    "whole month": ["{month} [<year>]"],
    "months": ["{month.run}|с {month} (по|до) {month.last}"],
}

_OTHERS = {
    "memory": [
        "(запомни:|запомнить:|помни:)|(запомни|запомнить|помни) что",
        "(запиши:|заметка:) +episode",
    ],
    "weight": ["[очень] ((важно|важное:) +weight=2|(срочно|срочное:) +weight=3)"],
    "name": [
        "(чёрная|чёрную|чёрной|страстная|страстную) (пятница|пятницу|пятнице)|чистый четверг",
        "(вербное|прощёное) воскресенье|россия сегодня",
        "(с|между) ({clock}|<hour>) [<half of day>] (до|по|и) ({clock}|<hour> <half of day>)",
        "это <weight>|через день +partial|(день|дня) рождения|в среде",
        "[в] (среда|среду|среде|среды) (разработки|выполнения|исполнения|обитания|тестирования)",
        "(окружающая|рабочая|тестовая|виртуальная) среда",
        "(улица|улицу|улице|улицы|ул|проспект|проспекте|площадь|площади) <month and day>",
    ],
}

_LEFTOVERS = {
    "leftover": [
        "<when>|<any day>|<weekdays>|[по] <plural weekdays>|<every> <cycle>",
        "(в {month.in}|летом|зимой|весной|осенью) +season",
        "{month.run}|{month} +weak|(<season>|<holiday>) +weak +occasion",
        "(<number>|несколько|полторы|полтора) [рабочих] <unit> +length|<span> +length +weak",
        "[в|во|на] (<nth>|прошлой|прошлом|прошлого|прошлый|прошлую) (<weekday>|<stretch>)",
        "({year}|с половиной|(последнего|последней|предыдущего|предыдущей) +weak) +trailing",
        "({count}|{count.word}|{day.word}) +numeral",
        "(с|со) ({day}|<ordinal>) +length +weak +leading",
        "(не|кроме|не раньше|накануне) +leading|(середине|начале|конце) +vague",
    ],
    "stretch": ["<unit>|неделе|месяце|году|выходные|выходных"],
    "season": ["весны|лета|осени|зимы|лето|зиму|весну|осень"],
    "holiday": [
        "рождества|рождеством|пасхи|пасхой|(нового|новым) (года|годом)|зарплаты|отпуска",
        "праздников|праздниками|праздники|каникул|каникулами|каникулах",
    ],
    "clock leftover": [
        "({clock}|<hour>) [<half of day>] +numeral +clock",
        "([<number>] (минут|минуты|час|часа|часов)|полчаса) +length +weak",
        "(<number> (минут|минуты)|мск|по (мск|москве)) +trailing",
    ],
}

RUSSIAN = Language(
    grammar=Grammar(_PIECES | _DATES | _REPEATS | _OTHERS | _LEFTOVERS, _SLOTS),
    script=re.compile("[а-я]"),
    unbroken=word_set(
        """каждый! каждую! каждое! каждые! запомни: запомнить: помни: запиши: заметка: важное:
        срочное:"""
    ),
    proper=frozenset(WORDS.inflected_months),
    governing=word_set(
        """на о об про с со от за для из по после перед между не ни чем как что насчёт празднику
        праздник много несколько"""
    ),
    stating=word_set("был была было были закрыт закрыта закрыто работает ли случилось"),
    past=word_set("купил купила купили заказал заказала заказали прислали пришло"),
    asking=word_set("почему зачем"),
    supposing=frozenset(),
    paying=word_set("оплатить заплатить купить продать перевести вернуть отдать долг цена"),
    topical=frozenset(),
    naming=word_set(
        """прочитать прочесть дочитать посмотреть послушать фильм книгу роман сериал песню журнал
        газету"""
    ),
    labelling=word_set(
        """версия версию версии прошивку глава главу пункт раздел параграф страница страницу стр
        размер масштаб счёт дом квартира кв номер № задача задачу упражнение дюйма колготки носки
        возраст"""
    ),
    continuing=word_set("после назад"),
    following=word_set(
        "в во на с со у к о об про по для до за из и или а но если чтобы насчёт перед - – —"
    ),
    linking=word_set("или и либо по - – —"),
    tying=word_set("или и либо по - – — в во с со до после перед кроме начиная но не плюс конца"),
    bounding=word_set("до после перед кроме начиная"),
    limiting=word_set("до кроме начиная"),
    lasting=word_set("на только всё всю время течение"),
    introducing=word_set("на за о об про от для насчёт"),
    denying=word_set("не нет если ничего"),
    grading=word_set("так уж и очень особо слишком сильно настолько столь"),
    homonyms=frozenset(),
    verb=re.compile(r"[а-я]+(?:[аеиоуыя]ть|ться|[йсз]ти|тись|чь)"),
)
