# User messages that write no slot. Numbers, dates and names in them are distractors.
confirm_word: yes|yes|yes|yeah|yep|yup|correct|right|sure|ok|okay|perfect|great|exactly|absolutely|confirmed|aye|alright|indeed|definitely|lovely|fine
confirm_clause: |
  that's (right|correct|it|all correct|fine|perfect|the one|exactly right|what I want|spot on)
  (go ahead|go for it|do it|please do|proceed|confirm|confirm it|submit it|send it through|make it so|lock it in|carry on|let's do it|put it through|please proceed)
  (looks|sounds|seems|all looks|everything looks) (good|right|fine|great|correct) [to me]
  (all good|spot on|you got it|you've got it|good to go|bang on|all correct|works for me|I confirm|I agree|I'm happy with that|100%|lgtm|that'll do nicely|everything's in order)
  (no changes|nothing to change|no problem, go ahead|no mistakes|I can't see anything wrong|don't change a thing|why not|no objections|couldn't be better|no need to change anything)
  (that's all in order|you have it right|that matches|that's what I said|those are the right details|that about covers it|you read my mind|nailed it|that's us sorted|approved|sign me off|fire away|green light|hit the button|on you go|I'm sure|positive)
confirm: |
  <confirm_word>
  <confirm_word>[.|!]
  yes[,] please|yes|y|yes yes|oh yes|uh-huh|yessir
  <confirm_clause>
  <confirm_clause>[, <thanks>]
  <confirm_word>, <confirm_clause>
  <confirm_word>, <confirm_clause>[, <thanks>]
  <confirm_word>(,|.) <thanks> [for your help|for sorting that]
  (<confirm_word>|<confirm_clause>)(,|.) (see you then|you've been very helpful|that was quick|can't wait|my <partner> will be pleased|sorry for all the back and forth|one less thing to worry about|that only took two minutes|have a good weekend|finally)
  (let me see|let me read it|hmm|one sec|checking)(...|,) (yes|yep|ok), <confirm_clause>
decline: |
  no|no.|nope|nah|n|no no|no!
  [no,] that's (wrong|not right|not correct|incorrect|not it|not what I (said|asked for|meant)|not OK|not quite it)
  (not quite|not really|not exactly|definitely not|absolutely not|I don't think so|negative|wrong|incorrect|afraid not|far from it)
  [no,] (something's (off|wrong)|there's a mistake|you've got it wrong|that doesn't look right|you misheard me|that isn't fine|I can't confirm that|I don't agree)
  [no,] (don't|do not|please don't) (confirm|submit|send|do) (that|it) [like that|as it is]
  (yeah, no|ok no|right, no|um, no|sorry, no|well, no|no, sorry|no thanks|sure isn't)[, that's wrong]
verify_change_request: |
  (yes|ok|right|sure|fine|yeah), but (I need to change something|one thing is wrong|can I make a change first?|there's a small mistake|let me fix one detail)
  (correct|fix|change) (it|that|one thing|the mistake|something) (first|please|for me)
  (almost|mostly|nearly|partly|half) (right|correct)[, one thing needs changing]
  (it's|that's) (fine|correct|ok|right) (except for|apart from) one (thing|detail)
verify_question: |
  (is|was) (that|it|this) (right|correct|ok|confirmed|final|definite|all)?
  are you (sure|certain) [that's right|about that|it's correct]?
  (if|once|after) I (say yes|confirm|agree|say ok), (can I still change it|what happens|is it final|do I get an email|am I committed|can I cancel)?
  (do|should|must) I (have to|need to|just) (say yes|confirm) (now|today|right away|here)?
  (ok|right|sure|yes|fine|yeah)[,] but (first,|before that,|before I confirm,|before you do,) (is it refundable|can I change it later|who will see this|how long does it take|will I get a receipt)?
  (what|which part) (am I|would I be) (confirming|saying yes to|agreeing to) [exactly]?
  (can|could) you (confirm|make sure|check) (that it's refundable|the details once more|there's no fee|you spelled it right)?
  (can|could) you (repeat|read back|go over) (that|it|the last part) [again] [so I'm sure]?
  (does that (look|sound|seem) (right|ok|fine) to you|would it be ok to confirm later|is it fine if I decide tomorrow|how do I know it's correct|what if it's not right|did I say yes already|is yes the only option|will it go ahead right away|what do you mean by confirm|is there a fine if I cancel|can I correct it afterwards)?
  (right|ok|sure|correct|yes)? (what do you mean|says who|which bit|sorry, what was that)?
  (ok|right|sure|yes|fine|great), (and|so|but) (what happens next|when will I hear|how would I undo it|what does that commit me to|who do I contact if it's wrong|is anything missing), before I (agree|decide|confirm)?
  (should I say yes|would you say yes|is that the correct way to write it|are those the right details for this sort of thing|is everything supposed to be OK|do you mean right now|sure about the spelling|is it all right to ask something first|can you confirm it's not binding|was I meant to press OK)?
verify_doubt: |
  I'm not (sure|certain|100% sure|totally sure) [that's right|it's correct|yet|about that]
  (ok|okay|right|sure|yeah|yes|fine|alright), (let me (think|check|read it again|ask my <partner>)|hang on|one (sec|moment|minute)|wait|give me a minute|hold on though|just checking my diary) [first]
  (yes|ok|sure|fine|go ahead|that's fine|confirm it)[,] (if|only if|as long as|provided|assuming) (it's free|my <partner> agrees|I can cancel later|there's no extra charge|it doesn't rain|it's under <money>|you can guarantee it)
  I('ll| will| can| might) (confirm|say yes|give you the OK) (later|tomorrow|in a minute|on <weekday>|once I've checked|after I speak to <first_name>)
  (maybe|possibly|perhaps|it might be right|could be correct|probably, but let me check|yes and no|sort of|I can't tell if that's right|hard to say|I want to say yes, but...|yes, well, maybe not)
  (don't|do not) (confirm|go ahead|submit|do it) (yet|just yet|until I say so), I'm (checking|thinking|still reading)
  (let me|I need to|I want to|I'd better) (make sure|be sure|check|double-check) (that's|it's|everything is) (right|correct|ok|fine)
  (I'll be right back|not right now|right, where did I put my glasses|before I say yes I need a minute|I haven't said yes yet|my <partner> has to OK it first|wait wait wait|ok so, hmm|sure, sure, hang on, someone's at the door|I was about to say yes but let me look again)
  (that sounds|it looks|seems) (right|fine|ok|correct), but (don't submit yet|let me sleep on it|hold off for now|I want to check with <first_name> first|give me <small> minutes before you do)
  (I'd say yes|I would confirm|it would be fine|I'd go ahead) if (I were sure|I had my diary|my <partner> were here|I knew the cost)
  (I wish I could say yes|I can't say yes or no yet|I never said it was correct|I thought it was right but now I'm unsure|I guess, although, hmm, wait|correct me if I'm wrong, but I need to check something|right, hold your horses|ok hold it right there|yeah, about that...|fine, but not yet|sure, in a minute)
verify_digression: |
  (yesterday|last time|on <weekday>) (I said yes to something|they said it was fine|everything went OK) and (then regretted it|it wasn't|I was amazed)
  my <partner> (always says yes to everything|is always right|thinks it's fine to be late|says OK to anything)
  (you sure ask a lot of questions|you sure are thorough|fine weather we're having|I got a parking fine today|my right arm is killing me|autocorrect is driving me mad|I'm fine, thanks for asking|good grief this is long|yes dear, I'm on the computer|sorry, that OK was meant for someone else|great, now the dog's barking|perfect timing, the baby just woke up)
offer_doubt: |
  (hmm|ok|right|well), (let me (think|check [my calendar]|see)|I'm not sure|maybe|I'd have to check|tricky|give me a second)
  (that might work|could be OK|possibly|tempting|I can't decide|tough choice|I'm torn|sounds good in theory)[, but] (let me check|I need to ask my <partner>|hang on|one moment)
  I (need|have) to (think about it|look at my diary|ask <first_name>) [first]
offer_question: |
  would (that|it) (cost extra|be refundable|be the only option|be any different|be guaranteed)?
  (what's the difference|which do you recommend|why that one|what do most people choose|can I change it later|how long can you hold it|what does that involve|is that popular|can you say that again|what's included)?
  (if I (take|pick|choose) (it|that), can I (switch|cancel) (later|afterwards)|does that cost more|is that the best you've got|how long would that take)?
  (ok|sounds good|nice|right|interesting), but (is there a catch|what does it include|is it flexible|do I have to decide now)?
decline_offer: |
  no|nope|no thanks|no, thank you|nah|not really|sorry, no
  [no,|sorry,|hmm,] that (doesn't|won't|wouldn't) (work|do|suit) [for me]
  [no,] (I can't do that|not for me|I'd rather not|no good|I'll pass|I don't like that|that's not ideal|not what I had in mind|none of that works|not keen)
  [no,] (anything else|what else (is there|have you got)|do you have (something else|other options)|got any others)?
side_yes: yes|yeah|yep|sure|yes, thanks|of course|ok|yes, go on|uh-huh|that's fine
side_no: no|nope|not really|no, sorry|nah|no, not at all
acknowledge_statement: ok|okay|I see|right|got it|good to know|oh ok|alright|noted|fair enough|understood|mm-hm|ok, thanks for telling me|sure|makes sense|that's fine
stall: |
  (hang on|hold on|wait|bear with me|hold up|hang tight) [a (sec|second|minute|moment|mo|tick)]
  (one|just a|just one|give me a|gimme a|1|wait one) (sec|second|minute|moment|min)[, please]
  (give me|I need|I'll be back in|back in|can you wait|just) (<small>|five|a couple of|a few|30) (minutes|seconds|secs|mins)
  (let me|I'll|I need to|I have to|lemme|I'd better) (check|think|look|find it|look it up|ask my <partner>|check with <first_name>|grab my (diary|wallet|glasses)|dig it out) [first|quickly]
  (um|uh|hmm|erm|hmmm|er|well|ummm|so|ooh)[...|, let me see|, good question|, now then]
  (sorry|oops|hang on), (someone's at the door|the phone's ringing|my <partner> is talking to me|the kettle's boiling|I'm driving|I've got a call on line two|the kids are shouting)
  (brb|two ticks|two secs|half a sec|still looking|it's here somewhere|nearly there|I'm thinking|it's loading|it's on the tip of my tongue|first let me find my notes|I'm on page <2-9> of the letter, still looking)
  <first_name> (would know|has it|wrote it down), (let me ask|one moment|I'll text them)
  (one thing at a time|slow down a sec|I'm just logging in to check|I'll have to count|let me put you on speaker|I've got two of these, let me see which|hold that thought|my screen froze, one sec|can I have a minute|I'm walking to my desk|don't go anywhere|first I need a pen)
not_know: |
  I (don't|do not|really don't) (know|remember|recall|have it [on me|with me|to hand]) [yet|sorry|off the top of my head]
  (no idea|not sure|dunno|no clue|can't remember|I forget|haven't decided|idk|I haven't the foggiest|beats me|not sure yet|I couldn't tell you)[, sorry]
  I('d rather not|'d prefer not to| don't want to| won't|'m not going to) (say|tell you|share that|give that out|answer that)
  (that's private|none of your business|can I tell you later|I'll get back to you on that|ask me again in a minute|I'll know (on <weekday>|after <time>|tomorrow)|I lost the paper it was on)
ask_why: |
  why (do you (need|want) (that|to know|this)|are you asking|does (that|it) matter|is that (needed|necessary|relevant))?
  (what's that for|what do you need that for|is that required|do I have to (answer|say|give you) that|is this mandatory|how come|why|who sees this)?
  (what do you mean|sorry, what|come again|can you repeat the question|pardon|what was the question|can you give me an example|what format do you want|how much detail do you need|I don't understand the question|what should I put|meaning what)?
ask_general: |
  (can|could|will) I [be able to] (cancel|change (it|this|that)|edit it|undo it) (later|afterwards|if something comes up|the day before|within <small> days)?
  what (happens|would happen) if I (cancel|stop now|change my mind|get it wrong|am <10-30> minutes late|miss it|don't answer)?
  (is there a (fee|penalty|charge) (for cancelling|if I cancel)|how (would|do) I cancel if I had to|if I quit now do I lose everything|does cancelling cost anything)?
  how (many more questions are there|long (will|does) this take|does this work|soon will I hear back)?
  (will|do) I get (a confirmation|an email|a text|a receipt|a copy) [today|within 24 hours|afterwards]?
  (what are (my|the) options|what can I choose from|what do you recommend|what do people usually (say|pick)|is this the last step|are we nearly done|which one's best|do I need to do anything else)?
  (is it true that|I heard that|<first_name> said) (it takes <small> weeks|the rules changed in <month>|there's a <money> deposit), is that (so|right)?
  (can|could) my <partner> do this (for me|instead)?|do I need (ID|an account|to print anything)?
  (do you work|does this get processed) (on <weekday>s|after <5-9>pm|over the holidays) or will it sit in a queue?|(my <partner> did this in <month>|I did this <small> years ago), is it still the same process?
  (what have you got so far|what else do you need from me|have I missed anything|can I save this and finish tomorrow|is there a limit|does it have to be exact|will a rough answer do|am I talking to the right department)?
ask_about_slot: |
  (why do you need|what do you mean by|where do I find|do you really need|what counts as|who gets to see|what's the point of) the {noun}?
  (can|could) I (change|update|give you) the {noun} later [on]?
  (does the {noun} (matter|affect anything|make a difference)|is the {noun} (required|optional|important)|what if I (don't know|get) the {noun} wrong|what are the options for the {noun})?
ask_about_value: |
  (what would happen|would it (matter|cost more|change anything|take longer)|is there a fee|would there be a problem) if I (said|chose|picked|went with|put) {}?
  (hypothetically|just curious|out of interest|just asking|in theory|not deciding yet), (would|is) {} (be allowed|an option|make a difference|be unusual)?
  (do (many|most|other) people (choose|pick|say|go for)|why would anyone (pick|want)|what's the catch with|what's the downside of|would you recommend) {}?
  if I (said|picked|went for) {}, could I (change it|switch|cancel) (later|afterwards)?
choice_question: (what does {} (mean|include|cover|involve)|what exactly is {}|how much (is|extra is) {}|is {} (any good|popular|more expensive|worth it)|how is {} different|can you explain {}|tell me more about {} first, what is it)?
lookup_question: (what's {} like|is {} (any good|popular|more expensive)|what do you know about {}|how much is {})?
date_question: (is {} (a holiday|usually busy|a working day|more expensive)|what day of the week is {}|does it get crowded on {}|why is {} so popular)?
time_question: (is it (busy|quiet|dark|cheaper) at {}|is {} (peak time|a busy time|local time)|how bad is the traffic at {})?
money_question: (does {} include tax|is {} (a lot|typical|normal|the minimum)|what would {} get me)?
ask_current_value: |
  (what|which) {noun} (did I (say|give [you]|pick|put|choose)|do you have [down|for me|so far]|have you got|is on there|was it again)?
  (can|could) you (remind me of|read back|repeat|tell me|show me) the {noun} [I gave you|you have]?
  (what's the {noun} (set to|at the moment|you've got|again)|what did (I|we) (say|put|settle on) for the {noun}|did I give you the {noun} already|remind me, what was the {noun})?
ask_if_value: (did I say|did you put|have you got|do you have|was it) {} (for|as) the {noun}?|is the {noun} (still|currently|down as) {}?
greet: <hello>[!]|<hello>, (how are you|anyone there|how's it going|is this thing on)?|hello?|(are you there|anybody home|you still there)?|<hello>, I (need some help|have a question|hope you're well)
small_talk: |
  are you (a (bot|robot|real person|human|machine)|an AI|real|ChatGPT|even listening)?
  (what's your name|who made you|how old are you|do you ever sleep|how's your day going|where are you from|do you like your job|what's your favourite colour|do you have feelings|had a good weekend)?
  (lovely|awful|miserable|gorgeous|freezing) (weather|day|morning) (today|isn't it|here in <city>)
  (you're (very helpful|funny|quick|better than the last one|so polite)|lol|haha|nice one|I like your style|this is kind of fun|technology, eh)
  (did you (see|watch) the (game|match|news) (last night|on <weekday>)|can you believe it's <month> already|is it <weekday> already)?
  (happy (Friday|Monday|new year|holidays)|thank god it's Friday|I hate Mondays|roll on the weekend|I need a coffee|what a week)
  (sorry|oops), (my cat walked on the keyboard|wrong window|that was meant for <first_name>|I sneezed)
  (I once (knew|worked with) someone called <first_name>|my lucky number is <1-99>|<month> is my favourite month|I've always wanted to see <city>|you remind me of my <partner>|I could murder a cup of tea|only <small> days till my holiday)
complain: |
  (this is|you're|that's) (taking forever|ridiculous|so slow|useless|not very helpful|really annoying|a joke|hopeless)
  I've been (waiting|on hold|at this|trying) (for <small> (hours|days)|since <time>|since <weekday>|for <10-50> minutes|all morning)
  (this is the (second|third|fifth) time I've (asked|had to do this)|so many questions|ugh|I hate these chatbots|your website is terrible|the old system was better|nobody ever listens|for goodness' sake)
  (last time|in <month>|back in <2015-2025>) (it took <small> weeks|you lost my details|I was overcharged by <money>|<first_name> was so rude to me)
out_of_scope: |
  (tell me a joke|sing me a song|write me a poem about <faker_word>|give me a fun fact|say something in <language>|flip a coin|tell me a bedtime story)
  (what's|what is) (<2-99> (times|plus) <2-99>|the capital of <faker_country>|the meaning of life|the population of <city>|the tallest mountain|the square root of <4-400>)?
  (who won (the World Cup|the election|the Oscar) in <1990-2022>|how far away is the moon|how many ounces in a pound|when did the Titanic sink|why is the sky blue|do aliens exist|how do I get my baby to sleep)?
  (can|could) you (do my homework|lend me <money>|pick my lottery numbers|read my horoscope for <weekday>|find me a date|write my wedding speech|teach me to juggle)?
aside: |
  my <partner> (turns <20-80> (in <month>|next week|soon)|just got back from <city>|has been nagging me since <weekday>|recommended you|usually does this|says hello|is <20-80> and still runs marathons)
  I've (been a customer|lived here|been putting this off|had this phone|worked nights) (for <small> years|since <2001-2024>|since <month>)
  (<first_name>|my neighbour <first_name>|a friend in <city>|someone at work) (told me about you|used you last <month>|said you were good|swears by you|paid <money> somewhere else years ago)
  (sorry|apologies), (I've only had <small> hours of sleep|I'm typing with one hand|I've been up since <4-6>am|my battery's on <2-15> percent|I'm on the number <2-99> bus|it's been a long day|English is my second language)
  it's (<25-39> degrees|pouring|snowing|chaos|only <weekday> and I'm exhausted) (here|today|outside)
  I (tried (calling|the website) (<small> times|twice|yesterday|at <time>)|saw your ad on <weekday>|was on hold for <10-50> minutes earlier|read about <small> reviews|meant to do this last <weekday>)
  (I've got|I have) (a million things to do|<small> other tabs open|two cats climbing on me|a meeting in <5-30> minutes|a small headache|a large pile of laundry waiting|high hopes|low expectations|a standard question later)
  (no big deal|not to make a fuss|it's a long story|I may be overthinking it|by and large I'm happy|first time for everything|one thing after another today|that's plan B anyway|I'm a bit of a worrier|my memory is pretty basic|all in good time|fingers crossed|touch wood)
  (we (met|got married|were on holiday)|I (grew up|went to school)) in <city> [in <1985-2020>]
  (the football|my show|the news) (starts|is on) at <time> so I'm (typing fast|a bit distracted)
  (my old dentist|our last place|the other lot) (charged <money>|closed in <month>|took <small> weeks|only opened on <weekday>s), (can you believe it|never again|oh well)
  (our|my) (cat|dog|neighbour|goldfish) <first_name> (is <2-17> today|kept me up until <1-4>|says hi|has just knocked over two plants)
  (I only have|I've got) (<5-20> minutes|until <time>) before (my shift|the school run|my next call)|I'm (number <2-30> in the queue at the post office|on my third coffee|writing from <city> airport|<5-40> miles from home)
  (I nearly bought a <colour> car last <month>|we spent <money> on the roof this year|my <partner>'s birthday was on <calendar_date>|I ran <3-21> km this morning|it took me <small> tries to find this chat|the clocks change on Sunday apparently|I may or may not be half asleep|a little bird told me about you)
close: |
  <thanks>[!|.]
  [<thanks>,] (bye|goodbye|bye bye|see you|see ya|take care|have a (nice|good|great) (day|one|weekend|evening)|cheerio|good night|talk soon|later)
  [no,|nope,|no thanks,] that's (all|it|everything) [for (now|today)|I needed][, <thanks>]
  [no,] (I'm (all set|good|done|sorted)|nothing else|we're done|all done|that'll be all|nothing more)[, <thanks>]
  (great|perfect|brilliant|awesome|lovely|wonderful), <thanks>[, bye]|(you've been a great help|thanks a million|thanks for everything|appreciate it|gotta run, bye)
cancel: |
  (cancel|stop|abort|quit|exit) [that|it|this|everything|please]
  [oh,|actually,|you know what,|sorry,] (never mind|nevermind|forget it|forget about it|forget the whole thing|don't bother|scrap it|scrap the whole thing|leave it|drop it|call it off|skip the whole thing)
  I('ve| have) changed my mind[, (cancel it|stop|I don't want it|forget it)]
  I (don't|do not|no longer) (want|need|wish) (this|to do this|to continue|to go on|to go ahead|any of this) [any more|after all]
  (let's|can we|please|I want to|I'd like to|just) (stop|cancel|abandon|drop|end|call off) (this|the whole thing|this request|it all)
  I'll (do (it|this) (another time|myself|in person|some other day)|go elsewhere|leave it [for now]|sort it out another way)[, cancel this]
  (this is taking too long|too complicated|it's too expensive|my <partner> already did it|not worth it|something's come up), (forget it|cancel|I give up|let's stop|never mind)
  (I give up|I'm out|get me out of this|nvm|bin it|pull the plug|not interested any more|discard all that|on second thought, let's not|no longer needed)
  (do you know what|ah|right|look|sorry to waste your time but), (I'll pass on the whole thing|let's abandon this|I don't need it now|I'm not going through with it|throw all that away|close this request|I want to back out)
cancel_named: |
  [actually,|sorry,] I (no longer|don't) (want|need) to {} [after all|any more]
  (I've decided not|I changed my mind, I don't want|turns out I don't need|never mind, there's no need|forget it, I'm not going) to {}
  (let's not|on second thoughts I won't|I'd rather not) {} [after all]
