# Value pools. A rule named KIND_suffix or TYPE_suffix specializes one kind of phrase for that kind of slot.
number_words: zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty|twenty-one|twenty two|twenty-three|twenty four|twenty-five
small: two|three|four|five|six|2|3|4|5|6|ten|8
digit_word: zero|oh|one|two|three|four|five|six|seven|eight|nine
hour_word: one|two|three|four|five|six|seven|eight|nine|ten|eleven
weekday: Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday
month: January|February|March|April|May|June|July|August|September|October|November|December
short_month: Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec
ordinal: <4-20>th|<4-20>th|<24-28>th|(1st|2nd|3rd|21st|22nd|23rd|30th)
ordinal_word: first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|fourteenth|fifteenth|eighteenth|twentieth|twenty-first|twenty third|twenty-sixth
calendar_date: |
  <month> <ordinal>
  <month> <1-28>
  <1-28> <month>
  [the] <ordinal> [of] <month>
  the <ordinal_word> of <month>|<month> [the] <ordinal_word>
  <short_month> <1-28>|<ordinal> <short_month>
date: |
  <calendar_date>
  <calendar_date>
  <calendar_date>
  <weekday>
  <weekday>
  (next|this|this coming) <weekday>
  tomorrow|today|tomorrow|the day after tomorrow
  the (<ordinal>|<ordinal>|<ordinal_word>)
  <weekday> the <ordinal>|<weekday> next week|(Mon|Tues|Wed|Thurs|Fri|Sat)
  <2027-2029>-<01-12>-<01-28>|<1-12>/<13-28>[/<2027-2028>]|<13-28>/<01-12>/<2027-2028>
  <month> <1-28>, <2027-2029>|<1-28> <month> <2027-2029>
  in <small> (days|weeks)|a week from (today|tomorrow|<weekday>)|<small> days from now|tomorrow|Christmas Eve|New Year's Day
date_formal: <weekday>|<month> <ordinal>|<1-28> <month>|<weekday>, <month> <1-28>|<weekday> the <ordinal>|<weekday> <1-28> <month>
past_date: |
  yesterday|today|the day before yesterday|yesterday
  last <weekday>|<weekday>
  <small> (days|weeks) ago|a week ago
  <calendar_date>
  <calendar_date> <2023-2026>|<2024-2026>-<01-12>-<01-28>|<1-12>/<13-28>/<2024-2026>|the <ordinal>
birth_date: |
  <calendar_date> <1941-2015>
  <month> <1-28>, <1941-2015>
  <01-12>/<13-28>/<1941-2015>|<13-28>(/<01-12>/|.<01-12>.)<1941-2015>|<1941-2015>-<01-12>-<01-28>
  <month> <ordinal_word> nineteen (sixty|seventy|eighty|ninety) (two|four|five|nine)|<ordinal> <short_month> <1950-2005>
minutes: 00|15|30|30|45|10|20|40|50|05
time: |
  <1-11>(am|pm| am| pm|pm| PM| AM| p.m.| a.m.)
  <1-11>(am|pm| am| pm|pm)
  <1-12>:<minutes>(am|pm| am| pm| PM| AM)
  <13-22>:<minutes>|<06-09>:<minutes>|<1-11>.(15|30|45)(am|pm)
  (<7-11>|seven|eight|nine|ten|eleven) [o'clock] in the morning|(<1-5>|two|three|four) [o'clock] in the afternoon|(<6-9>|six|seven|eight) (in the evening|at night)
  (half past|quarter past|quarter to|ten past|twenty to) (<hour_word>|<1-11>) [am|pm]
  <hour_word> [thirty|fifteen|forty-five] (am|pm)
  noon|midday|midnight|12 noon|<1-12>:<minutes>|<1-11> o'clock|<13-21>:<minutes>
time_formal: <8-11>:<minutes> (am|AM)|<1-7>:<minutes> (pm|PM)|<10-19>:<minutes>|<1-8> pm|<8-11>am
ambiguous_hour: <5-11>|<5-11>|(six|seven|eight|nine|ten)[ thirty| o'clock]|<6-10>:(15|30|45)|half past (six|seven|eight|nine)|<6-10> o'clock
day_part: morning|evening|morning|evening|am|pm|AM|PM|a.m.|p.m.
datetime: |
  <date> at <time>
  (tomorrow|<weekday>|next <weekday>|today) [at] <time>
  <time> (tomorrow|on <weekday>|on <calendar_date>)
  (tomorrow|<weekday>) (morning|afternoon|evening)|tonight at <7-11>|in (<small> hours|<10-45> minutes|half an hour)|<date>
datetime_formal: <date_formal> at <time_formal>
period: |
  (this|last|next) (week|month|year|quarter|weekend)
  <month> [<2024-2027>]|Q<1-4> <2024-2027>|<2021-2026>
  the (last|past) (<small>|30|90|14) (days|weeks|months)
  <month> <1-12> to <13-28>|<1-12>-<13-28> <month>|(Monday|Tuesday) (to|through) (Thursday|Friday)
duration: |
  (15|20|30|40|45|60|90|ten|twenty|thirty|forty-five|<5-55>) (minutes|mins|min)
  an hour|half an hour|an hour and a half|one hour|1 hour|a quarter of an hour
  <small> (hours|hours|hrs)|<1-4>.5 hours|(two|three) and a half hours|<2-3> hours <10-45> minutes|<2-8>h
long_duration: <small> (days|weeks|months)|<7-30> days|a (week|month|year|fortnight)|one (week|month)|(12|18|24) months
money: |
  ($|$|£|€)(<5-99>|<1-99>0|<1-40>00|<1-9>50)
  ($|£|€)<1-299>.(50|99|<10-95>)|$<1-25>,<0-9>00|(£|$)<2-90>k
  (<5-99>|<1-60>0|<1-20>00) (dollars|pounds|euros|bucks|quid|USD|EUR|GBP)
  (ten|fifteen|twenty|twenty-five|forty|fifty|seventy five|a hundred|two hundred|three hundred and fifty|five hundred|a thousand|two thousand) (dollars|pounds|euros|bucks)
money_bare: <10-99>|<1-90>0|<1-30>00|<10-200>.<10-99>|fifty|two hundred
time_amount: (5|10|15|20|30|45|90|ten|fifteen|twenty|thirty) (minutes|mins)|half an hour|an hour|(two|2|three) hours|an hour and a half|one hour|a quarter of an hour
date_amount: a day|one day|<small> days|a week|(two|2|three) weeks|a month|1 day|a fortnight|a couple of days
money_amount: ($|£|€)(5|10|20|25|50|100|<2-30>0)|(5|ten|twenty|fifty|<2-20>0) (dollars|pounds|euros|bucks|quid)
duration_amount: <time_amount>
number: <1-99>.<1-9>
word_name: May|June|April|August|Will|Mark|Bill|Grace|Hope|Rose|Summer|Dawn|Sunday|Faith|Joy|Chase|Hunter|Pat|Sue|Rob|Art|Max|Frank|Penny|Sky|Autumn|Guy|Miles|Drew|Wednesday|Paris|Sydney|Florence|Grant|Ivy|Earl|Rich|Amber|Jan|Destiny|Blessing|Don|Nick|Carol|Dean|Ray
word_surname: Day|March|Friday|Young|Long|Short|Small|Black|White|Green|Brown|Price|Good|Best|Love|Wright|Early|Weeks|Winter|May|Noon|Cook|Baker|Park|Street|Hall|King|Lane|West|London|Bell|Case|Cash|Fine|Knight|Page|Rice|Still|Story|Monday|Close|Post|Yeo|Noh|Ok
first_name: |
  <faker_first_name>
  <faker_first_name>
  <faker_first_name>
  <faker_first_name>
  <word_name>
  Wei|Xiuying|Hyun-woo|Minh|Thuy|Haruki|Yui|Fatima|Mohammed|Aaliyah|Yusuf|Dmitri|Oksana|Kwame|Thandiwe|Mary Jane|Jean-Luc|Anne-Marie|Tariq|Ji-ho|tenzin|oluwaseun|ngozi|bao|ishaan|zoltan|eilidh|keoni|farhad|dagny|noor
last_name: |
  <faker_last_name>
  <faker_last_name>
  <faker_last_name>
  <faker_last_name>
  <word_surname>
  Nguyen|Zhang|Kim|Li|Tanaka|Al-Farsi|Haddad|Ivanova|Mensah|Dlamini|de la Cruz|van der Berg|St. John|<faker_last_name>-<faker_last_name>|Wu|Ng|Hosseini|Papadopoulos|okonkwo|szabo|venkataraman|abdi|tuiasosopo|bergqvist
full_name: <first_name> <last_name>|<first_name> <last_name>|<first_name> <last_name>|<first_name> <last_name>|<first_name> [<faker_first_name>|J.|M.] <last_name>|<first_name>
name: <first_name>|<full_name>
staff: <faker_first_name>|<faker_first_name> <faker_last_name>|(Ms|Mr|Mrs) <faker_last_name>
doctor: (Dr|Dr.|Doctor) <faker_last_name>
city: |
  <faker_city>
  Leeds|Bristol|Glasgow|Cardiff|Reading|Bath|Nice|Mobile|Dublin|Cork|Austin|Denver|Portland|San Antonio|New Orleans|St. Louis|Salt Lake City|Toronto|Halifax|Perth|Auckland|Cape Town|Lagos|Nairobi|Mumbai|Singapore|Osaka|Seoul|Berlin|Lyon|Porto|Milan|Oslo|Kraków|São Paulo|Mexico City|Milton Keynes|Newcastle upon Tyne|Boise, Idaho|Dayton, OH|Tampa|Hanoi|Dubai|Zurich|Buffalo|Orange|Hull|Ann Arbor|Tel Aviv|Lima
street: <faker_street>|<faker_last_name> (Road|Street|Avenue|Lane|Drive|Close|St|Rd|Ave|Way|Blvd)|(High|Church|Station|Mill|Park|Oak|Maple|Elm|Market|Main|Victoria|King|May|Second|5th|West 42nd|North Shore|Friday) (Street|Road|Avenue|Lane|St)
address: |
  <1-250> <street>
  <1-250> <street>, <city>
  <100-9999> <street>, <city>[,] <faker_postcode>
  (Flat|Apt|Unit|Suite) <1-30>[B], <1-199> <street>[, <city>]
  <1-999> <street>[,] (apartment|apt.|#)<1-40>|(twelve|forty two|nine|sixteen|seven) <street>|<1-90>a <street> in <city>|PO Box <10-999>, <city>
place: <city>|<street>|<faker_last_name> (Park|Square|Hall|Centre|Market|Bridge)|the corner of <street> and <street>
mail_domain: gmail.com|outlook.com|yahoo.co.uk|icloud.com|proton.me|hotmail.com|example.org|<faker_domain>|<faker_domain>|<faker_domain>
email: |
  <faker_user>@<mail_domain>
  <faker_user>@<mail_domain>
  (<faker_word>|<faker_user>)(.|_|-)<faker_word>[<1-99>]@<mail_domain>
  (info|sales|hello|accounts|j.smith|office|admin+test)@<faker_domain>
  (<faker_user>|(john|maria|sam|priya|lee|tom|anna|omar|kate) (dot|underscore) <faker_word>) at (gmail|outlook|yahoo|hotmail|<faker_word>) dot (com|com|net|org|co dot uk)
email_formal: <faker_user>@<mail_domain>
phone: |
  <201-989>-<200-999>-<0000-9999>|\(<201-989>\) <200-999>-<0000-9999>
  07<100-999> <000000-999999>|020 <7000-8999> <0000-9999>|04<10-99> <100-999> <100-999>
  +(1 <201-989> <200-999> <0000-9999>|44 7<100-999> <000000-999999>|49 30 <1000000-9999999>|91 <70000-99999> <10000-99999>)
  <201-989><2000000-9999999>|<201-989> <200-999> <0000-9999>|<201-989>.<200-999>.<0000-9999>
  (oh seven|five five|four one|two oh) <digit_word> <digit_word> <digit_word> (<digit_word> <digit_word>|double <hour_word_digit>) <digit_word> <digit_word> <digit_word>
hour_word_digit: two|three|four|five|six|seven|eight|nine
phone_formal: <201-989>-<200-999>-<0000-9999>|07<100-999> <000000-999999>
url: https://[www.]<faker_domain>[/<faker_word>]|www.<faker_domain>|https://(api|docs|app|blog).<faker_domain>/<faker_word>/<1-999>|http://<faker_domain>/<faker_word>.html|<faker_domain>
company: <faker_company>|<faker_last_name> (Logistics|& Sons|Labs|Foods|Motors|Consulting|Media|Ltd)|(Acme|Blue Fox|Northwind|Bright Day|Red Kite|First Choice|Evergreen|Apex|Two Rivers) (Inc|Systems|Design|Trading|Studio)
username: <faker_user>|<faker_user>|<faker_word>(_|.|-)<faker_word>[<1-99>]|<faker_word><1-2005>|(stop|cancel|help|no|yes|monday|reset|admin|hello|quit)(_me|<1-99>|_<faker_word>|.it)|xX<faker_word>Xx
colour: red|blue|navy|black|white|grey|forest green|pink|yellow|orange|purple|teal|beige|burgundy|light blue|charcoal|cream|silver|rose gold|olive
identifier: <faker_word>(-|_)<faker_word>|<faker_word>|(prod|staging|dev|test|api|web|core|legacy|billing|auth)-(<faker_word>|<1-12>|eu|v2)|<faker_word>_<01-20>
file: (<faker_word>|<faker_word>_<faker_word>|report_<2023-2027>|IMG_<1000-9999>|notes|README|final-v<2-9>|Q<1-4>_budget|data).(pdf|txt|csv|docx|xlsx|png|jpg|json|md|py|zip|log)
directory: /(home|var|tmp|srv|data|mnt)/<faker_word>[/<faker_word>]|~/(Documents|Downloads|Desktop|<faker_word>)|<faker_word>/<faker_word>|Documents|archive|./(build|src|out)|backups
hex: <1-9>(a|c|e|f)<10-99>(b|d|f)<0-9>(a|e|c)<0-9>
version: v<0-9>.<0-20>.<0-9>|<1-12>.<0-9>.<0-15>|<1-5>.<0-12>
language: English|Spanish|French|German|Japanese|Mandarin|Arabic|Portuguese|Hindi|Polish|Italian|Korean|Dutch|Swahili|Turkish|Welsh
title: |
  <faker_phrase>
  (Fix|Update|Review|Remove|Plan|Draft|Cancel|Confirm|Check|Prepare|Book|Order) (the login page|Q<1-4> numbers|onboarding docs|travel budget|the <faker_word> report|old backups|team offsite|supplier contract|release notes|new chairs)
  (Weekly|Monthly|Team|Budget|Design|Sprint|Board|Friday) (sync|review|planning|retro|stand-up|check-in|drinks)
  (Lunch|Coffee|Call|Interview|1:1) with <faker_first_name>|<faker_first_name>'s (birthday|leaving do|handover)
work_title: |
  The (Last|Silent|Hidden|Second|Long|Little|Burning|Lost|Glass) (Garden|River|Goodbye|Summer|Kingdom|Witness|Hour|Letter|Road|House)
  (Tomorrow|Yesterday|Nothing|Love|Winter|Salt|Midnight|Stars) (Never Knows|and Ashes|in <city>|Comes Early|for Two|on Fire)
  Pride and Prejudice|1984|Dune|Catch-22|Yes Please|Never Let Me Go|One Day|Beloved|Things Fall Apart|Stop Making Sense|Twelve Angry Men|It|Middlemarch|Say Nothing|Seven Years in Tibet
thing: screen|door|motor|app|lid|handle|light|pump|cable|display|battery|switch|unit|lock|fan|box|seal|button
problem: |
  the <thing> (stopped working|is cracked|won't turn on|keeps cutting out|makes a grinding noise|came loose|is completely dead) [since <past_date>|again|after about <small> minutes]
  it (won't start|keeps freezing|shuts itself off|smells of burning|beeps <small> times and stops|just doesn't respond|is leaking from the bottom)
  I (keep getting|get|see) (error <100-999>|a blank screen|a red warning light|a timeout) (every time I try|when I press start|at random|first thing in the morning)
  nothing happens when I (press|turn|open|touch) the <thing>
  there's (water everywhere|a big dent in the side|a crack across the <thing>|no power at all|a piece missing|a weird smell)
  (someone|my son|the courier|a neighbour) (knocked|dropped|damaged|broke) (it|the <thing>) [on <weekday>] and now it (rattles|won't close|is useless)
  (worked fine|no trouble) until (last week|the update|the storm|<month>), now it (doesn't|fails half the time|is really slow)
  (broken|faulty|noisy|missing|stuck|loose) <thing>
  I was charged (twice|<money> too much) and nobody has (replied|called back)
  <small> of the parts (are bent|don't fit|were missing) and the <thing> (is scratched|wobbles)
  not sure exactly, but the <thing> (gets very hot|flickers|clicks) and then everything stops
  can't (log in|connect|get it open|switch it off), (tried everything|restarted twice already|it says access denied)
note: |
  (ring|knock) (twice|loudly|the top bell), (the dog is friendly|I'm hard of hearing|the baby may be asleep)
  the (gate|door) code is <1000-9999>
  (call|text) (me|<faker_first_name>) [on <phone>] (when you arrive|<10-30> minutes before|if anything changes)
  (I'm|my daughter is|one of us is) (allergic to (nuts|latex|penicillin)|very nervous|vegan|on crutches|pregnant)
  (leave it|park|wait) (with the neighbour at number <1-99>|round the back|by the blue door|in bay <1-20>)
  no (plastic|calls before <8-11>|substitutions|perfume|photos) please
  it's (a surprise|our anniversary|for a <20-90>th birthday), (don't say anything|so make it special)
  (I|we) (might|may) be (a few minutes late|early|on the phone)
  (please) (bring a ladder|use the side entrance|keep it quiet|send a receipt|ask for <faker_first_name>)
  the (lift|buzzer|intercom) is (broken|out of order) and we're on the (third|top|<4-12>th) floor
reason: |
  I'm (moving (abroad|house|to <city>)|not well|away that week|changing jobs|short of money|having surgery in <month>)
  it's (too expensive|no longer needed|the wrong size|not what I expected|taking too long|required for my new role)
  my (mother|son|partner|boss|car) (is ill|needs me|let me down|changed plans|has a thing on <weekday>)
  I (found a better deal|ordered it by mistake|don't use it enough|have a family emergency|lost my job|double booked myself)
  (work|childcare|the weather|a funeral|a wedding|jury duty) (got in the way|came up|makes it impossible)
  we (have <small> new starters|are expecting a baby|sold the house|need it for the <month> audit|already have one)
  the (old one|last one|first attempt) (broke|got lost|expired on <calendar_date>|never arrived)
message: |
  (running|I'll be) <5-45> minutes late[, sorry|, start without me]
  happy (birthday|anniversary|retirement) [<faker_first_name>][, love from all of us|, have a great one]
  (the meeting|dinner|practice|the launch) (is cancelled|has moved to <weekday>|starts at <time>|is confirmed)
  (please|can you) (call me back|send the figures|pick up milk|review my changes|cancel my order) [today|by <weekday>|when you can]
  thank(s| you) [so much] for (everything|your help|the lovely evening)
  (get well soon|congratulations|good luck tomorrow|thinking of you|welcome to the team|see you at <1-9>|yes, go ahead|no need to reply)
  (the build|the server|the report|version <version>) is (ready|down|live|fixed|back up)
  don't forget (the keys|to feed the cat|your passport|<faker_first_name>'s present)
symptom: |
  (I've had|there's been) (a cough|a rash|a dull ache|some swelling|a fever|a sharp pain) (for <small> days|since <weekday>|on and off for weeks)
  my (knee|back|left ear|shoulder|throat|stomach|eye) (hurts|is swollen|is really sore|feels stiff) [when I move|at night|in the mornings]
  (can't sleep|feeling dizzy|constant headaches|no appetite|short of breath|temperature of 39) [and I'm always tired]
misleading_text: |
  I (tried|was trying|have been trying) to {} (yesterday|on <weekday>|<small> times|last week) (and|but) (it failed|nothing happened|got an error|nobody answered)
  (they|someone|your colleague|the email) told me to {} (first|by <calendar_date>|again), (which didn't help|but I couldn't|and it made things worse)
  (every time|whenever|when) I {} (it crashes|I get charged twice|the page goes blank|it takes ages)
  (the|my) (order|visit|payment|last appointment|subscription) (was cancelled|got cancelled|stopped) (without warning|on <calendar_date>|twice)
  the (cancel|stop|confirm|start over|help|back) button (does nothing|is greyed out|has disappeared)
  (please don't|do not|never) (cancel|call|ring|change anything|book anything) (before <time>|without asking me|on <weekday>s|unless I say so)
  (email|contact|copy in) <email> (if I'm out|about this|with the results)
  (I paid|they quoted|it cost) <money> on <past_date> (for <small> of them|and heard nothing|at <time>)
  (call|try) <phone> (after <time>|and ask for <first_name>)
  (stop|cancel|reset|delete) (doesn't work|keeps flashing on the display|is what the screen says)
  no (power|signal|hot water|sound|answer|confirmation) (since <time>|at all|for <small> days)
  yes and no, it (works|starts) (sometimes|for <small> minutes) and then (stops|quits)
  why it (happens|broke) I don't know, but it (started|began) (<weekday> night|in <month>)
  (change|move|cancel) (the filter|the sofa|the old one) (before you start|if it's worn|first)
  <first_name> from <city> (said|promised) (it would be sorted by <weekday>|I could {})
text_continuation: |
  , and it's been (like that|that way) (since <weekday>|for <small> weeks)
  . I (mentioned|reported) this (on <calendar_date>|to <first_name>) [already]
  , (if that makes sense|that's about it|nothing else really|sorry|thanks)
  . (It's|This is) the (second|third) time (this month|since <month>)
  , (my partner|the office) (knows|has the details) [on <phone>]

email_malformed: <faker_user>@|<faker_user> at gmail|@<faker_domain>|<faker_user>@<faker_word>|it's my work one|the gmail one
phone_malformed: <10-999>|0<10-99>|it starts with 07|the landline|555-|my mobile|it ends in <10-99>
code_malformed: <1-99>|it starts with (a B|a 4|an X)|the long one|???|it's on the letter|something with a 7 in it|abc
date_malformed: the 45th|Blursday|32/13|asdf|the usual day|Febtember|the day of the thing|99
time_malformed: 27:90|purple|45 o'clock|the usual time|jkl|when the thing ends
number_malformed: banana|x|yes many|the normal number|qwerty|number
money_malformed: $|money|the usual price|dollars|xx.xx
url_malformed: http://|www|our website|dot com
choice_malformed: asdfgh|banana bread|the thingy|zzz|?|that other kind

date_unresolved: |
  (before|after|by|no later than|not before|any time after|sometime before) (<weekday>|<calendar_date>|the <ordinal>)
  [either] {} or {other}|<weekday> or the day after
  between (the <4-12>th and the <13-20>th|Monday and Thursday|<month> <1-9> and <10-28>)|(Monday|Tuesday) to (Thursday|Friday)
  any day (but|except|other than|apart from) <weekday>|not [on] a <weekday>
  (sometime|early|later|some day) (next week|next month|in <month>)|(next week|a weekday|mid-<month>|in the spring|at the weekend)
  (soon|in a few days|one of these days|towards the end of the month|in a week or two|after the holidays)
past_date_unresolved: a while (ago|back)|sometime (last week|in <month>|last year)|{} or {other}|a few (days|weeks) ago|before Christmas|recently|between Monday and Wednesday
time_unresolved: |
  (before|after|by|no later than|not before|no earlier than|any time after|sometime before) (<time>|<2-11>)
  [either] {} or {other}|<2-5> or <6-9>
  between (<1-4> and <5-9>[pm]|<8-11>am and noon|nine and eleven)|<1-3>-<4-7>pm|from <8-10> to 12
  any time (but|except|other than) (<time>|lunchtime)
  [sometime] in the (morning|afternoon|evening)|(early|late) (morning|afternoon)|(after work|after lunch|fairly early|later in the day|not too early|first thing)
number_unresolved: |
  (at least|at most|more than|fewer than|up to|no more than|over|under) {}
  {} or {other}|between {} and {other}|{} to {other}|{} or more
  a few|several|quite a lot|a handful|loads|not many|a bunch|dozens
money_unresolved: |
  (under|over|at least|less than|no more than|up to|above|below) {}
  between ($<10-50> and $<60-200>|<10-40> and <50-99> (pounds|euros))|{} or {other}|£<1-4>0-<5-9>0
  not much|a few hundred|a small amount|a fair bit|something reasonable
duration_unresolved: (at least|no more than|under|up to|over|less than) {}|{} or {other}|a while|not long|a few hours|<1-2> to <3-5> hours|ages
choice_unresolved: |
  [either] {} or {other}
  {} or {other}
  (anything|any of them|whatever you have) (but|except|other than|apart from) {}
  {} or (maybe|possibly|else) {other}|one of {} and {other}|anything that isn't {}
city_unresolved: "[either] {} or {other}|anywhere (but|except) {}|somewhere (up north|warm|on the coast)"

date_max: (by|before|no later than|on or before|any time up to|it has to be done by) {}|{} at the [very] latest
date_min: (from|after|not before|no earlier than|any day from) {}|{} (at the earliest|onwards|or later)
time_max: (by|before|no later than|not after) {}|{} (at the latest|or earlier)
time_min: (after|from|not before|no earlier than|any time after) {}|{} (at the earliest|onwards|or later)
number_max: (under|up to|at most|no more than|not over|nothing above|less than|a maximum of|keep it below) {}|{} (max|tops|at most|or less|is my limit)
number_min: (at least|over|no less than|a minimum of|nothing under|more than|upwards of) {}|{} (or more|minimum|and up|or better)

date_dontcare: any (day|date) [is fine|works|will do]|whenever[ suits you]|I'm free (every day|all the time)|whichever day [you like]|my diary's wide open
time_dontcare: any time [is fine|at all|works]|whenever[ you like| is easiest]|I'm (free|around|in) all day|anytime
duration_dontcare: however long [it takes|you like]|any length
money_dontcare: any (amount|price)|money's no object|(price|cost) doesn't matter|whatever it costs
city_dontcare: anywhere [is fine|at all]|wherever[ you like]
count_dontcare: any number [is fine]|however many [you have|you like]
staff_dontcare: (anyone|anybody) [is fine|will do|who's free]|whoever['s available| you have]|I don't mind who

party_of_1: just me|only me|me alone|myself|just myself|me on my own|only myself|me and nobody else|me by myself
partner: wife|husband|partner|friend|sister|brother|mum|mom|dad|son|daughter|colleague|girlfriend|boyfriend|boss|flatmate|fiancée|grandson
party_of_2: |
  my <partner> and (I|me|myself)
  me and (my <partner>|a friend|<faker_first_name>|one other)
  (both of us|a couple|me plus one|the pair of us|myself and a guest|one adult and one child|us both|me with my <partner>)
party_of_3: |
  me, my <partner> and (our son|our daughter|a friend|<faker_first_name>)
  (me|myself) (and|plus) (two|2) (friends|others|colleagues|kids|more)
  (two|2) adults and (a|one|1) (child|kid|baby)|my parents and (me|I)|me and the twins|my <partner> and I plus one
party_of_4: two couples|(two|2) adults and (two|2) (kids|children)|my parents, my <partner> and me|me and (three|3) (friends|mates|others)|three adults and a child
party_of_5: (two|2) adults and (three|3) (kids|children)|me plus (four|4)|two couples and a child|(four|4) adults and a (teenager|toddler)
party_of_many: |
  (me|myself) (and|plus) {others} (friends|others|colleagues|guests|kids|of my cousins)
  {others} (friends|coworkers|students|others) (and|plus) (me|myself)
  my <partner> and I (plus|and|with) {rest} (friends|kids|others)|me, my <partner> and (our|the) {rest} (kids|children)
  (two|2) adults (and|plus) {rest} (children|kids)|{rest} adults and (two|2) (kids|children)
party_carrier: for {}|for {}|It's [for] {}|It'll be {}|It's going to be {}
party_answer: "{}|{}|(it's|it'll be|that would be|for|it's going to be|oh,|um,) {}|{}[,] (please|I think|this time|that's all)"
implicit_0: none|none [at all|this time|thanks]|not any|there (aren't|won't be) any|we don't have any|nope, none|not a single one|nil
implicit_2: a couple|a pair|just a couple|a couple, please|a couple of them
zero_carrier: No {noun}{}|with no {noun}{}|without [any] {noun}{}|There are no {noun}{}
