"""Model-written English examples and word lists. A multilingual encoder transfers the examples to other languages."""


def _split_examples(text: str) -> list[str]:
    return [line.strip() for line in text.strip().replace("\n", "|").split("|")]


SMALL_TALK_EXAMPLES = _split_examples("""
    hi | hello | hey | hey there | hii | good morning | hi, good afternoon | hello, good evening | yo
    hello, how are you? | is anyone there? | I'm fine, thanks, and you? | nice to meet you | hello sir | hi team
    thanks | thank you | thank you so much | thanks a lot for your help | thx | ok thanks | great, thank you
    I appreciate it | you have been very helpful | many thanks, that was quick | you're welcome | no problem
    bye | goodbye | ok bye | see you later | have a nice day | thanks, you too | take care | good night
    no, that's all | nothing else, thanks | that is all I need for now | no thank you, I'm all set | I'm done
    yes | yeah | yep | yes please | sure | of course | yes, that's right | correct | exactly | yes, go ahead
    that sounds good | that works for me | perfect | awesome | cool | that would be great | yes, that's fine
    ok | okay | k | alright | fine | got it | I see | understood | hmm | uh huh | oh | wow | lol | sorry
    no | nope | no thanks | not right now | maybe later | no, that's wrong | I don't think so | never mind
    I don't know | I'm not sure | it doesn't matter | one moment please | hold on, let me check | done | test
    I need help | can you help me? | I have a question | hi, I need some help please
""")

ANSWER_EXAMPLES = _split_examples("""
    My name is Laura Bennett | this is Omar | Peter Novak | it's Priya | I am David | anna | name is ravi | Mr. Johnson
    it's 4821 | the number is [number] | my account number is [number] | my phone number is [number]
    my email is [email] | the order number is A7731 | the code is 5520 | the last four digits are 9034
    sure, it's [number] | I was born on the 9th of June 1984 | my address is 27 Elm Street | the zip code is 30311
    tomorrow | next Thursday | on the 14th | at half past four | around 6 pm | this weekend would be best
    two | for three people | just one, please | about fifty dollars | $120 | two weeks ago | yesterday evening
    in Denver | Chicago | from Boston to Miami | I live in Leeds | the first one | the other one | the blue one
    the large size | any is fine | no, make it Friday instead | yes, for two at noon | I would prefer the cheaper one
    what other options are there? | anything else? | no, show me another one | yes, I already tried that
""")

REQUEST_EXAMPLES = _split_examples("""
    I want to cancel my subscription | Hi, I'd like to book an appointment | where is my order? | refund
    my card isn't working | I forgot my password | can I talk to a person? | agent | get me a human | opening hours
    how much does shipping cost? | I need to change my address | hello, I was charged twice | track parcel
    can you find me a place to stay? | I'm looking for a new laptop | please send me a copy of the invoice
    the app keeps crashing | my internet has been down since Monday | how do I delete my account? | pricing
    I'd like to buy two tickets | what's my balance? | play some music | set an alarm for six | turn off the lights
    thanks. I also need to renew my licence | great, now I want to make a payment | ok, can you also order a taxi?
    yes, I want to return these shoes | no, but I'd like to upgrade my plan | good morning, I lost my keys
    my name is Sam and I want to report a problem with my bill | I'm calling because my delivery never came
    do you have this in stock? | what will the weather be like on Sunday? | why was my application rejected?
    one more thing, how do I reset the router? | I need a doctor | I can't log in | the screen arrived broken
    help me plan a trip to Rome | reserve it for me, please | what documents do I need to apply? | tell me a joke
    I want to make a complaint | send forty euros to my sister | is there a discount for students? | new account
    that sounds good. I'd like to schedule a visit | when will my payment arrive? | unsubscribe | wrong item
    I didn't get the verification code | what is my customer number? | update my phone number | what time is it?
    remind me to call Tom tomorrow | how do you say cat in French? | I would like a large coffee | stop the timer
""")

# Words that occur in any request, and so never belong in a name.
FILLER_WORDS = frozenset(
    """
    hi hello hey want wanted wanna need needed needs like looking look trying try help know wondering tell let get got
    go going able possible calling um uh hmm well actually really some something there's im ive id dont cant pls plz
    should may might out into way thing things now today sir good great sounds these those here always never still yet
    again already even ever only other another same such each every many much more most own else being having doing
    wasn isn doesn didn hasn haven won up down off over after before since because while wish love interested kindly
    must question morning afternoon evening name sure alright right assist assistance
    back last latest
    """.split()  # noqa: SIM905
)

# Verbs that say little without their object, and so have less weight than a specific verb.
GENERIC_VERBS = frozenset(["get", "make", "see", "use", "give", "take", "put", "set", "show"])
ACTION_VERBS = GENERIC_VERBS | frozenset(
    """
    access activate add adjust apply approve arrange block book borrow browse buy calculate call cancel change check
    choose claim close compare complete confirm connect contact convert correct create deactivate delete deliver
    deposit disable dispute donate downgrade download earn edit enable enroll exchange explain export extend file find
    fix freeze hire import improve increase install invest join leave link list listen locate lock log lower manage
    modify move obtain open order pause pay pick play print purchase raise reactivate receive recover redeem reduce
    refill refund register reimburse remind remove renew rent reorder repair replace report request reschedule resend
    reserve reset resize restart restore resume retrieve return review revert save schedule search sell send share
    ship sign speak split start stop submit subscribe suspend switch talk top track trade transfer translate turn
    unblock uninstall unlock unsubscribe update upgrade upload verify view visit watch withdraw
    """.split()  # noqa: SIM905
)
PHRASAL_VERBS = frozenset(
    _split_examples("""
    log in | log out | sign in | sign up | sign out | top up | set up | pick up | turn on | turn off | check in
    check out | pay off | talk to | speak to | listen to
    """)
)
DETERMINERS = frozenset(["a", "an", "the", "my", "your", "our", "his", "her", "their", "this", "any", "of"])
GERUND_PREPOSITIONS = frozenset(["help", "in", "with", "about", "on", "for", "trouble"])
NEGATING_PREPOSITIONS = ("out of", "not")
# The action of a cluster that has no frequent verb. Each text votes for the first pattern that it matches.
SENTENCE_TYPE_ACTIONS = {
    "report": r"n't\b|\b(?:not|never|cannot|wrong|broken|lost|stolen|missing|fail\w*|declined|problem|issue|error)\b",
    "ask": r"\b(?:what|when|where|which|who|why|how|is there|is the|are there|do you|does|know)\b",
    "request": r"\b(?:want|need|i'd like|would like|looking for|can i|please)\b",
}
