# Model-written requests for the `assistant` starter. `assistant_data.py` describes the notation.
phrases:
  want: (I want|I need|I'd like|I would like|need|want|we need|we'd like|I'm looking for|looking for|I'm after|can I get|could I get|get me)
  want_to: (I want to|I need to|I'd like to|I would like to|I wanna|need to|I have to|I gotta|we want to|we'd like to|I'm trying to|I'm hoping to|let's|can I|help me)
  find: (find|find me|find us|show me|look for|search for|look up|can you find|could you find me|help me find|I'm looking for|looking for|I need|need|I want|recommend|suggest|pull up|search)
  can: (||||can you|could you|would you|please|will you|go ahead and|I need you to|can u)
  book: (<can> book|<can> book me|<can> reserve|<can> book us|<want_to> book|<want_to> reserve|book)
  buy: (<can> buy|<can> book|<can> get me|<want_to> buy|<can> grab|<can> purchase|<can> book me|<can> reserve|<can> order|<can> buy me|<can> get)
  any: (any|are there any|is there any|got any|know any|do you know any|what are some|are there)
  whats: (what's|what is|whats|what's)
  in: (in|in|in|in|in|near|around|in downtown|in central|somewhere in|close to)
  "on": (||on|on|for)
  people: (people|people|people|persons|adults|of us|ppl)
  part: (||||||morning|afternoon|evening|night)
  play: (<can> play|play|<can> put on|<want_to> hear|<want_to> listen to|play me|start playing|queue up|throw on|blast|stream)
  film: (movie|movie|film|flick)
  films: (movies|movies|films)
  place: (restaurant|restaurant|place|spot|joint|place to eat)
  cab: (cab|taxi|ride|ride|Uber|Lyft|car|lift)
  to_place: (the {destination:places}|{destination:addresses}|{destination:addresses}|{destination:restaurant_name})
  calendar: (calendar|calendar|schedule|agenda|diary)
  home: (apartment|apartment|apartment|flat|place|apt|condo|house|rental|unit)
  beds: ({number_of_beds} bedroom|{number_of_beds}-bedroom|{number_of_beds} bed|{number_of_beds} br|{number_of_beds}-bed)
  baths: ({number_of_baths} bath|{number_of_baths} bathroom|{number_of_baths} baths|{number_of_baths} bathrooms|{number_of_baths} ba)
  payee: ({recipient_account_name}|{recipient_account_name}|{recipient_account_name}|{recipient_account_name}|my {recipient_account_name:relatives}|my (friend|sister|brother|landlord) {recipient_account_name})
  bus_route: (from {origin} to {destination}|from {origin} to {destination}|{origin} to {destination}|to {destination} from {origin}|to {destination}|between {origin} and {destination})
  route: (from {origin_city} to {destination_city}|from {origin_city} to {destination_city}|{origin_city} to {destination_city}|to {destination_city} from {origin_city}|to {destination_city}|to {destination_city} out of {origin_city}|[from] {origin_city:airports} to {destination_city:airports})
  both_ways: (leaving [on] {departure_date} [and] (returning|coming back|back) [on] {return_date}|[from] {departure_date} (to|until|through) {return_date}|out [on] {departure_date}[,] back [on] {return_date}|[on] {departure_date}[,] (returning|return|coming home|back on|flying back) {return_date}|departing {departure_date}[,] returning {return_date})
  round: (round trip|round-trip|roundtrip|return)
  stay: (from {check_in_date} (to|until|till|through) {check_out_date}|{check_in_date} (to|through|until) {check_out_date}|(checking in|check in|arriving) [on] {check_in_date} [and] (checking out|out|check out|leaving) [on] {check_out_date}|for {check_in_date} to {check_out_date})
  hire: (from {pickup_date} (to|until|till|through) {dropoff_date}|{pickup_date} (to|through|until) {dropoff_date}|from {pickup_date} at {pickup_time} (to|until) {dropoff_date}|(pick up|picking up|pickup) [on] {pickup_date} [at {pickup_time}] [and] (return|returning|drop off|dropping it off|back) [on] {dropoff_date})
  concert: (concerts|concerts|gigs|live music|music events|live shows|bands playing){event_type=Music}
  game: (games|sports|sporting events|matches|sports events|live sports){event_type=Sports}
  event: ({event_name}|{event_name}|the {event_name} (concert|show|gig|tour)|the {event_name:teams} game|the {event_name:teams})
  device: (on the {playback_device}|on my {playback_device}|in the kitchen{playback_device=kitchen speaker}|in the bedroom{playback_device=bedroom speaker}|through the {playback_device}|in my bedroom{playback_device=bedroom speaker})
  sights: >-
    ((museums|a museum|art museums|galleries|a good museum){category=Museum}|(museums|a history museum){category=Museum}|(parks|a park|gardens|a nice park){category=Park}|(theme parks|amusement parks|a theme park){category=Theme Park}|(historical landmarks|historic sites|landmarks|monuments|castles){category=Historical Landmark}|(churches|temples|cathedrals|places of worship){category=Place of Worship}|(shopping areas|places to shop|malls|shopping){category=Shopping Area}|(nature preserves|nature reserves|wildlife areas){category=Nature Preserve}|(stadiums|sports venues){category=Sports Venue}|(performing arts venues|concert halls){category=Performing Arts Venue})

# What may stand before and after any request.
before: (hey|hi|hi there,|hello,|ok|okay so|um|uh|so|hey,|yo|good morning,|quick question,|alright,|oh and|also|actually|one more thing,|please|hmm|hi!|next,|now)
after: (please|please|, please|pls|thanks|, thanks|thank you|for me|if you can|if possible|asap|real quick|would be great)

# `X` stands for the slot.
answers: |
  {X}
  {X}
  {X}
  {X}
  {X} please
  (um|uh|hmm|oh|ok|well)[,] {X}
  (let's say|let's do|make it|how about|maybe|probably|I think|I'd like|it's|go with|say) {X}
  {X} (I think|I guess|would be great|works|is fine|if possible|thanks)
  {X!}, (no wait|sorry|I mean|actually|no), {X}
corrections: |
  (actually|sorry|wait|no|oh wait|no no|hmm actually)[,] (make it|make that|change it to|let's do|I meant|switch to|it should be) {X}
  (actually|no|sorry|I mean|I meant)[,] {X}
  (make it|make that|let's do|can we do|how about|what about) {X} [instead]
  {X} instead
  not {X!}, (make it|I said|I meant|) {X}
  (can you change|change) (it|that) to {X}
yes_words: (yes|yep|yeah|sure|ok|correct|that's right|yes please|sounds good|perfect|that works|that works for me|go ahead|do it|looks good|yup, thanks|great)
giving_up: (never mind|nevermind|never mind|cancel|cancel that|forget it|forget about it|oh never mind|actually, never mind|actually forget it|no, cancel it|please cancel|nah forget it|scrap that|I changed my mind)

# The lines of each topic and intent. `details` may stand at a line's `~`, and `lists` names other lists for slots.
requests:
  Banks CheckBalance:
    lines: |
      <whats> my [{account_type}] balance
      <whats> (in|left in|the balance (of|on|in)) my {account_type} [account]
      how much [money|cash] (do I have|have I got|is there|is left|is) in [my] {account_type} [account]
      how much (money|cash) (do I have|have I got) [left|in the bank|right now]
      <can> (check|show|tell me|show me|look up|pull up|give me) my [{account_type}] [account] balance
      {account_type} [account] balance
      balance [(of|on|for|in) [my] {account_type}]
      <want_to> (check|see|know) (my|the) balance [(of|on|in) my {account_type} [account]]
      am I (broke|overdrawn|in the red)
      is there (anything|any money|enough) [left] in [my] {account_type}
      (how's|how is) my {account_type} [account] (looking|doing)
      what do I have in [my] {account_type}
      where (does|is) my {account_type} [account] (stand|at)
      <can> check [on] my {account_type} [account]
      how much is (sitting|available) in [my|the] {account_type} [account]
      (available funds|funds) in {account_type}
      how much have I (got saved|saved up){account_type=savings}
  Banks TransferMoney:
    details: |
      (from|out of|using) [my] {account_type} [account]
      from [my] {account_type}
      for (rent|dinner|the tickets|groceries|lunch|gas|the gift|pizza|her birthday|last night)
    lines: |
      <can> (send|transfer|wire|pay|move|zelle|venmo) {amount} to <payee> ~
      <can> (send|pay|give|wire|venmo|transfer|shoot) <payee> {amount} ~
      <want_to> (send|transfer|wire|pay) {amount} to <payee> ~
      <want_to> (send|pay|give) <payee> {amount} ~
      <can> (send|transfer|move|wire) {amount} from [my] {account_type} [account] to <payee>
      <can> (send|transfer|move|put) {amount} [from [my] {account_type}] (to|into) {recipient_account_name}'s {recipient_account_type} [account]
      <can> (move|transfer) {amount} from [my] {account_type} (to|into) [my] {recipient_account_type}
      {amount} to <payee> ~
      I owe <payee> {amount}[,] (send it|pay it|can you send it|please transfer it) ~
      <can> pay <payee> back {amount} ~
      <want_to> (make a transfer|send money|transfer some money|make a payment|move some money|wire funds) [to <payee>] ~
      <can> (send|transfer) [some] money to <payee> ~
      <can> (send|transfer) {amount} ~
      from [my] {account_type}[,] (send|pay) <payee> {amount}
      <can> take {amount} (out of|from) [my] {account_type} and (send|give) it to <payee>
      (make|set up|do) a (transfer|payment) of {amount} to <payee> ~
      <payee> needs {amount}[,] (send it over|can you transfer it) ~
      <can> (send|transfer) {amount} over to <payee> ~
      (send|transfer|pay) {amount!} to {recipient_account_name!} and {amount!} to {recipient_account_name!}
  Buses FindBus:
    details: &bus |
      <on> {departure_date} <part>
      (leaving|departing) [on] {departure_date}
      <on> {departure_date}
      for {group_size} [<people>|passengers|travelers]
      for {group_size:company}
      [on a|with a|,] {fare_type} (fare|ticket)
      (at|around|leaving at) {departure_time}
    lines: |
      <find> a (bus|coach) <bus_route> ~
      <any> (buses|busses|coaches) [going|running] <bus_route> ~
      (bus|buses|coach) <bus_route> ~
      is there a (bus|coach|Greyhound) <bus_route> ~
      (when|what time) (is|does) the [next|first|last] bus [leave|go] <bus_route> ~
      (bus times|bus schedule|bus options|bus timetable|coach times) <bus_route> ~
      <want_to> (take|catch|get) (a|the) bus <bus_route> ~
      <want_to> (get|go|travel) <bus_route> by (bus|coach) ~
      (what|which) buses (go|run|leave|are there) <bus_route> ~
      how (do|can) I get <bus_route> (by bus|on a bus) ~
      I'm in {origin} and need a bus to {destination} ~
      <find> buses (leaving|out of|from) {origin} [for {destination}] ~
      {origin} to {destination} (bus|by bus|coach) ~
      <find> a bus [ride] ~
      <find> a bus [on] {departure_date} <bus_route> ~
      (check|show|list) [the] buses <bus_route> ~
      how much is (a|the) bus <bus_route> ~
  Buses BuyBusTicket:
    details: *bus
    lines: |
      <buy> a (bus|coach) ticket <bus_route> ~
      <buy> {group_size} [{fare_type}] (bus|coach) tickets <bus_route> ~
      <buy> {group_size} (seats|tickets) on the [{departure_time}] (bus|coach) <bus_route> ~
      <book> (a|the) (bus|coach) <bus_route> ~
      <book> a seat on the {departure_time} bus <bus_route> ~
      <book> the {departure_time} (bus|coach) <bus_route> ~
      {group_size} bus tickets <bus_route> ~
      <want> {group_size} (bus tickets|tickets for the bus|seats on the bus) <bus_route> ~
      <buy> bus tickets ~
      put (me|us) on the {departure_time} bus <bus_route> ~
  Calendar GetEvents:
    lines: |
      <whats> on my <calendar> [<on> {event_date} <part>]
      what (do I have|have I got) [on|going on|planned|scheduled|coming up|lined up] [on] {event_date} <part>
      (do I have|have I got) (any meetings|anything|any appointments|any plans|anything scheduled|something on) <on> {event_date} <part>
      <can> (show|show me|read me|pull up|open|check|list|tell me) my (<calendar>|appointments|meetings|events|plans) [<on> {event_date}]
      what does my (day|<calendar>) look like <on> {event_date}
      what does {event_date} look like [on my <calendar>|for me]
      [my] (<calendar>|meetings|appointments) <on> {event_date}
      what am I doing [on] {event_date} <part>
      <whats> (my <calendar>|planned|scheduled|the plan|on the agenda) <on> {event_date}
      (any|what) (meetings|appointments) [do I have] <on> {event_date}
      anything (on|in) (my|the) <calendar> <on> {event_date}
      (remind me|tell me) what I have [on] {event_date}
      how (busy|packed) (am I|is my day) [on] {event_date}
      (run|walk) me through my (day|<calendar>) <on> {event_date}
  Calendar GetAvailableTime:
    lines: |
      when am I (free|available) [<on> {event_date} <part>]
      am I (free|available) [on] {event_date} [<part>|at {event_time}]
      (do I have|have I got|is there) (any free time|time|any openings|a gap|a free slot|any availability|a spare hour) [in my <calendar>] <on> {event_date} <part>
      <can> (find|show|show me|list|check) [my] (free time|open slots|availability|free slots|gaps|available times) [in my <calendar>] <on> {event_date}
      <whats> my availability [like] <on> {event_date}
      (what|which) (times|slots|hours) (am I free|are open|are free|do I have open) [on] {event_date}
      [any] (free time|free slots|openings|availability|open slots|gaps) <on> {event_date}
      when (do I have time|can I fit something in|is my <calendar> clear|am I not busy) [on] {event_date}
      find [me] a free (slot|hour|window) <on> {event_date}
      is my <calendar> (clear|open|free) [on] {event_date} <part>
  Calendar AddEvent:
    lists: {event_name: appointments}
    details: |
      <on> {event_date}
      <on> {event_date} at {event_time}
      (at|for) {event_time}
      at {event_time} [on] {event_date}
      {event_date} {event_time}
      (at|in) {event_location}
      [for an hour|for 30 minutes]
    lines: |
      <can> (add|put) [a|my|the] {event_name} (to|on|in) (my|the) <calendar> ~
      <can> (add|put) [a] {event_name} ~ (to|on|in) my <calendar>
      <can> (schedule|set up|add|pencil in|put in|put down) [a] {event_name} <on> {event_date} at {event_time} ~
      <can> (schedule|pencil in) [a] {event_name} ~
      <can> (create|add|make) (an event|a calendar event|a calendar entry|an entry) (called|named|for|titled) {event_name} ~
      (new event|calendar|add to calendar|add event)[:|,] {event_name} ~
      I have [a] {event_name} [on] {event_date} at {event_time}[,] (add it|put it|stick it) (to|on|in) my <calendar>
      <can> block [off|out] {event_date} at {event_time} for [a] {event_name}
      <can> block [off|out] {event_time} [on] {event_date} for [a] {event_name}
      <want_to> (add|put) (something|an event|an entry) (to|on|in) my <calendar> ~
      remind me (about|of) [the|my] {event_name} [on] {event_date} at {event_time}
      <can> (mark|note|save) {event_name} (on|in) my <calendar> ~
  Events FindEvents:
    details: |
      <in> {city}
      <in> {city}
      <on> {date}
      {there>city}
    lines: |
      <any> [good] <concert> [happening|on|coming up] <in> {city} ~
      <any> [good] <game> [happening|on|coming up] <in> {city} ~
      <find> [some] (<concert>|<game>) ~
      <find> a {category:music_categories} (concert|show|gig){event_type=Music} ~
      <find> a {category:sport_categories} (game|match){event_type=Sports} ~
      <any> {category:music_categories} (concerts|shows|gigs){event_type=Music} ~
      <any> {category:sport_categories} (games|matches){event_type=Sports} ~
      {category:music_categories} (concerts|gigs|shows){event_type=Music} <in> {city} ~
      {category:sport_categories} (games|matches){event_type=Sports} <in> {city} ~
      (<concert>|<game>) <in> {city} ~
      <whats> (on|happening|going on) <in> {city} ~
      (what|which) (<concert>|<game>|events) are (on|there|happening|coming up) ~
      <want_to> (see|catch|go to) a (concert|gig|live band){event_type=Music} ~
      <want_to> (see|catch|go to|watch) a {category:sport_categories} (game|match){event_type=Sports} ~
      is there a (concert{event_type=Music}|game{event_type=Sports}|{category:sport_categories} game{event_type=Sports}) [on] ~
      (<any>|<find>) events ~
      who's (playing live|performing|in concert){event_type=Music} <in> {city} ~
      where can I (hear|see|catch) [some] live {category:music_categories}{event_type=Music} ~
  Events GetEventDates:
    lines: |
      when (is|are) <event> [playing|performing|on] [in {city}]
      when (does|do) <event> (play|perform|come to town) [in {city}]
      when (is|are) {event_name} coming to {city}
      (what|which) (dates|days|nights) (is|are) <event> [playing|on] [in {city}]
      [tour|show] dates for <event> [in {city}]
      {event_name} (tour dates|dates|concert dates) [in {city}]
      when's the next ({event_name:teams} game|{event_name} (concert|show)) [in {city}]
      <can> (tell me|check|find out) when <event> is [on|playing] in {city}
      when can I see {event_name} live [in {city}]
  Events BuyEventTickets:
    lists: {number_of_tickets: tickets}
    details: |
      in {city}
      <on> {date}
      for {number_of_tickets:company}
    lines: |
      <buy> {number_of_tickets} (tickets|seats|tix) (for|to|to see) <event> ~
      <want> {number_of_tickets} (tickets|seats) (for|to|to see) <event> ~
      {number_of_tickets} (tickets|seats|tix) (for|to) <event> ~
      <buy> (tickets|seats|a ticket) (for|to|to see) <event> ~
      <buy> {number_of_tickets} ({event_name}|{event_name:teams}) tickets ~
      <want> ({event_name}|{event_name:teams}) tickets ~
      tickets (for|to) <event> ~
      <want_to> see {event_name} in {city} [on] {date}, (get|buy|book) [me|us] {number_of_tickets} tickets
      <buy> [{number_of_tickets}] (concert tickets|tickets for the game|tickets to the show) ~
  Flights SearchOnewayFlight:
    details: &flight |
      <on> {departure_date} <part>
      <on> {departure_date}
      (leaving|departing) [on] {departure_date}
      for {passengers} [<people>|passengers|travelers]
      for {passengers:company}
      [,] {passengers} (passengers|seats|tickets|adults)
      (on|with|flying|via) {airlines}
      [,] {airlines} (only|if possible|preferably)
      [in|flying|,] {seating_class}
      [,] (refundable|fully refundable|with a refundable fare){refundable=True}
    lines: |
      <find> a [one way|one-way|cheap|direct|nonstop] flight <route> ~
      <find> [one way|one-way|cheap] flights <route> ~
      <any> [{airlines}] flights <route> ~
      (flights|flight|one way|one-way flight|airfare|plane tickets) <route> ~
      <want_to> fly <route> ~
      <find> a {seating_class} (flight|seat|ticket) <route> ~
      <find> [a] {airlines} (flight|flights) <route> ~
      (what|which) flights (are there|go|leave|are available) <route> ~
      (how much is|what's the cheapest|when is the next) [a] flight <route> ~
      {origin_city} to {destination_city} (flights|flight|one way|by plane) ~
      I'm flying <route> ~ [, what are my options|, what's available]
      <find> flights (out of|from|leaving) {origin_city} ~
      <find> a [one way] flight ~
      <find> (flights|a flight) [on] {departure_date} <route> ~
      does {airlines} fly <route> ~
      is there a (flight|plane) <route> ~
      (check|compare) (flights|fares|flight prices) <route> ~
      <find> (a flight|flights) {there>destination_city} [from {origin_city}] ~
  Flights ReserveOnewayFlight:
    details: *flight
    lines: |
      <book> a [one way|one-way] flight <route> ~
      <book> a [one way|one-way] {seating_class} (flight|ticket|seat) <route> ~
      <book> (a|the) {airlines} flight <route> ~
      <can> (buy|book|purchase) a (plane|one way|one-way|flight) ticket <route> ~
      <can> (book|buy|reserve) {passengers} [{seating_class}] (seats on a flight|plane tickets|one way tickets|flights) <route> ~
      <book> the {outbound_departure_time} [{airlines}] flight <route> ~
      <can> (book|put) me on (a flight|{airlines}) <route> ~
      <book> a flight ~
  Flights SearchRoundtripFlights:
    details: &round_trip |
      <both_ways>
      <both_ways>
      for {passengers} [<people>|passengers]
      for {passengers:company}
      (on|with|flying) {airlines}
      [in|,] {seating_class}
      [,] refundable{refundable=True}
    lines: |
      <find> [a] <round> (flight|flights|ticket|tickets) <route> ~
      <find> (flights|a flight) <route> <both_ways> ~
      <round> [flights|flight] <route> <both_ways> ~
      (round trip|round-trip|return flights) <route> ~
      <want_to> fly <route> <both_ways> ~
      <want_to> fly <route> and back ~
      (flights|flight) <route> [,] <both_ways> ~
      <any> <round> flights <route> ~
      how much is a <round> [flight|ticket] <route> ~
      {origin_city} to {destination_city} (round trip|and back|return) ~
      <find> a <round> {seating_class} (flight|fare) <route> ~
      <find> <round> flights ~
  Flights ReserveRoundtripFlights:
    details: *round_trip
    lines: |
      <book> a <round> [flight|ticket] <route> ~
      <book> a <round> [flight] <route> <both_ways> ~
      <book> (flights|a flight) <route> <both_ways> ~
      <can> (buy|book|reserve) {passengers} <round> (tickets|flights|seats) <route> ~
      <book> a <round> {airlines} flight <route> ~
      <book> a {seating_class} round trip <route> ~
      <book> a <round> flight ~
  Homes FindApartment:
    details: |
      <in> {area}
      with <baths>
      (that allows pets|that takes dogs|that allows cats|where pets are allowed|, pet friendly|, pets ok|, I have a dog|, I've got a cat){pets_allowed=True}
      (, furnished|that's furnished|that comes furnished|with furniture){furnished=True}
      (to rent|for rent)
    lines: |
      <find> a <beds> [<home>] <in> {area} ~
      <find> a <beds>[,] <baths> [<home>] <in> {area} ~
      <beds> [<baths>] [<home>|apartments] <in> {area} ~
      <find> (an apartment|a flat|a place to live|a place to rent|apartments|rentals|a house to rent) ~
      <find> (an apartment|a flat|a house|a place) <in> {area} with {number_of_beds} (bedrooms|beds) [and <baths>] ~
      <find> a furnished{furnished=True} [<beds>] <home> ~
      <find> an unfurnished{furnished=False} [<beds>] <home> ~
      <find> a (pet friendly|pet-friendly|dog friendly|cat-friendly){pets_allowed=True} [<beds>] (apartment|flat|rental) ~
      <any> [<beds>] (apartments|flats|rentals|places for rent) [available] ~
      (I'm|we're) (moving|relocating) to {area} and need a [<beds>] <home> ~
      <want_to> rent a <beds> [<home>] ~
      (apartments|flats|rentals) <in> {area} [with|,] {number_of_beds} (bedrooms|beds) ~
      <whats> (for rent|available to rent) <in> {area} ~
      (apartment hunting|house hunting) in {area}, {number_of_beds} bedrooms ~
  Homes ScheduleVisit:
    lines: |
      <can> (schedule|book|set up|arrange) a (visit|tour|viewing|showing) (to|of|at|for) {property_name} [<on> {visit_date}]
      <can> (schedule|book|set up|arrange) (a visit to|a tour of|a viewing of|a viewing for) (the|that) (apartment|flat|property|place|unit) [<on> {visit_date}]
      <want_to> (see|tour|view|visit|look at|check out) the (apartment|flat|property|unit) [at {property_name}] [on] {visit_date} <part>
      <want_to> (tour|view) {property_name} [on] {visit_date}
      can (I|we) (come see|come by and see|go see|walk through) the (apartment|flat|place|house) [on] {visit_date}
      (apartment|flat|property) (viewing|tour|visit) [at {property_name}] <on> {visit_date}
      <can> (schedule|book|arrange) (a viewing|an apartment tour|a property visit) [<on> {visit_date}] [at {property_name}]
  Hotels SearchHotel:
    details: |
      <stay>
      <on> {check_in_date}
      (with|for|,) {number_of_rooms} rooms
      for (one|two|three|2|3|4|5) (nights|nights|people|adults)
      (that allows pets|that takes dogs|that allows dogs|where I can bring my dog|, pet friendly|that accepts cats){pets_welcome=True}
    lines: |
      <find> a [good|nice|cheap|decent] (hotel|motel|hotel room) <in> {location} ~
      <find> (hotels|accommodation|lodging|a place to stay|somewhere to stay|somewhere to sleep|a room) <in> {location} ~
      (hotels|hotel|places to stay|accommodation) <in> {location} ~
      <any> [good|nice|cheap] (hotels|hotel rooms|places to stay) [available] <in> {location} ~
      where (can|should) (I|we) stay <in> {location} ~
      <find> [a] (pet friendly|pet-friendly|dog friendly|dog-friendly){pets_welcome=True} (hotel|hotels) <in> {location} ~
      {location} hotels ~
      <find> {number_of_rooms} [hotel] rooms <in> {location} ~
      (I'm|we're) (going to|visiting|heading to) {location} and need a (hotel|place to stay) ~
      <find> a hotel ~
      <find> (a hotel|hotels|a place to stay|a room) {there>location} ~
      (what|which) hotels are [there|available] <in> {location} ~
  Hotels ReserveHotel:
    details: |
      <stay>
      <stay>
      <on> {check_in_date}
      in {location}
      [for|,] {number_of_rooms} rooms
      for (one|two|three|2|3|4|5) (nights|nights|people|adults)
    lines: |
      <book> a room at [the] {hotel_name} [in {location}] ~
      <book> {number_of_rooms} (rooms|room) at [the] {hotel_name} [in {location}] ~
      <book> the {hotel_name} [in {location}] <stay> ~
      <book> a (hotel|hotel room|room) in {location} ~
      <book> {number_of_rooms} [hotel] rooms in {location} ~
      <want_to> stay at the {hotel_name} [in {location}] ~
      <want> (a room|{number_of_rooms} rooms) at the {hotel_name} ~
      (a room|{number_of_rooms} rooms) at the {hotel_name} ~
      <can> make a (hotel reservation|reservation at the {hotel_name}) <stay> ~
      <book> a (hotel|hotel room) [{there>location}] ~
      <can> (put|book) (me|us) (up at|into) the {hotel_name} ~
  Media FindMovies:
    lines: |
      <find> a [good] {genre} <film> [to watch|to stream|to watch online|for movie night] [(by|directed by|from) {directed_by}]
      <find> [some] ({genre} <films>|{genre:film_kinds}) [to stream|to watch at home] [(by|directed by) {directed_by}]
      <any> [good] ({genre} <films>|{genre:film_kinds}) [to stream|to watch|online] [(by|directed by) {directed_by}]
      (I'm in the mood for|I feel like|I feel like watching|<want_to> watch) (a {genre} <film>|a {genre}|something {genre})
      (<find>|<any>) <films> (by|directed by|from|made by) {directed_by}
      <find> a {directed_by} <film>
      {genre} <films> [(by|directed by) {directed_by}]
      what (should|can) (I|we) (watch|stream) [at home|online]
      what <films> (did|has) {directed_by} (direct|make|directed)
      <whats> a good {genre} [<film>] [to watch|to rent]
      <find> (a <film>|something) to (watch|stream|rent)
  Media PlayMovie:
    details: |
      (with subtitles|with subs|with captions|, subtitles on|with the subtitles on|and turn on subtitles|with closed captions|with English subtitles){subtitles=True}
      (without subtitles|, no subtitles|with subtitles off){subtitles=False}
    lines: |
      <can> (play|start|put on|stream) the <film> {title} ~
      <want_to> watch {title} [now] ~
      <can> (play|start|put on|stream) {title} (with subtitles|with subs|with captions|with subtitles on){subtitles=True}
      <can> (play|start|put on|stream) {title} ~
      (watch|rent|resume) {title} ~
      <can> (play|put on) the {title} <film> ~
      <want_to> (watch|stream|see) the <film> {title} ~
      <can> (play|start) (a|the) <film> ~
  Movies FindMovies:
    details: |
      <in> {location}
      at [the] {theater_name}
      in {show_type}
      <on> {show_date}
    lines: |
      what <films> are (playing|showing|on|out) ~
      <whats> (playing|showing) (<in> {location}|at [the] {theater_name}) ~
      <whats> (on|playing|showing) at the (movies|cinema|theater) ~
      <any> [good] [{genre}] <films> (playing|showing|in theaters|on at the cinema) ~
      <any> ({genre:film_kinds}|{show_type} <films>) (playing|showing) ~
      [{genre}] <films> [playing|showing] <in> {location} ~
      <want_to> (go to the movies|go to the cinema|catch a <film>|go see a {genre} <film>|see a <film> in a theater) ~
      <find> [a] [{genre}|{show_type}] (<film>|<films>) [playing|showing] <in> {location} ~
      what <films> are (playing|showing) {there>location} ~
  Movies GetTimesForMovie:
    details: |
      <in> {location}
      <in> {location}
      at [the] {theater_name}
      in {show_type}
      <on> {show_date} <part>
      <on> {show_date}
    lines: |
      (what time|when|what times) is {movie_name} (playing|showing|on) ~
      (showtimes|show times|movie times|times|screenings|showings) (for|of) {movie_name} ~
      {movie_name} (showtimes|show times|times|screenings) ~
      <can> (get|find|show me|check|look up|give me) [the] (showtimes|show times|times|screening times) for {movie_name} ~
      what are the (showtimes|times|show times) for {movie_name} ~
      when can (I|we) (see|catch) the <film> {movie_name} ~
      (what time|when) does {movie_name} (start|play|show) ~
      is {movie_name} (playing|showing) ~
      <any> [{show_type}] (showings|screenings) of {movie_name} ~
      when's the (next|last|first) [{show_type}] (showing|screening) of {movie_name} ~
  Music LookupMusic:
    lists: {genre: music_genres}
    lines: |
      <find> [some] (songs|music|tracks|something) (by|from) {artist}
      <find> [some] [good|new] {genre} (songs|music|tracks|tunes) [by {artist}]
      <find> [some] {artist} (songs|tracks|music)
      (what|which) (songs|tracks) are on [the album] {album} [by {artist}]
      <find> (songs|tracks) (from|off|on) [the album] {album} [by {artist}]
      <find> the album {album} [by {artist}]
      <any> [good] {genre} (songs|albums|tracks) [by {artist}]
      (songs|music|tracks) by {artist}
      what (songs|music) (do you have|have you got|is there) (by|from) {artist}
      (search for|look up|find|recommend|suggest) some {genre}
      <find> (some music|a song|some songs|something to listen to|new music)
      what (songs|albums) (does|did) {artist} (have|sing|make)
  Music PlayMedia:
    lists: {genre: music_genres}
    details: |
      <device>
    lines: |
      <play> {song_name} ~
      <play> {song_name} <device>
      <play> {song_name} by {artist} ~
      <play> {song_name} by {artist} ~
      <play> the (song|track) {song_name} [by {artist}] ~
      <play> [some|something by|a song by|anything by|music by] {artist} ~
      <play> [some] {genre} [music] ~
      <play> {artist}'s {song_name} ~
      <play> the album {album} [by {artist}] ~
      <play> {song_name} (from|off) [the album] {album} ~
      {song_name} by {artist} <device>
      <can> put {song_name} [by {artist}] <device>
      <device>[,] play {song_name} [by {artist}]
      <play> (some music|a song|something) ~
  RentalCars GetCarsAvailable:
    lists: {type: cars}
    details: &car |
      <hire>
      <hire>
      <on> {pickup_date} [at {pickup_time}]
      (starting|from) {pickup_date}
      [,] (pick up|pickup|picking up) at {pickup_time}
      (until {dropoff_date}|until {dropoff_date}|for (a week|the day|3 days|two days))
      in {pickup_city}
    lines: |
      <find> a [{type}] (rental car|rental|hire car|car to rent) in {pickup_city} ~
      <want_to> (rent|hire) a [{type}] car [in {pickup_city}] ~
      (rent|hire) a [{type}] car in {pickup_city} ~
      (<want>|) a [{type}] car in {pickup_city} <hire>
      (car rental|rental cars|car hire|rental car|car rentals) [in] {pickup_city} ~
      <any> [{type}] (rental cars|cars available|cars for rent|cars to rent|rentals) in {pickup_city} ~
      (what|which) [rental] cars (are available|can I rent|do you have) in {pickup_city} ~
      <find> a [{type}] rental car ~
      <find> a rental car {there>pickup_city} ~
      how much (is it|does it cost) to rent a [{type}] car in {pickup_city} ~
      <find> a [{type}] rental [car] at [the] {pickup_location} ~
      I'll be in {pickup_city} <hire> and need a [{type}] car
  RentalCars ReserveCar:
    lists: {type: cars}
    details: *car
    lines: |
      <book> a [{type}] (rental car|rental|hire car) ~
      <book> a {type} [car] (at|from) [the] {pickup_location} ~
      <book> a [{type}] car (at [the] {pickup_location}|in {pickup_city}) <hire>
      <can> reserve a [{type}] car ~
      <book> a [{type}] rental [car][,] (pickup|picking up|pick up) (at|from) [the] {pickup_location} ~
      <can> make a (car rental|rental car) (reservation|booking) ~
  Restaurants FindRestaurants:
    details: |
      <in> {city}
      <in> {city}
      (with live music|that has live music|with a live band){has_live_music=True}
      (that serves alcohol|with a full bar|that serves wine|with cocktails|that serves beer|where we can get drinks){serves_alcohol=True}
      (, nothing too expensive|, not too pricey|that's reasonably priced){price_range=moderate}
      (on a budget|that's cheap|, something cheap|that won't break the bank){price_range=inexpensive}
      (for dinner|for lunch|for brunch|for a date|for {party_size} <people>|<on> {date})
    lines: |
      <find> a [good|nice|decent] {cuisine} <place> <in> {city} ~
      <find> [a] {price_range} [{cuisine}] <place> <in> {city} ~
      <find> [some] [{price_range}] {cuisine} (food|restaurants|places) ~
      <any> [good|{price_range}] {cuisine} (restaurants|places|spots|food) <in> {city} ~
      where can (I|we) (get|find|eat|grab) [some] [good|{price_range}] {cuisine:dishes} <in> {city} ~
      [best|good|{price_range}] {cuisine:dishes} <in> {city} ~
      [{price_range}] {cuisine} (food|restaurants|places|restaurant) <in> {city} ~
      (I'm craving|I feel like|I'm in the mood for|I could go for|craving|we want|I fancy) [some] {cuisine:dishes} ~
      (I'm hungry|I'm starving|we're hungry)[,] (find me|where can I get|any) {cuisine:dishes} ~
      <find> (a restaurant|somewhere to eat|a place to eat|restaurants|a bite to eat|somewhere for dinner) ~
      where (should|can) (I|we) (eat|go for dinner|get lunch|have brunch) ~
      <whats> a good (place|spot) for {cuisine:dishes} <in> {city}
      <find> somewhere [{price_range}] (for|that does|that serves) {cuisine:dishes} ~
      I'm in {city} and (want|feel like|am looking for) {cuisine:dishes} ~
      [{price_range}] (restaurants|eats|places to eat) <in> {city} ~
      <find> a restaurant <in> {city}, (anything but|but not|just not) {cuisine!}
      (I don't want|no|not) {cuisine!}, (find me|I want|show me) {cuisine} [food] ~
      <find> (a restaurant|somewhere to eat|a {cuisine} <place>) {there>city}
      where's the best {cuisine:dishes} in {city}
  Restaurants ReserveRestaurant:
    details: |
      at {restaurant_name}
      in {city}
      for {party_size} [<people>|guests]
      for {party_size}
      for {party_size:company}
      [,|for a] party of {party_size}
      (at|at|for|around) {time}
      <on> {date} at {time}
      at {time} [on] {date}
      <on> {date} <part>
      {date} {time}
    lines: |
      <book> a table at {restaurant_name} ~
      <book> a table for {party_size} at {restaurant_name} ~
      <book> a table ~
      <book> a table in {city} ~
      <book> a table at {restaurant_name} {date} ~
      [a] table for {party_size} [at {restaurant_name}] ~
      <want> a table (for {party_size}|at {restaurant_name}) ~
      <can> (make|get me|get us) a [dinner|lunch] (reservation|booking) at {restaurant_name} ~
      <want_to> make a [dinner|lunch|restaurant] reservation for {party_size} ~
      [dinner|lunch] reservation (at {restaurant_name}|for {party_size}) ~
      (dinner|lunch|brunch) for {party_size} at {restaurant_name} ~
      <book> {restaurant_name} for {party_size} [<people>] at {time} ~
      <book> (dinner|lunch) at {restaurant_name} ~
      <can> get (us|me) (into|a table at) {restaurant_name} ~
      (does {restaurant_name} have|is there|do you have) a table [for {party_size}] ~
      <book> a table at (a|an) {cuisine} <place> ~
      <want_to> eat at {restaurant_name} ~ [, book a table|, can you book it]
      {party_size} <people> at {restaurant_name} [on] {date} at {time}
      <book> a restaurant ~
  RideSharing GetRide:
    lists: {destination: addresses}
    details: |
      for {number_of_seats} [<people>|riders|passengers]
      for {number_of_seats:company}
      [,] {number_of_seats} (seats|people|of us|passengers)
      , {ride_type} [ride|is fine]
      (now|right now)
    lines: |
      (<want>|<can> call|<can> order|<can> get me|<can> book|<can> call me|<can> grab|<can> get us) a <cab> to <to_place> ~
      (<want>|<can> call|<can> order|<can> book|<can> get me) a {ride_type} <cab> to <to_place> ~
      [{ride_type}] (cab|taxi|ride|Uber|Lyft) to <to_place> ~
      <can> (take|drive|get) (me|us) to <to_place> ~
      (<want>|<can> call|<can> order|<can> hail) a [{ride_type}] (cab|taxi|ride|Uber) ~
      (<want>|<can> book|<can> call) a [{ride_type}] (cab|taxi|ride) for {number_of_seats} [<people>] to <to_place>
      <want_to> (get|go) to <to_place>[,] (call|get me|order) a (cab|taxi|ride) ~
      {number_of_seats} of us need a [{ride_type}] (ride|cab|taxi) to <to_place>
      <can> (send a car|pick me up|have someone pick us up) [and go|, going|, heading] to <to_place> ~
      <want_to> share{ride_type=Pool} a (ride|cab) to <to_place> ~
      (<want>|<can> call) a (cab|taxi|ride) {destination:home} ~
  Services FindProvider:
    lists: {type: doctors}
    lines: |
      <find> (a|an|a good) {type} [<in> {city}]
      <find> (a|an) {type} <in> {city}
      (<any>|who's a) [good] {type} <in> {city}
      {type} <in> {city}
      <want_to> (see|find) (a|an) {type} [<in> {city}]
      <find> a (doctor|physician|specialist) [<in> {city}|{there>city}]
      is there (a|an) {type} <in> {city}
      (I have a rash|my skin is itchy|I've got bad acne|I need a mole checked){type=Dermatologist}, <find> (a doctor|someone|a specialist) <in> {city}
      (my ear hurts|I have sinus trouble|my ears are ringing){type=ENT Specialist}, <find> (a doctor|a specialist) <in> {city}
      (my vision is blurry|my eyes hurt|I need my eyes checked){type=Ophthalmologist}, <find> (a doctor|someone) <in> {city}
      <find> (dermatologists{type=Dermatologist}|gynecologists{type=Gynecologist}|eye doctors{type=Ophthalmologist}|GPs{type=General Practitioner}|family doctors{type=General Practitioner}) <in> {city}
      I just moved to {city} and need (a|an) {type}
  Services BookAppointment:
    lists: {type: doctors}
    details: |
      <on> {appointment_date} <part>
      <on> {appointment_date} at {appointment_time}
      (at|for|around) {appointment_time}
      at {appointment_time} [on] {appointment_date}
      {appointment_date} {appointment_time}
    lines: |
      <can> (book|make|schedule|set up|get me|book me) (an appointment|a visit|a checkup|a consultation) with {doctor_name} ~
      <want_to> (see|visit|get in with|book) {doctor_name} ~
      (<want>|) an appointment with {doctor_name} ~
      (appointment|appt) with {doctor_name} ~
      <can> (book|get|fit|schedule) me in with {doctor_name} ~
      (is {doctor_name} available|can {doctor_name} see me|does {doctor_name} have an opening) ~
      <can> (book|make|schedule) a (doctor's|doctor|doctors) appointment ~
      <can> (book|make|schedule) an appointment with (a|my|the) {type} [in {city}] ~
      <can> (book|schedule) {doctor_name} ~
  Travel FindAttractions:
    details: |
      (with kids|with the kids|for kids|for children|with a toddler|that are good for kids|for the whole family|that the kids would like){good_for_kids=True}
      (for free|with free entry|that are free|with free admission|that cost nothing){free_entry=True}
    lines: |
      (<whats> there to|what can (I|we)|what should (I|we)|what to) (do|see|visit) in {location} ~
      [fun|best|top|cool] (things to do|things to see|attractions|sights|places to visit|sightseeing) <in> {location} ~
      (<find>|<any>) [some] (things to do|attractions|sights|places to see|stuff to do|tourist spots) <in> {location} ~
      <find> <sights> <in> {location} ~
      <find> <sights> [to visit] <in> {location} ~
      <any> [good] <sights> [worth seeing] <in> {location} ~
      <sights> <in> {location} ~
      [<find>|<any>] free{free_entry=True} (<sights>|things to do|attractions|stuff to do) <in> {location} ~
      [<find>|<any>] (kid friendly|kid-friendly|family friendly|family-friendly|child-friendly){good_for_kids=True} (<sights>|things to do|attractions|activities) <in> {location}
      <want_to> (visit|see|check out) [some] <sights> in {location} ~
      (I'm visiting|we're in|I'll be in) {location}, (what should I see|what's worth seeing|what is there to do) ~
      where (can|should) (I|we) take the kids{good_for_kids=True} in {location}
      (<whats> there to|what can (I|we)) (do|see) {there>location} ~
      <want_to> (go sightseeing|explore|see the sights) in {location}
  Weather GetWeather:
    details: |
      (in|in|for) {city}
      <on> {date} <part>
      {date}
    lines: |
      (<whats>|how's|how is) the weather [like|looking|going to be|gonna be] in {city} ~
      (<whats>|how's) the (weather|forecast|temperature) ~
      (weather|forecast|weather forecast|temperature|temp) [in|for] {city} ~
      {city} (weather|forecast) ~
      (will it|is it going to|is it gonna|is it supposed to) (rain|snow|be sunny|be cold|be hot|be windy|be nice|storm|freeze) in {city} ~
      (will it|is it going to) (rain|snow|be warm) [on] {date} [in {city}]
      is it (raining|snowing|cold|hot|sunny|windy|humid|nice out|chilly|foggy) [outside] ~
      how (hot|cold|warm|windy|humid) (is it|will it be|will it get|does it get) in {city} ~
      (do I need|should I bring|will I need|should I pack|should I take) (an umbrella|a jacket|a coat|sunscreen|a raincoat) ~
      <can> (check|tell me|give me|get|show me|look up) the (weather|forecast|temperature) ~
      [any|<whats> the] chance of (rain|snow|showers|storms) ~
      what (will the weather be|will it be like outside|is the high) ~
      <whats> {date}'s (weather|forecast) [(in|for) {city}]
      (<whats>|how's) the weather [like] {there>city} ~
      (will it rain|is it cold) {there>city} ~
      <whats> it like (outside|out) in {city} ~

out_of_scope: |
  <can> (set|cancel|snooze) (an|my|the) (alarm|timer) [for 7 am|for ten minutes|for tomorrow]
  <can> (turn|switch) (on|off) the (lights|heating|fan|oven|porch light|air conditioning)
  <can> tell me (a joke|a story|a fun fact|about yourself|a riddle)
  (who|what) (is|was) (the president of Peru|the capital of Kenya|the speed of light|Marie Curie|the tallest mountain|a black hole)
  how (do I|do you|can I) (boil an egg|reset my password|fix a flat tire|tie a tie|learn Spanish|get rid of ants|bake bread|lose weight)
  (where is|track|I want to return|I never got) my (order|package|parcel|delivery)
  my (laptop|printer|phone|wifi|dishwasher|router) (won't turn on|is broken|keeps crashing|is really slow|stopped working)
  <whats> (15 times 12|the square root of 81|20 percent of 90|the meaning of life|your name|your favorite color|the price of gold)
  <can> (translate|spell|define) (good morning|necessary|serendipity|thank you) [in French|into German]
  <can> (text|call|email|message) (my boss|the plumber|Grandpa|Nina) [that I'm late|and say hi]
  <can> (add|put) (milk|eggs|batteries|bread) (to|on) my (shopping|grocery) list
  <can> write (a poem|an essay|a cover letter|some code) about (cats|the sea|taxes|spring)
  (who won|what was the score of) the (election|match|race) [last night|yesterday]
  (I love|I hate|do you like|what do you think of) (gardening|Mondays|politics|chess|my job|dinosaurs)
  (read me|what's in|any) the (news|headlines)
  how many (ounces in a pound|calories in a banana|planets are there|days until Christmas|legs does a spider have)
  <want_to> (buy|order|sell) (new shoes|a laptop|a sofa|some stocks|printer ink)
  (are you a robot|how old are you|who made you|why is the sky blue|can dogs eat grapes)
