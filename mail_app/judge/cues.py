"""The kinds of thing a mail can say. Each language's table in `words/` lists ways to say them."""

from enum import StrEnum, auto


class Cue(StrEnum):
    # Grammar, which changes what the words nearby mean.
    NEGATION = auto()
    DISAVOWAL = auto()  # "We will never ask for", which cancels the rest of its sentence.
    CONDITION = auto()
    PAST = auto()
    REFERS_BACK = auto()
    READER = auto()  # "You" and "your".
    WRITER = auto()  # "I", "our", and the writer's own people.
    IMPERATIVE = auto()  # Known by its form or its place in the sentence, whatever the verb.
    SMALL_PRINT = auto()  # Legal notes, opening hours and menus, whose other cues are void.

    # What a date is for.
    BY = auto()
    BY_AFTER = auto()  # The same, for words that follow the date.
    THROUGH = auto()  # The same, but only right before the date: the word has other uses.
    AFTER = auto()  # The same again, where something is lost: "not valid after".
    BY_THEN = auto()  # Makes a limit of the day named before it.
    SUPERSEDED = auto()
    NEW_DATE = auto()
    THEIR_DATE = auto()  # The sender's own plans and bookkeeping.
    WANTED = auto()  # Any word of needing or deciding, whoever does it.
    HAND_IN = auto()  # What can be done on any day of a span, so that its last day counts.
    BACKING_OUT = auto()  # "If you cannot come".

    # The reader is needed.
    PAY = auto()
    OVERDUE = auto()
    PAYMENT_FAILED = auto()
    REQUEST = auto()
    QUESTION = auto()  # Even with its question mark left off.
    OBLIGATION = auto()
    PROBLEM = auto()
    MISHAP = auto()  # What a neighbour reports: a leak, a loose dog, a blocked drive.
    CONSEQUENCE = auto()  # What happens if the reader does nothing.
    PAPERWORK = auto()
    APPOINTMENT = auto()
    VISIT = auto()  # Somebody is coming to the reader.
    TRAVEL = auto()
    CHANGED = auto()
    INVITATION = auto()
    EXPIRY = auto()
    COLLECT = auto()
    DISRUPTION = auto()
    SECURITY_CHANGE = auto()
    WAITING_MESSAGE = auto()

    # The reader is not needed.
    PAID = auto()
    NOTHING_OWED = auto()
    AUTOPAY = auto()
    NO_ACTION = auto()
    IF_IT_WAS_YOU = auto()  # A security notice that needs nothing of whoever caused it.
    OFFER = auto()
    PITCH = auto()  # The stock phrases of unsolicited advertising.
    SALES_TALK = auto()  # Single words that advertising is fond of.
    COLD_SALES = auto()
    FOOTER = auto()
    NEWSLETTER = auto()
    SURVEY = auto()
    SOCIAL = auto()
    TERMS = auto()
    APPEAL = auto()
    PROMOTED_EVENT = auto()
    SHIPPED = auto()
    AS_ASKED = auto()  # Confirms what the reader did.
    CHAT = auto()
    ALL_CLEAR = auto()  # A result that needs no following up.
    SERVICE_NEWS = auto()  # A firm's own hours, prices and repairs.
    ROUTINE_NOTICE = auto()
    AUTO_REPLY = auto()
    COURTESY = auto()  # Shaped like a request or a question, but asking nothing.
    GREETING = auto()

    # What a scam asks for.
    ASKS_SECRET = auto()
    ASKS_DETAILS = auto()
    ASKS_TO_VERIFY = auto()
    ASKS_GIFT_CARDS = auto()
    ASKS_FEE = auto()
    ASKS_UNTRACEABLE = auto()
    ASKS_MONEY = auto()
    MONEY = auto()  # Any word of paying or sending it.
    SENSITIVE = auto()  # Any mention of what only a card's or an account's holder knows.
    GIFT_CARD = auto()
    CRYPTO = auto()
    SIGN_IN = auto()
    DISOWN = auto()  # "If you do not recognise this".
    ASKS_TO_CALL = auto()
    ASKS_TO_RUN = auto()
    NEW_BANK_DETAILS = auto()
    SAFE_ACCOUNT = auto()
    TO_ASSISTANT = auto()

    # The story it tells.
    ACCOUNT_THREAT = auto()
    MAILBOX_THREAT = auto()
    PARCEL_PROBLEM = auto()
    PRIZE = auto()
    FORTUNE = auto()
    REFUND = auto()
    EXTORTION = auto()
    NEW_NUMBER = auto()
    EASY_MONEY = auto()
    ROMANCE = auto()
    ABSENT_LANDLORD = auto()
    ERRAND = auto()  # A superior's or a friend's sudden favour.
    FAKE_BUYER = auto()
    INFECTED = auto()
    LEGAL_THREAT = auto()
    SHARED_FILE = auto()
    ALARM = auto()  # Any word of crime or danger.
    WINDFALL = auto()  # Any word of money coming the reader's way.
    VALUABLES = auto()  # Any word for the reader's money, or for a way to it.

    # The pressure it applies, and what honest senders say instead.
    URGENCY = auto()
    ULTIMATUM = auto()
    SECRECY = auto()
    UNREACHABLE = auto()
    NAMELESS = auto()
    SCAM_TALK = auto()  # Single words that scams are fond of.
    SCAM_ADVICE = auto()
    CELEBRATION = auto()
    OWN_CHANNEL = auto()  # Sends the reader to a way in that they already have.

    # Topics, for groups.
    BILL = auto()
    SCHOOL = auto()
    CLUB = auto()
    HEALTH = auto()
    OFFICIAL = auto()
    HOME = auto()
    BANKING = auto()
    ORDER = auto()
    LIBRARY = auto()
    RENEWAL = auto()
    ORGANISATION = auto()  # In a sender's name.
