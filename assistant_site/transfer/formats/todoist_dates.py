"""Translate the shorthand and languages of Todoist's dates into the English of the add box."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from assistant_site.core.text.date_words import ENGLISH, GERMAN, numbered
from assistant_site.core.text.folding import fold

_ENGLISH_WORDS = (
    *("every", "day", "week", "month", "year", "workday", "weekend", "other", "first", "last"),
    *("today", "tomorrow", "yesterday", "daily", "weekly", "monthly", "yearly"),
    *("in", "at", "and", "starting", "until", "next", "quarter", "day after tomorrow", ""),
)
_MONTH_NAMES = {number: name for name, number in ENGLISH.months.items()}
_WEEKDAY_NAMES = {number: name for name, number in ENGLISH.weekdays.items()}


@dataclass(frozen=True)
class _Glossary:
    months: Mapping[str, int]
    weekdays: Mapping[str, int]
    words: Mapping[str, int]  # By place in _ENGLISH_WORDS. The last entry is words to leave out.


def _glossary(months: str, weekdays: str, words: str) -> _Glossary:
    return _Glossary(numbered(months, 1), numbered(weekdays), numbered(words))


_GLOSSARIES = {
    "de": _Glossary(
        {**GERMAN.months, **GERMAN.short_months},
        GERMAN.weekdays,
        numbered(
            "jeden|jede|jedes|alle, tag|tage|tagen, woche|wochen, monat|monate|monaten,"
            "jahr|jahre|jahren, werktag|wochentag|arbeitstag, wochenende, zweiten|zweite|zweites,"
            "ersten, letzten, heute, morgen, gestern, täglich, wöchentlich, monatlich, jährlich,"
            "in, um, und, ab, bis, nächsten|nächste|nächster|nächstes, quartal, übermorgen, am|uhr"
        ),
    ),
    "es": _glossary(
        "enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre,"
        "diciembre",
        "lunes, martes, miércoles, jueves, viernes, sábado, domingo",
        "cada|todos|todas, día|días, semana|semanas, mes|meses, año|años,"
        "día laborable|días laborables, fin de semana, , primer, último, hoy, mañana, ayer,"
        "diariamente, semanalmente, mensualmente, anualmente, en, a, y, desde, hasta,"
        "próximo|próxima, trimestre, pasado mañana, el|la|los|las|de",
    ),
    "fr": _glossary(
        "janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre,"
        "décembre",
        "lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche",
        "chaque|tous|toutes, jour|jours, semaine|semaines, mois, an|ans|année|années,"
        "jour ouvrable|jours ouvrables|jour ouvré|jours ouvrés, week-end|week-ends, ,"
        "premier|premiers, dernier|derniers, aujourd'hui, demain, hier, quotidiennement,"
        "hebdomadaire, mensuellement, annuellement, dans, à, et, à partir du|depuis, jusqu'au,"
        "prochain|prochaine, trimestre|trimestres, après-demain, le|les|du mois",
    ),
    "it": _glossary(
        "gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre,"
        "novembre, dicembre",
        "lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica",
        "ogni|tutti, giorno|giorni, settimana|settimane, mese|mesi, anno|anni,"
        "giorno lavorativo|giorno feriale, fine settimana, , primo, ultimo, oggi, domani, ieri,"
        "giornalmente, settimanalmente, mensilmente, annualmente, tra|fra, alle, e, dal, fino al,"
        "prossimo|prossima, trimestre, dopodomani, il|i|ore",
    ),
    "nl": _glossary(
        "januari, februari, maart|mrt, april, mei, juni, juli, augustus, september, oktober,"
        "november, december",
        "maandag, dinsdag, woensdag, donderdag, vrijdag, zaterdag, zondag",
        "elke|elk|iedere|ieder, dag|dagen, week|weken, maand|maanden, jaar|jaren, werkdag, weekend,"
        "andere, eerste, laatste, vandaag, morgen, gisteren, dagelijks, wekelijks, maandelijks,"
        "jaarlijks, over, om, en, vanaf, tot, volgende|volgend, kwartaal, overmorgen, op|uur",
    ),
    "pt": _glossary(
        "janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro,"
        "dezembro",
        "segunda-feira, terça-feira, quarta-feira, quinta-feira, sexta-feira, sábado, domingo",
        "todo|toda|todos|todas|cada|a cada, dia|dias, semana|semanas, mês|meses, ano|anos,"
        "dia útil|dias úteis, fim de semana, , primeiro, último, hoje, amanhã, ontem, diariamente,"
        "semanalmente, mensalmente, anualmente, em, às, e, a partir de, até,"
        "próximo|próxima, trimestre, depois de amanhã, os|de",
    ),
}
_WORD = r"[^\W\d_][\w'-]*\.?"
_NTH = r"\d\d?(?:st|nd|rd|th)"
_MONTH = "|".join(name[:3] for name in ENGLISH.months)
_DAY_NUMBER = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_CLOCK = re.compile(r"\b(\d\d?)h(\d\d)?\b")
_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_ORDINAL = re.compile(r"(?<![\d.:])(\d\d?)(?:\.|er?|ste|de)(?=\s|,|$)")
_MONTH_DAYS = re.compile(r"^(ev(?:ery)?!? )(?:day )?(\d\d?(?:(?:, ?| and )\d\d?)*)(?= at |$)")
_DAY_AND_MONTH = re.compile(r"^(ev(?:ery)?!? |)(\d\d?)([./])(\d\d?)\.?(?= |$)")
_GERMAN_EVERY_WEEK = re.compile(rf"(?:{'|'.join(GERMAN.weekdays)})s\b")  # "Montags".
_SHORTHAND = {
    re.compile(r"^tod\b"): "today",
    re.compile(r"^tom\b"): "tomorrow",
    re.compile(r"^\+ ?(?=\d)"): "in ",
    re.compile(r"^after (?=\d)|^ev(?:ery)? ?! ?"): "every! ",
    re.compile(r"^(?=\d+ (?:day|week|month|year)s?$)"): "in ",
    re.compile(rf"^(?={_NTH}(?: at |$))"): "on the ",
    re.compile(rf"\b(months?) (?={_NTH})"): r"\1 on the ",
    re.compile(r"^(\w+) next(?= at |$)"): r"next \1",  # "Lundi prochain".
    re.compile(r"\bat ([01]\d|2[0-3])([0-5]\d)\b"): r"at \1:\2",
    re.compile(r" for (?:\d+ ?(?:h|m|min)\b ?)+$"): "",  # How long the task takes.
    re.compile(rf"\b((?:{_NTH}|first|last) [a-z]+) (?={_MONTH})"): r"\1 of ",  # "1st wed jan".
    re.compile(r"^(каждое!? \d\d?)(?= в |$)"): r"\1 число",
}


def in_english(phrase: str, language: str, *, day_first: bool) -> str:
    """Translate word for word. An unknown word stays, so the phrase is not misread."""
    phrase = " ".join(fold(phrase).split())
    glossary = _GLOSSARIES.get(language[:2].lower())
    if glossary:
        phrase = _translate(phrase, glossary)
    phrase = _DAY_AND_MONTH.sub(lambda found: _with_month_name(found, day_first=day_first), phrase)
    for shorthand, meaning in _SHORTHAND.items():
        phrase = shorthand.sub(meaning, phrase)
    return _MONTH_DAYS.sub(lambda found: found[1] + _ordinals(found[2]), phrase)


def _with_month_name(found: re.Match[str], *, day_first: bool) -> str:
    """Name the month of 3.4 or 3/4. A dot puts the day first; a slash follows the order."""
    every, day, month = found[1], int(found[2]), int(found[4])
    if found[3] == "/" and day <= 12 and (month > 12 or not day_first):
        day, month = month, day
    return f"{every}{day} {_MONTH_NAMES[month]}" if month in _MONTH_NAMES else found[0]


def _ordinals(numbers: str) -> str:
    return ", ".join(n + _ENDINGS.get(int(n), "th") for n in re.findall(r"\d+", numbers))


def _translate(phrase: str, glossary: _Glossary) -> str:
    # Spanish "mar" is March beside a number, and otherwise Tuesday.
    names = [(glossary.weekdays, _WEEKDAY_NAMES), (glossary.months, _MONTH_NAMES)]
    if _DAY_NUMBER.search(phrase):
        names.reverse()

    def english(found: re.Match[str]) -> str:
        word = found[0].rstrip(".")
        if word in glossary.words:
            return _ENGLISH_WORDS[glossary.words[word]]
        for theirs, ours in names:
            numbers = {n for name, n in theirs.items() if f"{name}s".startswith(word)}
            if len(numbers) == 1 and len(word) > 1:
                return ours[numbers.pop()]
        return word

    if _GERMAN_EVERY_WEEK.match(phrase):
        phrase = f"every {phrase}"
    phrase = _CLOCK.sub(lambda clock: f"{clock[1]}:{clock[2] or '00'}", phrase)
    known = "|".join(map(re.escape, sorted(glossary.words, key=len, reverse=True)))
    phrase = re.sub(rf"(?<!\w)(?:(?:{known})(?![\w'-])|{_WORD})", english, phrase)
    return " ".join(_ORDINAL.sub(lambda found: _ordinals(found[1]), phrase).split())
