parcel_courier:
  sender/sender/sender's name: full_name; Who sends the parcel; Who's it from?|What's the sender's name?; from {}|The sender is {}
  recipient/recipient: full_name; Who receives the parcel; Who's it going to?|What's the recipient's name?; addressed to {}|It's for {}
  weight/weight: number <0-24>.<1-9>; Weight in kilograms; How much does it weigh, in kilos?|What's the weight?; weighing {} (kg|kilos)|It's {} kg
  fragile: boolean; Whether the contents are fragile; Is it fragile?|Could anything inside break?; It's fragile|There's glass inside|Handle with care; Nothing breakable|It's not fragile
  tracking_number: code @@999999999; The tracking number; What's the tracking number?|Can you read me the number on the card?; Tracking number {}|for parcel {}
  safe_place/safe place: choice porch~by the front door|neighbour=next door|shed|reception=front desk; Where to leave it; Where can we leave it?|Which safe place?; Leave it (at|with|in) the {}
  +send_parcel: Send a parcel; sender recipient delivery weight fragile? express?; (send|ship|post) a (parcel|package|box)|get a package to {recipient}|a courier pickup|have something shipped|I've got a box that needs to go out
  +redeliver: Rearrange a missed delivery; tracking_number date safe_place?; (arrange|book) a redelivery|I missed (my delivery|the driver)|have {tracking_number} delivered again|You left a card while I was out|a second delivery attempt
clothing_returns:
  product/item/product: open (blue|wool|linen|denim|striped|black|running) (jacket|dress|jumper|trousers|shirt|shoes|scarf); The item; Which item is it?|What are you sending back?; for the {}|It's the {}
  return_reason/reason: choice too small=tight~I can't get it on|too big=baggy~it's hanging off me|damaged=faulty~the seam is ripped|wrong item~that's not what I ordered|unwanted; Why it is returned; Why are you returning it?|What's wrong with it?; because it's {}|It's {}
  old_size/current size/old size: choice XS|S=small|M=medium|L=large|XL; Size received; Which size do you have?|What size did you get?; from a {}|I've got the {}
  new_size/new size: choice XS|S=small|M=medium|L=large|XL; Size wanted instead; Which size do you need instead?|What size should we send?; for a {}|Send me the {}
  +return_item: Return an item for a refund; order product return_reason; return (something|an item)|send back the {product}|get a refund|a return label|I don't want to keep what I bought
  +exchange_size: Exchange an item for another size; order old_size new_size; exchange (something|an item)|swap a {old_size} for a {new_size}|get a different size|a size exchange|It doesn't fit and I want another
  +track_order:
  +refund_policy:
grocery_delivery:
  basket/basket: parallel; Groceries to buy; What would you like?|What shall I add?; {amounts} {groceries}~s
  basket.groceries/groceries: lookup apple|banana|onion|lemon|avocado|baguette|yogurt|cucumber|pepper|orange|egg|frozen pizza|carrot; Products to buy; Which products?
  basket.amounts/amounts: count 1-12; How many of each product; How many of each?
  substitutions: boolean; Whether substitutes are allowed; Are substitutions OK?|Can we swap items that are out of stock?; Substitutes are fine|Swap anything that's missing; No substitutions|Exact items only
  latest_time/latest time: max time; Latest acceptable delivery time; What's the latest we can deliver?|By what time do you need it?; (by|before) {}|no later than {}
  +order_groceries: Order groceries for delivery; basket date earliest? latest_time? substitutions?; order (groceries|some shopping)|(buy|get|order) {basket}|do my weekly shop|a grocery delivery|The fridge is empty|We need {basket}
  +track_order:
florist:
  stems/flowers: records; Flowers in the bouquet; Which flowers would you like?|What should go in the bouquet?; {number} [{shade}] {flower}~s|{number} {flower}~s in {shade}
  stems.flower: choice rose|tulip|carnation|orchid|sunflower|dahlia|iris; Kind of flower; Which flower?
  stems.shade/colour: choice red|white|pink|yellow|purple=violet; Colour; Which colour?|In what shade?
  stems.number/number: count 1-24; Number of stems; How many stems?
  +send_flowers: Send a bouquet; stems delivery date message?; (send|order) (flowers|a bouquet)|send {stems}|a bouquet|surprise someone with flowers|get {stems} delivered
  +opening_hours:
furniture_store:
  furniture/type of furniture: choice sofa=couch=settee|bed~somewhere to sleep|desk|wardrobe=closet|bookcase=shelves|dining table; Kind of furniture; What are you shopping for?|Which kind of furniture?; I'm after a {}|It's a {} I want
  material: choice oak|pine|metal=steel|leather|fabric=cloth|glass; Material; Which material?|What should it be made of?; in {}|made of {}
  min_price/minimum price: min money; Lowest price to show; What's the least you'd spend?|From what price?; from {}|over {}|for at least {}
  min_rating/minimum rating: min integer 2-5; Lowest review score; What's the lowest rating you'd accept?|Minimum stars?; rated {} (or more|and up)|with at least {} stars
  +browse_furniture: Find furniture in the catalogue; furniture budget material? colour? min_price? min_rating?; (browse|shop for|find) furniture|find a {furniture} between {min_price} and {budget}|see your {material} range|buy a {furniture}|We're furnishing a new place
  +book_assembly: Book furniture assembly; order date time; (book|get) assembly|have someone put it together|I can't build this flat-pack|an assembly visit|get order {order} assembled
print_shop:
  jobs/print jobs: records; Things to print; What do you need printed?|What's the job?; {copies} [{paper_size}] {product}~s [in {finish}]|{copies} {finish} {product}~s[, {paper_size}]
  jobs.product: choice poster|flyer=leaflet|menu|brochure|banner|postcard; Printed product; Which product?
  jobs.paper_size/size: choice A3|A4|A5|letter; Paper size; What paper size?|Which size?
  jobs.finish: choice matte=matt|gloss=glossy|recycled; Paper finish; Which finish?|Matte, gloss or recycled?
  jobs.copies/number of copies: count 1-500; Number of copies; How many copies?
  double_sided/double-sided printing: boolean; Print on both sides; Double-sided?|Should we print both sides?; Double-sided|Print both sides; Single-sided|Front only
  +order_prints: Order printing; jobs deadline double_sided? email; get some printing done|(print|order) {jobs}|a print run|have something printed|I've got artwork ready to print
  +pricing:
builders_merchant:
  materials: parallel; Materials to order; What materials do you need?|What's on the list?; {counts} {material_names}~s
  materials.material_names/materials: open plank|brick|cement bag|fence panel|paving slab|drainpipe|joist|roof tile|insulation roll; Materials; Which materials?
  materials.counts/counts: count 1-60; Number of each material; How many of each?
  tool: lookup cement mixer|jackhammer|floor sander|mini digger|scaffold tower|tile cutter|generator|ladder; Tool to hire; Which tool?|What do you want to hire?; for a {}|I need the {}
  +order_materials: Order building materials; materials delivery billing date?; order (materials|building supplies)|(order|get) {materials}|a delivery to site|stock up for a job|We're short of supplies on site
  +hire_tool: Hire a tool; tool start end; (hire|rent) a tool|(hire|rent|borrow) a {tool}|a tool rental|get some plant for a few days|Do you hire out equipment?
dry_cleaner:
  laundry/items: records; Garments to clean; What needs cleaning?|Which garments?; {pieces} {garment}~s [for {service}]|{service} for {pieces} {garment}~s
  laundry.garment: lookup shirt|suit|coat|skirt|duvet|tie|blazer|curtain|gown; Garment; Which garment?
  laundry.service: choice dry cleaning|pressing=ironing|washing|stain removal|repair=mending; Treatment; Which service?|What should we do with it?
  laundry.pieces/number: count 1-8; Number of pieces; How many?
  +book_collection: Have laundry collected; laundry address when express?; (book|arrange) a laundry (pickup|collection)|drop off {laundry}|get some clothes cleaned|a dry cleaning pickup|I've got a pile of things for the cleaners
  +find_location:
caterer:
  dishes: list lookup lasagne|samosas|Caesar salad|sliders|sushi|paella|quiche|hummus|brownies|spring rolls|mac and cheese|fruit platter; Dishes to serve; Which dishes would you like?|What's on the menu?; with {}|We'd like {}|serving {}
  diets/dietary needs: list choice vegan=plant-based|vegetarian=veggie|gluten-free=coeliac|halal|kosher|nut-free; Dietary requirements; Any dietary requirements?|Which diets should we cover?; with {} options|Some guests are {}
  occasion: choice wedding~we're getting married|birthday|funeral=wake|corporate=work~an office do; The occasion; What's the occasion?|What kind of event?; for a {} event|It's a {} thing
  +book_catering: Book catering for an event; date people dishes occasion? diets? budget?; (book|arrange|hire) catering|get food for {people} guests|a buffet|feed a crowd|We're throwing a party and need food
  +cancel_booking:
gym:
  plan/plan/membership: choice off-peak~daytime only|standard=regular|premium=all-access~the one with everything|student; Membership plan; Which plan?|What membership would you like?; on the {} plan|I'd like {}
  class_name/class: lookup spin|yoga|pilates|HIIT|body pump|boxing|Zumba|aqua fit|circuits; The class; Which class?|What would you like to do?; for {}|The {} class
  instructor: staff; Preferred instructor; Which instructor?|Who would you like to teach it?; with {}|taught by {}
  freeze_length/length of the freeze: duration <long_duration>; How long to pause; For how long?|How long should we pause it?; for {}
  +join_gym: Start a membership; name plan start newsletter?; (join|sign up for) the gym|become a member|a gym membership|start working out with you|take out the {plan} membership
  +book_class: Book a fitness class; class_name date time instructor?; book a class|(do|book|get into) {class_name}|a spot in a class|reserve a mat|put my name down for a session
  +freeze_membership: Pause a membership; member freeze_length reason?; (freeze|pause|suspend) my membership|take a break for {freeze_length}|put my account on hold|I won't be training for a while|a membership freeze
  +cancel_membership: End a membership; member reason; (cancel|end) my membership|quit the gym|stop being a member|I don't want to pay for the gym any more|leave the club
sports_centre:
  sport: choice tennis|squash|badminton|padel|five-a-side=football|table tennis=ping pong; The sport; Which sport?|What do you want to play?; for {}|We're playing {}
  rackets/rackets: count 0-4; Rackets to hire; How many rackets do you need?|How many rackets should we put out?; with {} racket~s|We need {} racket~s
  swim_level/level: choice beginner=novice~I can't swim at all|intermediate~I can do a few lengths|advanced=expert; Swimming ability; What level?|How well do you swim?; at {} level|I'm {}
  +book_court: Book a court; sport date time length rackets?; (book|reserve|get) a court|play {sport}|a court|have a game|We fancy a match
  +book_swim_lessons: Book swimming lessons; name swim_level weekdays; (book|take) swimming lessons|learn to swim|a swim course|improve my stroke|get some coaching in the pool
campsite:
  pitch_type/pitch type: choice tent~we're under canvas|caravan=trailer|campervan=motorhome=RV|yurt; Kind of pitch; What are you camping in?|Which kind of pitch?; for a {}|We have a {}
  hookup/electric hookup: boolean; Whether electricity is needed; Do you need an electric hookup?|Would you like power on the pitch?; With electric|We need power; No hookup|We don't need electricity
  dogs/dogs: count 0-3; Number of dogs; How many dogs?|How many dogs are you bringing?; with {} dog~s|We have {} dog~s
  +reserve_pitch: Reserve a camping pitch; pitch_type start end adults children hookup? dogs?; (reserve|book) a pitch|go camping|a camping spot|camp from {start} to {end}|pitch up with you
  +reschedule:
  +find_location:
escape_room:
  game/game/room: lookup The Heist|Pharaoh's Tomb|Last Orders|Submarine|No Way Out|Midnight Express|Lab 13; The game; Which game?|Which room would you like to play?; for {}|We want to try {}
  difficulty: choice easy=beginner~we've never done one|medium=normal|hard=expert~make us suffer; Difficulty; How hard should it be?|Which difficulty?; on {}|at {} difficulty
  team_name/team name: open (The|Team) (Quitters|Yes Men|Lost Keys|Monday Club|Clueless|Fab Four|Last Minute|<faker_last_name>s); Name for the leaderboard; What's your team called?|Team name?; We're called {}|under the team name {}
  +book_game: Book an escape game; game people date time difficulty? team_name?; book an escape room|play {game}|an escape game|get locked in a room for fun|do one of your puzzles
  +buy_voucher: Buy a gift voucher; amount email message?; (buy|get) a gift (voucher|card)|a {amount} voucher|give a game as a present|a gift certificate|Do you sell vouchers?
conference_desk:
  pass_type/pass: choice full=all days~the whole thing|day=one-day|student|virtual=online~I'll watch from home; Kind of pass; Which pass?|What kind of registration?; with a {} pass|The {} pass
  workshops: list lookup Intro to Rust|Design Systems|Leading Teams|Data Ethics|Public Speaking|Testing 101|Accessibility; Workshops to attend; Which workshops?|What sessions do you want?; attending {}|Put me in {}
  talk_title/talk title: open <faker_phrase>; Title of the talk; What's your talk called?|What's the title?; called "{}"|titled {}
  +register_attendee: Register for the conference; first last company pass_type workshops? accessible?; register for the conference|attend this year|a delegate badge|sign up as an attendee|get a {pass_type} pass
  +submit_talk: Propose a talk; talk_title length email; (submit|propose|pitch) a talk|speak at the event|a speaking slot|answer the call for papers|present "{talk_title}"
photo_studio:
  shoot_type/type of shoot: choice portrait=headshot~something for LinkedIn|family|newborn=baby|product|graduation; Kind of shoot; What kind of shoot?|What are we photographing?; for a {} session|It's a {} shoot
  photographer: staff; Preferred photographer; Which photographer?|Who would you like behind the camera?; with {}
  outdoors/outdoor shoot: boolean; Whether to shoot outdoors; Would you like to shoot outdoors?|Shall we do it outside?; Outdoors|Somewhere outside|In the park ideally; In the studio|Indoors|Not outside
  +book_shoot: Book a photo session; shoot_type when people photographer? outdoors?; book a photo (shoot|session)|get some {shoot_type} photos taken|have our picture taken|a sitting|We need professional photos
  +pricing:
  +reschedule:
garage:
  make/make/car make: lookup Ford|Toyota|Honda|VW|BMW|Kia|Tesla|Fiat|Volvo|Mini|Seat|Subaru; Make of the car; What make is the car?|What do you drive?; for my {}|It's a {}
  model_year/year/model year: integer 1998-2026; Model year; What year is it?|Which model year?; It's from {}|A {} model
  mileage: integer 3000-190000; Odometer reading; What's the mileage?|How many miles has it done?; with {} miles on it|It's done {} miles
  work/work/jobs: list choice oil change|brakes=brake pads|tyres=tires|MOT=inspection|air con=AC|battery|wheel alignment=tracking; Work to do; What does it need?|Which jobs should we do?; for {}|It needs {}
  courtesy_car/courtesy car: boolean; Whether a loan car is needed; Do you need a courtesy car?|Would you like a loaner?; I'll need a courtesy car|I need something to drive meanwhile; No loaner needed|I'll wait there|I can walk home
  stranded_at/location: place; Where the vehicle is; Where are you?|Where's the vehicle?; (at|near|on) {}|I'm stuck at {}
  +book_service: Book a car in for work; make work date model_year? mileage? courtesy_car?; (book|get) my car (in|serviced)|bring the {make} in|a car service|have a mechanic look at it|My car is due some work
  +roadside_help: Send breakdown assistance; plate stranded_at phone; get (roadside assistance|a tow)|I've broken down|My car won't start|a recovery truck|be rescued from the roadside
driving_school:
  gearbox/transmission/gearbox: choice manual=stick=stick shift|automatic=auto~no clutch for me; Transmission; Manual or automatic?|Which gearbox?; in a {}|I want to learn {}
  lessons/number of lessons/lessons: count 1-20; Number of lessons; How many lessons?|How many would you like to book?; {} lesson~s|for a block of {}
  passed_theory/theory test: boolean; Whether the theory test is passed; Have you passed your theory test?|Is your theory done?; I've passed my theory|Theory's done; I haven't done my theory|I failed the theory
  +book_lessons: Book driving lessons; gearbox lessons start postcode passed_theory?; (book|start) driving lessons|learn to drive|book {lessons} lesson~s|a driving instructor|get ready for my road test
  +request_callback:
  +pricing:
mobile_carrier:
  current_number/current number/old number: phone; The number to keep; Which number do you want to keep?|What's your current number?; My current number is {}|for {}
  temporary_number/temporary number: phone; The number on the new SIM; What's the number on the new SIM?|What's your temporary number?; The new SIM is {}|onto {}
  transfer_code/transfer code/PAC: code @@@999999; Porting code from the old network; What's your transfer code?|Do you have the PAC?; with code {}|The PAC is {}
  countries: list open <faker_country>|Spain|Japan|Turkey|Mexico|Chad|Jordan; Countries to visit; Which countries?|Where are you going?; (for|in) {}|I'm visiting {}
  data_gb/data allowance/data: count 1-50; Data in gigabytes; How many gigabytes?|How much data?; with {} (GB|gigs)|{} gig~s of data
  +port_number: Keep a number from another network; current_number temporary_number transfer_code date?; (keep|port|transfer) my number|bring {current_number} over|move my old number across|a number transfer|I've switched to you and want my old number
  +add_roaming: Add a roaming pack; countries start data_gb; (add|turn on) roaming|use my phone in {countries}|a roaming pack|get data abroad|I'm going overseas and need my phone to work
  +talk_to_agent:
magazine:
  publication/magazine/title: lookup Garden Life|The Weekly Review|Cycling Now|Science Today|Good Cook|Time Out of Mind|Model Railways; The magazine; Which magazine?|Which title?; (to|for) {}
  edition: choice print=paper~something I can hold|digital=online|bundle=both; Edition; Print, digital or both?|Which edition?; The {} edition|in {}
  auto_renew/auto-renewal: boolean; Renew automatically; Should it renew automatically?|Do you want auto-renewal?; Renew it automatically|Keep it rolling; Don't auto-renew|Just the one year
  +subscribe: Start a subscription; publication edition delivery billing auto_renew? gift?; (subscribe|take out a subscription)|subscribe to {publication}|a subscription|get the magazine every month|become a reader
  +cancel_subscription: Stop a subscription; account reason?; (cancel|stop|end) my subscription|unsubscribe|I don't want the magazine any more|stop the issues coming|Stop charging me for the magazine
game_support:
  platform: choice PC=Steam=computer|PlayStation=PS5|Xbox|Switch=Nintendo|mobile~on my phone; Gaming platform; Which platform?|What do you play on?; on {}|I play on {}
  offender/player's name/player: username; The player being reported; Which player?|What's their gamertag?; Their tag is {}|The player is {}
  offence/offence: choice cheating=hacking~he had an aimbot|harassment=abuse~they kept insulting me|spam|griefing; What the player did; What did they do?|What are you reporting them for?; for {}|It was {}
  key/code/key: code @@99-@@99-9999; The code to redeem; What's the code?|Can you type the key?; The code is {}|with key {}
  +report_player: Report another player; offender offence happened? problem?; report (a player|someone)|report {offender} for {offence}|get someone banned|Somebody ruined my match|flag a user
  +redeem_code: Redeem a product key; username key platform; redeem a (code|key)|(redeem|activate) {key}|use a gift code|claim my bonus content|I've got a key to activate
pet_boarding:
  pets: records; Animals to board; Which pets are staying?|Tell me about the animals.; (a|my|our) {animal} [(called|named) {pet_name}]|{pet_name} the {animal}|(a|my) {animal} aged {age} [called {pet_name}]
  pets.animal: choice dog|cat|rabbit|hamster|parrot|ferret; Species; What kind of animal?
  pets.pet_name/name: name Biscuit|Luna|Milo|Pepper|Ziggy|Olive|Rex|<first_name>; The pet's name; What's its name?|What's it called?
  pets.age: count 2-15; Age in years; How old is it?
  drop_off/drop-off date: date; First day of the stay; When will you drop off?|What day do they arrive?; from {}|dropping off on {}
  pick_up/pick-up date: date; Last day of the stay; When will you collect?|What day do they go home?; until {}|collecting on {}
  +book_boarding: Book a stay for pets; pets drop_off pick_up phone?; (book|arrange) pet boarding|board {pets}|a kennel place|have my pets looked after|We're going away and can't take the animals
  +opening_hours:
lost_property:
  lost_item/item: open (black|red|leather|small|blue|silver|child's) (wallet|umbrella|backpack|phone|scarf|laptop|coat|watch)|keys|glasses; What was lost; What did you lose?|What's the item?; It's my {}|for my {}
  last_seen/location: open main hall|car park|food court|changing rooms|north entrance|second floor toilets|lift|gift shop; Where it was last seen; Where did you last have it?|Where do you think you left it?; in the {}|I left it (in|near) the {}
  lost_at/time: time; Approximate time of the loss; At about what time?|What time was that?; at {}|It was at {}
  +report_lost_item: Report lost property; lost_item last_seen happened lost_at? phone; report something lost|I('ve| have) lost my {lost_item}|Has anyone handed anything in?|find something I left behind|a lost property form
  +find_location:
nursery:
  child_name/child's name: first_name; The child's first name; What's your child's name?|And the little one's name?; (Her|His) name is {}|for {}
  parent_name/parent's name/your name: full_name; The parent's name; What's your name?|Who's the parent?; I'm {}|My name is {}
  age_months/age in months: count 3-48; Age in months; How old is your child, in months?|What age, in months?; (She's|He's) {} months [old]|aged {} months
  allergies: list lookup peanuts|dairy|eggs|gluten|sesame|soy|strawberries|shellfish; Food allergies; Which allergies should we know about?|What is your child allergic to?; (She's|He's) allergic to {}|with allergies to {}
  +apply_for_place: Apply for a nursery place; child_name parent_name age_months weekdays start allergies?; (apply for|get) a nursery place|enrol my (toddler|baby)|a daycare spot|arrange childcare|I'm going back to work and need daycare
  +pricing:
  +request_callback:
