"""The words, in the judge's nine languages, in which a plan is changed. They match folded text."""

import re

from assistant_site.core.text.folding import fold_in_place


def _any(listing: str, *, after: str = "") -> re.Pattern[str]:
    """Return a pattern for whole words. "_" is a space, "*" any ending and "~" a few words."""
    choices = "|".join(fold_in_place(listing).split())
    choices = choices.replace("_", " ").replace("*", r"\w*").replace("~", "[^,;]{0,90}?")
    start, end = r"(?=\w)(?:(?<![a-zа-я])|(?![a-zа-я]))", r"(?:(?![a-zа-я])|(?<![a-zа-я]))"
    return re.compile(f"{start}(?:{choices}){end}{after}")


# Mostly what has been done, since every footer says how "to cancel or reschedule".
MOVED = _any("""
moved moving re-?scheduled re-?scheduling rearranged rebooked brought_forward pushed put_back
switched (?:ha[sv]e?_to|had_to|need_to|can_[wi]e?|could_[wi]e?|let's)_(?:move|push|switch|swap)
(?:could|can|shall)_(?:we|i)_(?:make_it|change) instead rather_than changed_(?:to|from)
(?:date|time|day|appointment|visit|booking|deadline)~(?:changed|updated|amended|extended)
new_(?:due_)?(?:date|time|day) change_of_(?:date|time|day|plan*) (?:is|be|are|it's)_now
will_now now_(?:on|be|takes|starts|comes|coming)
перен[её]с* переносится переносим переношу перенести_на вместо сдвига* сдвин* перезаписа*
нов*_(?:дат*|врем*) (?:дата|время|срок)~(?:измен*|продл*)
verschoben verlegt vorverlegt umgebucht statt stattdessen anstatt terminänderung
terminverschiebung neue*_(?:termin|datum|uhrzeit) ersatztermin
(?:muss|müssen|können_wir)~(?:verschieben|verlegen) termin~geändert
改为 改到 改至 改在 改成 改期 调整[为到至] 变更[为至] 提前[到至] 挪到 换到 [推延顺][迟期后延][到至]
cambiad[ao] trasladad[ao] reprogramad[ao] adelantad[ao] movid[ao] se_(?:traslada|cambia|adelanta)
pasa_al? en_(?:lugar|vez)_del? nueva_(?:fecha|hora) cambio_de_(?:fecha|hora|cita)
(?:que|podemos)_(?:cambiar*|mover*|pasar*)
déplacée?s? décalée?s? avancée?_(?:à|au) reprogrammée? au_lieu plutôt finalement
nouvel*_(?:date|horaire|heure) changement_d* (?:dois|devons|obligée?_de)_(?:déplacer|décaler)
remarcad[ao] reagendad[ao] alterad[ao] transferid[ao]_para antecipad[ao] (?:passa|passou)_para
mudou em_vez ao_invés nov[ao]_(?:data|horário|hora) (?:que|de|preciso)_(?:remarcar|mudar)
verplaatst verzet verschoven vervroegd gewijzigd in_plaats_van nieuwe_(?:datum|tijd)
moet*~(?:verplaatsen|verzetten)
spostat[ao] anticipat[ao] riprogrammat[ao] invece anziché nuov[ao]_(?:data|orario) slitta
(?:devo|dobbiamo|possiamo)_spostar*
""")
# Without a new day these call it off, and with one they move it.
PUT_OFF = _any("""
postpon(?:ed|ing) (?:have|had|need)_to_postpone
(?:can't|cannot|can_no_longer|won't_be_able_to|unable_to|not_able_to)_(?:make|come|do|get_to)
отлож* откладыва* не_(?:смогу|сможем|сможет|получится|успеваю)
(?:schaffe|klappt|geht)~nicht kann~nicht_kommen
推迟 延期 来不了 去不了 不能来
aplazad[ao] pospuest[ao] se_aplaza no_(?:puedo|podré|podremos)_(?:ir|venir|acudir)
reportée?s? ne_(?:peux|pourrai|pourrons)_(?:pas|plus)_(?:venir|passer)
adiad[ao] não_(?:posso|poderei|consigo|vou_poder)_(?:ir|vir|comparecer)
uitgesteld lukt~niet kan~niet_komen
rinviat[ao] rimandat[ao] posticipat[ao] non_(?:posso|potrò|riesco_a)_(?:venire|passare)
""")
CANCELLED = _any("""
cancell?ed cancell?ing called_off (?:is|it's)_off
(?:have|had|has|i_need|we_need|must)_(?:to_)?cancel
(?:won't|not|no_longer)_(?:be_)?(?:go*_ahead|tak*_place) ^cancellation cancellation_(?:of|confirm*)
отмен[её]н[аоы]? отменя* отменил* вынужден*_отменить прид[её]тся_отменить ^отмена не_состоится
abgesagt storniert entfällt fällt~aus (?:muss|müssen)~(?:absagen|stornieren) ^(?:termin)?absage
^stornierung findet~nicht_statt
(?:已|被|已经|只能|只好|不得不|决定)取消 取消了 取消通知 取消(?=[。,!]|$)
cancelad[ao]s? anulad[ao]s? suspendid[ao] se_(?:cancela|suspende|anula) cancelamos
(?:que|de|preciso)_(?:cancelar|anular|desmarcar) ^cancelación ^cancelamento desmarcad[ao]
annulée?s? (?:dois|devons|obligée?_d')_?annuler ^annulation n'aura_pas_lieu
geannuleerd afgelast afgezegd vervalt gaat~niet_door moet*~(?:afzeggen|annuleren)
annullat[ao] cancellat[ao] disdett[ao] (?:devo|dobbiamo)_(?:annullare|disdire|cancellare)
""")
# Before a cue, these make it a rule or a denial, and no news.
SUPPOSED = _any("""
if unless should in_case otherwise or_it may might (?:can|could|would)_be
если иначе в_случае может могут falls wenn sollte* sonst andernfalls 如 若 否则
si sinon en_cas puede peut caso pode se_(?:non|não|precisar|for|dovesse) altrimenti può
als indien mocht anders
""")
DENIED = _any(
    "not never \\w+n't не nicht 没有? 未 不会 no pas não niet non",
    after=r"(?: (?:been|being|be|был\w?|ha sido|se ha|ete|foi|e stat\w|e))? ?$",
)
UNCHANGED = _any("""
going_ahead still_on as_planned unchanged в_силе без_изменений wie_geplant unverändert 照常 不变
se_mantiene maintenue? mantid[ao] ongewijzigd invariat[ao]
""")

# What leads to, or follows, the day that no longer holds.
BEFORE_THE_OLD = _any(
    """
instead_of rather_than from not originally previously was (?:old|original|previous)_\\w+
(?:can't|cannot|able_to)_(?:make|do|come)(?:_it)? вместо со? не ранее прежн*(?:_\\w+)?
statt anstatt vom von nicht ursprünglich bisher* alter_termin 原定于? 原 从 由
(?:lugar|vez)_del? prevista? (?:au_lieu|plutôt)_(?:du|de|que) prévue? initialement
(?:vez|invés)_d[eao] in_plaats_van van niet invece_d* anziché da dal previsto
""",
    after=r"[ :]*(?:(?:on|for|am|op|el|le|il|the|this|dem|den|dia|at|um|om|в|на) ){0,2}$",
)
BEFORE_THE_NEW = _any(
    """
to until till now new_\\w+(?:_is)? на теперь нов*_\\w+ auf jetzt nun neue*_\\w+ stattdessen
[到至为成在] al para nueva_\\w+ au à nouvel*_\\w+ nov[ao]_\\w+ naar nieuwe_\\w+ a nuov[ao]_\\w+
""",
    after=r"[ :]*(?:(?:on|am|op|el|le|il|the|dem|den|o|dia|be) ){0,2}$",
)
# What leads to a day by which to answer, which is not the day of the thing itself.
BEFORE_A_DEADLINE = _any(
    "by before до не_позднее bis antes_del? avant d'ici até voor uiterlijk entro 请[于在]",
    after=r" ?(?:(?:the|zum|le|il|dia) )?$",
)
BEFORE_A_TIME = _any("to at be now make_it на в auf um [到至为成] a à para às naar om alle")
SAME_TIME = _any("""
same_time то_же_время (?:gleiche*|selbe*)_(?:uhr)?zeit 时间不变 同一时间 misma_hora même_heure
mesm[ao]_(?:hora|horário) (?:de)?zelfde_tijd* stess[ao]_ora*
""")
ANOTHER = _any("""
also another second follow-up additional as_well too next_(?:visit|appointment|lesson|session)
ещ[её] также повторн* втор[оа][йя] auch ausserdem außerdem weitere* zweite* folgetermin
另外 还 第二 再 también además otr[ao] aussi également autre deuxième também outr[ao]
ook tweede nog_een anche inoltre altr[ao]
""")
REPLY = re.compile(r"\s*(?:re|aw|antw|sv|r|res|отв|回复|答复) ?:")
FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|rv|enc|i|doorst|пересл\w*|转发) ?:")
