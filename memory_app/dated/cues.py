"""The words, in English and Russian, that say what a date in a note is for. They match folded text.

In a list, `_` stands for a space and `*` for any ending.
"""

import re


def _any_of(listing: str) -> re.Pattern[str]:
    choices = "|".join(listing.split()).replace("_", " ").replace("*", r"\w*")
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")


# Something runs out, or has to be done, by the date.
DEADLINE = _any_of("""
    expir(?:e|es|y|ing|ation) exp ends? ending until till? thru through due deadline* renews?
    renewals? renewing (?:runs?|running)_out lapses? valid(?!_from) validity good_(?:to|for)
    by(?=\\W{0,3}$) before no_later next matures? maturity closes closing finishes payable overdue
    last_(?:day|date|chance|payment) cut-?off must needs? remember don't_forget is_up up_for
    (?:warranty|guarantee|cover|covered|fixed|covers|insured|paid)_(?:up_|us_)?to
    до по(?=\\W{0,3}$) к(?=\\W{0,3}$) истека* истечет заканчива* закончится конча* кончится
    окончани* срок* дедлайн* годен годн* действ(?:ует|уют|ителен|ительн*) продлить продлени* след
    следующ* не_позднее не_позже сгора* сгорят нужно надо не_забыть
""")
# Something happens on the date, or is to be done.
ENGAGEMENT = _any_of("""
    appointments? appt booked booking reserv* scheduled dentist doctor dr gp vet optician hospital
    clinic surgery check-?up scan jabs? vaccin* booster mot service inspection interview meeting
    exams? test flights? fly train ferry party wedding concert tickets? deliver(?:y|ies) collection
    coming comes arriv(?:e|es|ing|al) visit hearing evening trip recital viewing upcoming to-?do
    pay book call ring cancel return submit send apply order replace change collect pick_up file
    прием* запись записан* врач* стоматолог* \\w+ологу педиатр* ветеринар* прививк* осмотр*
    техосмотр* поверк* собрани* встреч* экзамен* собеседовани* рейс* вылет* поезд* билет* свадьб*
    концерт* доставк* придет приедет приезжа* привезут оплатить заплатить сдать подать вернуть
    забрать позвонить отменить заменить поменять записаться
""")
# The date tells when something began or was made, or is no date at all.
RECORD = _any_of("""
    bought purchased? purchases issued? installed fitted manufactur* mfg made built opened started
    joined moved_in signed dated created updated edited written recorded since as_of last previous
    paid received ordered serviced replaced changed renewed checked tested taken given expired ended
    was(?!_told) were had did went came done completed finished sent called rang spoke visited saw
    took met found lost put_in gave began planted painted cleaned repaired passed arrived
    (?:valid|effective|applies|runs|cover|covered|policy|prices?)_(?:starts|from)
    купил* куплен* покупк* приобрет* выдан* выдач* установлен* установил* изготовлен* произведен*
    оплачен* оплатил* заплатил* заменил* поменял* менял* сделал* сделан* был был[аио] прошл* прошел
    последн(?!ий_день)* получил* получен* подписан* обновлен* истек истекл* сдал* ходил* ездил*
    действует_с
""")
# Whatever else is said, these rule out the date that they stand before.
NUMBER = re.compile(
    r"(?<!\w)(?:v|ver|version|firmware|build|release|serial|s/n|sn|model|part|ref|reference|no"
    r"|number|code|pin|password|batch|lot|sku|size|score|ratio|flat|apt|unit|account|invoice"
    r"|верси\w+|прошивк\w+|серийный|номер|модель|артикул|код|пароль|партия|размер|счет|кв|дом|д)"
    r"(?: is)?[ .:#]{0,3}$|[#№=_] ?$|\w[-/]$"
    r"|(?:serial|s/n|firmware|version|серийный номер):? \w{1,3} $"
    r"|(?:прошивка|версия) \w+ $"
)
BIRTH = _any_of("""
    born birth(?!_cert)* dob d\\.o\\.b b-?days? anniversar* married died turns name_day
    родил* рождени* др д\\.р годовщин* именин* умер*
""")
CELEBRATION = _any_of(
    "party dinner lunch present gift cake book* order buy праздн* подар* заказать"
)
ROUTINE = _any_of("""
    every each_(?:year|month|week) annually usually always normally daily weekly opening_hours
    кажд* ежегодно ежемесячно обычно всегда
""")
SETTLED = _any_of("""
    cancell?ed called_off already_(?:paid|done|renewed|used|booked) no_action nothing_to_do
    no_need no_longer not_going used_up redeemed sold
    (?<=[-—–(,|]_)(?:done|paid|renewed|used)(?=\\W{0,3}$)
    (?<=\\()(?:done|paid|used) ^(?:done|paid|renewed|used)(?=\\W{0,3}$)
    отменен* отменил* уже_(?:оплач*|оплат*|продл*|сдела*) использован(?:[аоы])? ничего_делать_не
    (?<=[-—–(,|]_)(?:готово|сделано|оплачено)(?=\\W{0,3}$) ^(?:готово|сделано|оплачено)(?=\\W{0,3}$)
""")
LOG = _any_of("""
    logs? history diary journal readings changelog records? receipts trivia facts
    журнал* истори* дневник* показани*
""")
# The date is moved: "from the 3rd", "instead of the 3rd".
FORMER = re.compile(
    r"(?:\b(?:moved|changed|rescheduled|postponed) from|instead of|\bnot|вместо|перенес\w+ с) $"
)
PAST_TENSE = _any_of(
    r"(?!need|confirmed|planned|expected|closed|agreed|moved)\w{3,}ed \w{3,}[иая]л[аи]?"
)
VALIDITY = _any_of("valid действ*")
DOCUMENT = _any_of("passports? licen[cs]es? permits? паспорт* загран*")  # Its date is its last.
CARD = _any_of("exp cards? visa mastercard amex thru карт*")
COMING = _any_of("next this by tomorrow следующ* эт(?:от|у|о) до завтра послезавтра")
NO_SUBJECT = _any_of("in on at under it it's its his her i we they kept в на под он она его мы я")
# A clause with no other words before its date does not say what it is about: "The cover ends".
DEPENDENT = _any_of("""
    the an its it this that they their his her he she we our my is are will be has have to on in at
    of for and but so then now new first final free extended annual yearly give get do
    warrant* guarantee* cover* insurance policy contract subscription membership plan trial term
    notice payment instal* fee tax mot service* check* inspection booster dose filter battery
    certificate deal rate offer fix* support* date appointment delivery return* refund* deposit
    pay book call cancel replace change collect back out again second обратно
    он она оно они его ее их это на до по мы новый новая гаранти* страхов* полис* договор* подписк*
    платеж* оплат* поверк* обслуживани* то замен* фильтр* прививк* ревакцинаци* осмотр* дата
""")
# These make a line a sentence about something, where a heading only names it.
VERB = _any_of("is are was were has have go goes comes? lives? likes? needs ^(?:call|ring|ask|buy)")
NEW_SUBJECT = _any_of("the our my new (?:bought|got)_(?:an?|new) наш* нов(?:ый|ая|ое) купил*")
GENERIC_TITLE = _any_of("""
    notes? misc* stuff things important dates? reminders? to do todo list remember upcoming key
    deadlines? expir* renewals and the details info
    заметк* разное важн* даты сроки дела список напоминани*
""")

# How many days ahead a date is offered, by what it is about. The first that fits holds.
LEAD_DAYS = (
    (7, _any_of("appointments? appt interview meeting trial library прием* запись пробн*")),
    (30, _any_of("cards? vouchers? coupons? credit купон* подарочн* карт[аы] балл* бонус*")),
    (180, _any_of("passports? паспорт* загран* mortgage ипотек*")),
    (
        90,
        _any_of(
            "visas? residence (?<!tv_)licen[cs]e lease tenancy виз[аы] внж права удостоверени*"
        ),
    ),
    (
        45,
        _any_of("warrant* guarantee* insurance policy contract mot гаранти* страхов* полис* осаго"),
    ),
)
