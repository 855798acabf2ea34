from datetime import date

import pytest

from assistant_site.capture.grammar import Capture, read

LOOK_ALIKES = """
check money
Renovation - 2nd Floor Bath
The 5th Wave
paprika
watch The Day After Tomorrow
watch Tomorrow Never Dies
Tomorrow Never Dies tickets
rent Edge of Tomorrow
read USA Today
read Around the World in 80 Days
read Tuesdays with Morrie
watch Friday the 13th
watch Saturday Night Live
listen to Manic Monday
watch Wednesday
book TGI Fridays
plan next week
pack the day before Friday
4th of July decorations
купить журнал Сегодня
renew Publishers Weekly
cancel the Sunday Times
comment on Sunday Times article
work on monday presentation
compare prices for Black Friday
Sunday roast ingredients
buy sunday roast
plan friday night drinks
read today's paper
type up the notes from Monday
type up the notes from last friday
move the dentist to Friday at 5pm
book a table for Saturday
meet Sam monday or tuesday
meet Sam monday, tuesday
swim tue thu
бассейн вт, чт
ask if the pool is open on Sunday
find out whether they are closed on Mondays
sit in the sun
get some winter sun
fix the chair Tom sat on
buy a sat nav
retake SAT
put covers on sun loungers
buy 4th of July decorations
pay the March 3 invoice
we march 5 miles
call May 2 times
email June and August
leave it on the 3rd shelf
paint on the 3rd and 4th floors
pass on the first try
read about 11 September 2001
file invoice 2025-11-03
party on 30 February
party on 2026-13-45
party on Monday 6 March
add 1/2 cup of sugar
buy drill bit 3/8
find a pharmacy open 24/7
read chapter 3/5
install python 3.12
install ubuntu 24.04
install version 2.10.26
read John 3:16
book the 5pm train
set the thermostat at 20
meet at 10 Downing Street
look at 3 flats
run 5k in 30 minutes
print the case in 3d
weekly review
daily standup notes
Monthly clean
switch the plan to monthly
take the tablets twice daily
swim 3 times a week
buy everyday shoes
photograph every day of the trip
check every second
water every 0 days
water every 5000 days
water every 3 workdays
water every other weekday
prune every March and September
prune every 1 March and 1 September
pay on the second to last day of every month
compare monthly and yearly plans
ask if rent is paid weekly
ask whether they bill monthly
find out why the alarm goes off every night
return the shoes I bought on Monday
chase the parcel ordered on 20 February
buy Any Given Sunday on DVD
read Luke 2:15
buy shares at 12.50
fix bug 2.30
count by 5
list what's urgent
urgent care bill
decide what is important
mark the mail as urgent
this is not urgent
fix issue #42
paint it #ff8800
write to tom@home.example
buy 2 @ 5 each
remember to buy milk
remember the milk
jot down ideas
buy a 24" monitor and a 27" one
tomorrow
купить продукты на завтра
купить билеты на пятницу
перенести встречу с понедельника на вторник
прочитать завтрашнюю газету
прочитать Завтра была война
посмотреть «Послезавтра»
запустить тесты в среде Linux
войти в среду разработки
изучить окружающую среду
поздравить маму с 8 Марта
забрать заказ на улице 8 Марта
оплатить счёт от 15 марта
позвонить Марте и Майе
сдать отчёт за март
купить майку
купить ежедневник
написать ежемесячный отчёт
отмечать каждый день рождения
проверить каждый ящик
пить таблетки 3 раза в день
плавать 5 раз в неделю
поливать через день
пройти через парк
снять швы через 10 дней после операции
записать сына в 5 класс
отнести в 12 кабинет
купить кран 3/4
купить молоко 3.2
обновить ubuntu 24.04
обновить до версии 2.10
купить 1.05 кг муки
купить лампу 60 Вт
поставить шрифт 12 пт
узнать, почему каждый день отключают воду
позвонить в понедельник или во вторник
это не срочно
найти важные документы
запомнить стихотворение
"""


@pytest.mark.parametrize("line", LOOK_ALIKES.strip().splitlines())
def test_words_that_only_look_the_part_are_left_alone(line):
    assert read(line, today=date(2026, 3, 4), date_order="dmy") == Capture(text=line)
