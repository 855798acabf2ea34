"""The words that the analyser treats specially, all in folded form.

A change here changes the terms of stored text, so it needs a new `analyser.VERSION`.
"""

import re

# Not "may", "will" or "can", which are also a month, a testament and a tin.
_ENGLISH_STOP_WORDS = """
    a about above after again against all also am an and any are as at be because been before
    being below between both but by could did do does doing down during each few for from further
    had has have having he her here hers herself him himself his how i if in into is it its itself
    just many me might more most much must my myself no nor not of off on once only or other our
    ours ourselves out over own same shall she should so some such than that the their theirs them
    themselves then there these they this those through to too under until up us very was we were
    what when where whether which while who whom whose why with would you your yours yourself
    aren't can't cannot couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shouldn't
    wasn't weren't won't wouldn't
"""
_RUSSIAN_STOP_WORDS = """
    а без более будет будто бы был была были было быть в вам вас ведь во вот все всего всех вы где
    да даже для до его ее ей если есть еще ж же за зачем здесь и из или им их к как какая какие
    каким какими каких каков какова каково каковы какого какое какой каком какому какую кем ко когда
    кого ком кому которая которого которое которой котором которую которые который которых кто
    куда ли либо между меня мне мое мои мой моя мы на над нам нас не него нее ней нем нет ни них но
    ну о об он она они оно от откуда перед по под после почему при про с свое своей свои своих свой
    свою себе себя сколько со та так также такой там те тебе тебя тем то того тоже только том тот
    тут ты у уже чего чей чем чему через что чтобы чья эта эти этих это этого этой этом этот эту я
"""
STOP_WORDS = frozenset((_ENGLISH_STOP_WORDS + _RUSSIAN_STOP_WORDS).split())

# Forms that no suffix rule brings together, since a note says "bought" and a question "buy".
# Those that are also everyday words of their own (left, saw, rose, bit, ground) are left out.
_IRREGULAR = """
    awake awoke awoken, become became, begin began begun, bend bent, bite bitten, bleed bled,
    blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought,
    catch caught, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
    dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
    feel felt, fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, get got gotten,
    give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden,
    hold held, keep kept, know knew known, learn learnt, lend lent, lose lost, make made,
    mean meant, meet met, pay paid, ride rode ridden, ring rang rung, run ran, say said, see seen,
    seek sought, sell sold, send sent, sew sewn, shake shook shaken, show shown,
    shrink shrank shrunk, sing sang sung, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, stick stuck, sting stung, strike struck, sweep swept,
    swell swollen, swim swam swum, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn,
    win won, withdraw withdrew withdrawn, write wrote written,
    calf calves, child children, foot feet, goose geese, grandchild grandchildren, half halves,
    knife knives, loaf loaves, man men, mouse mice, scarf scarves, shelf shelves, thief thieves,
    tooth teeth, wife wives, wolf wolves, woman women,
    2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten, 11 eleven, 12 twelve,
    ребенок дети детей детям детьми детях ребенка ребенку ребенком ребенке,
    человек люди людей людям людьми людях, год лет, день дня дню днем дне дни дней дням днях,
    мать матери матерью, дочь дочери дочерью, отец отца отцу отцом отце,
    друг друзья друзей друзьям друзьями, деньги денег, окно окон, замок замка замку замком замки
"""
BASE_FORMS = {form: row.split()[0] for row in _IRREGULAR.split(",") for form in row.split()[1:]}

# British spellings, and what replaces them: colour, organise, analyse, centre, and single words.
AMERICAN_SPELLINGS = [
    (re.compile(r"(?<=[a-z]{3})our(?=s|ed|ing|ite|abl|al|hood|ful|$)"), "or"),
    (re.compile(r"(?<=[a-z]{3}[iy])s(?=e[sdr]?$|ers$|ing$|ations?$)"), "z"),
    (re.compile(r"(?<=[a-z]{2}[tb])re(?=s?$)"), "er"),
    (re.compile(r"(?<=^t)y(?=res?$)"), "i"),
    (re.compile(r"(?<=^gr)e(?=y$)"), "a"),
    (re.compile(r"(?<=^(?:lic|def|off)en)c(?=es?$)"), "s"),
]
