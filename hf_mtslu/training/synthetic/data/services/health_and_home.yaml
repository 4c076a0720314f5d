dental_clinic:
  treatment: choice check-up=examination=checkup~just a routine look|cleaning=scale and polish=hygiene~get the plaque off|filling~I've got a cavity|whitening~I want brighter teeth|extraction~a tooth needs pulling; The treatment required; What (do you need done|is the appointment for)?|Which treatment?; for a {}|I need a {}|It's for a {}
  dentist: staff <doctor>; Preferred dentist; Which dentist (do you see|would you like)?|Who do you usually see?; with {}|I normally see {}
  +book_dental_visit: Book a visit to the dentist; treatment date time name dentist? returning?; (book|make) a dental appointment|see the dentist|book a {treatment}|get my teeth looked at|a dentist appointment|My teeth are overdue some attention
  +cancel_booking:
  +opening_hours:
pharmacy:
  medication/medication/medicine: list lookup metformin|lisinopril|atorvastatin|ventolin|levothyroxine|omeprazole|sertraline|amoxicillin|vitamin D|insulin pens|warfarin|ramipril|eye drops|naproxen; Medicines to refill; Which (medication|medicines) do you need?|What are we refilling?; for {}|I'm (out of|running low on) {}|I take {}
  collection/collection method: choice pickup=collect=collection~I'll come in for it|delivery=courier~bring it to my house|locker~the machine outside; How the patient gets the medicine; Pickup, delivery or locker?|How would you like to get it?; for {}|by {}|I'd prefer {}
  +refill_prescription: Order a repeat prescription; medication last dob collection reminder?; refill my prescription|(reorder|get more) {medication}|order my repeat meds|a refill|My tablets are about to run out|renew a prescription
  +opening_hours:
  +talk_to_agent:
vet_surgery:
  pet_name/pet's name: name Biscuit|Luna|Max|Mr Whiskers|Pepper|Friday|Lucky|Bear|Socks|Olive|Ziggy|<first_name>; The animal's name; What's your pet called?|And your pet's name?; (Her|His) name is {}|for {}|(She's|He's) called {}
  species/animal/species: choice dog=puppy~a labrador~he's a spaniel|cat=kitten~a tabby|rabbit=bunny|bird=parrot=budgie|reptile=lizard~a corn snake; Kind of animal; What kind of animal is it?|What sort of pet do you have?; for my {}|It's a {}|I have a {}
  neutered: boolean; Whether the pet is neutered; Has your pet been neutered?|Is the animal spayed or neutered?; He's been neutered|She's spayed|Already fixed; Not neutered|She hasn't been spayed|He's intact
  age: count 1-18; Age of the pet in years; How old is your pet?|What age, in years?; {} year~s old|Aged {}|She's {}
  +book_vet_visit: Book a consultation for a pet; species pet_name date time phone?; see the vet|bring my {species} in|get my pet checked|a vet appointment|My pet isn't well|book a consultation
  +register_pet: Register a new pet with the practice; pet_name species age neutered last; register (a new|my) pet|add my {species} to your books|sign up with the practice|We've just adopted an animal|put a pet on your records
nurse_line:
  symptoms: text <symptom>; The symptoms in the patient's words; What symptoms do you have?|Tell me how you're feeling.; because {}|The thing is {}
  pain_level/pain level/pain score: integer 0-10; Pain from 0 to 10; How bad is the pain, from 0 to 10?|What's your pain score?; The pain is a {}|Pain about {} out of ten
  has_fever/fever: boolean; Whether the patient has a fever; Do you have a fever?|Is your temperature raised?; I've got a fever|I'm burning up|My temperature is high; No fever|My temperature is normal|I'm not feverish
  +report_symptoms: Describe symptoms for triage by a nurse; first last dob symptoms pain_level? has_fever?; get some medical advice|report my symptoms|I feel (awful|unwell|really rough)|be assessed by a nurse|a triage assessment
  +request_callback:
blood_tests:
  tests: list choice cholesterol=lipids|thyroid=TSH|iron=ferritin|glucose=blood sugar|liver function|vitamin B12|full blood count=CBC; Tests to run; Which tests do you need?|What are we testing for?; for {}|I need {} checked|covering {}
  fasting: boolean; Whether the patient will fast; Will you be fasting?|Can you come on an empty stomach?; I'll be fasting|I won't eat beforehand; I won't be fasting|I'll have had breakfast|Non-fasting
  sample_id/sample ID/sample number: code L99-9999; Code on the sample receipt; What's the sample ID?|Which code is on your receipt?; for sample {}|The sample number is {}
  +book_blood_test: Schedule a blood draw; tests date time fasting?; (book|schedule) a blood test|get my {tests} tested|have some bloods done|a blood draw|My GP wants lab work
  +get_results: Retrieve lab results; sample_id dob contact?; get my results|Are my results (back|in|ready)?|see the results for {sample_id}|find out what the lab said|check my lab report
optician:
  lens_type/lens type/lenses: choice daily=dailies~the throwaway kind|monthly=monthlies|toric~for astigmatism|multifocal=varifocal; Kind of contact lens; Which lenses do you wear?|What type of lens?; I wear {} lenses|The {} kind
  boxes/boxes/number of boxes: count 1-12; Number of boxes; How many boxes?|How many packs do you want?; {} pack~s|I need {} carton~s
  +order_lenses: Reorder contact lenses; lens_type boxes delivery express?; (order|reorder) contact lenses|get {boxes} pack~s of contacts|I'm nearly out of contacts|stock up on lenses|a new supply of lenses
  +book_eye_test: Book a sight test; date time name returning?; (book|have) an eye test|get my eyes checked|an eye exam|Everything's gone a bit blurry lately|see the optometrist
vaccination_centre:
  vaccine: choice flu=influenza|covid=coronavirus|shingles|tetanus~I stepped on a nail|hepatitis B=hep B|yellow fever; The vaccine; Which vaccine do you need?|What are you being vaccinated against?; for {}|against {}|The {} one
  dose/dose: choice first=1st~I haven't had any yet|second=2nd~I've had one already|booster=top-up; Which dose is due; Which dose is this?|First, second or booster?; It's my {} dose|for the {} dose
  +book_vaccination: Book a vaccination; vaccine dose date first last dob?; get vaccinated|book a {vaccine} (jab|shot)|a vaccination|get my (jab|shot)|I'm due an immunisation
  +find_location:
  +reschedule:
plumber:
  fixture: lookup kitchen sink|toilet|shower|boiler|bath tap|radiator|water heater|outside tap|drain|dishwasher pipe; What needs repair; What needs fixing?|Which fixture is it?; for the {}|It's the {}|to look at the {}
  water_off/water shut off: boolean; Whether the mains are shut off; Have you turned the water off?|Is the stopcock closed?; I've turned the water off|The mains are off; The water's still on|I can't find the stopcock
  +call_plumber: Send a plumber to a home; fixture address date earliest? water_off? priority?; (get|book) a plumber|have my {fixture} fixed|a plumber|I've got a leak|Something's wrong with the pipes|get someone out for a plumbing job
  +pricing:
house_cleaning:
  bedrooms/bedrooms: count 1-7; Number of bedrooms; How many bedrooms?|How many bedrooms does the home have?; {} bedroom~s|for a {} bed house|It has {} bedroom~s
  bathrooms/bathrooms: count 1-4; Number of bathrooms; How many bathrooms?|And bathrooms?; {} bathroom~s|with {} bath~s
  extras: list choice oven|fridge=refrigerator|windows|ironing|carpets=rugs|balcony|laundry=washing; Extra tasks; Any extras?|Which extra jobs should we do?; including {}|Please also do the {}|plus {}
  +book_cleaning: Book a home cleaner; address bedrooms bathrooms date frequency? extras?; (book|hire) a cleaner|get my (house|flat|apartment) cleaned|a deep clean|The place is a mess and I need help|arrange a cleaning
  +cancel_booking:
  +give_feedback:
removals:
  from_address/pickup address/old address: address; Address that the move starts from; Where are you moving from?|What's the current address?; from {}|We're leaving {}|Pick up at {}|out of {}
  to_address/destination/new address: address; Address that the move goes to; Where are you moving to?|What's the new address?; to {}|The new place is {}|Drop off at {}|into {}
  packing/packing service: boolean; Whether the crew packs; Do you want us to pack for you?|Do you need packing?; We need help packing|Please do the packing too; We'll pack ourselves|No packing needed|Everything's already boxed
  +book_move: Book a house move; from_address to_address date packing? budget?; (book|arrange) a house move|move from {from_address} to {to_address}|hire movers|a removal van|We're moving house|get my furniture moved
  +request_callback:
pest_control:
  pest: choice mice=rodents=mouse~something's gnawing in the walls|wasps=hornets~a buzzing nest in the roof|bedbugs=bed bugs~I wake up covered in bites|ants|cockroaches=roaches|moths~holes in my jumpers; The pest; What kind of pest is it?|What have you seen?; for {}|We've got {}|It's {}
  rooms: list lookup kitchen|attic|loft|basement|bedroom|garage|bathroom|garden shed|hallway|pantry|living room; Affected rooms; Which rooms are affected?|Where have you seen them?; in the {}|They're in the {}
  has_pets/pets at home: boolean; Whether pets live there; Do you have pets?|Are there animals in the home?; We have a dog|There are two cats here|We've got pets; We have no pets|No animals here
  +book_treatment: Book a pest treatment; pest rooms address date has_pets?; get rid of {pest}|book an exterminator|a pest control visit|We have an infestation|have the house fumigated
appliance_repair:
  appliance: choice washing machine=washer|dryer=tumble dryer|fridge=refrigerator~the thing that keeps food cold|oven=cooker=stove|dishwasher|microwave; The broken appliance; Which appliance is it?|What's broken?; for my {}|It's the {}
  brand/brand/make: lookup Bosch|Samsung|LG|Whirlpool|Miele|Hotpoint|Beko|GE|Siemens|Electrolux|Smeg; Manufacturer; What make is it?|Which brand?; It's a {}|made by {}
  serial_number: code @9@999999; Serial number on the label; What's the serial number?|Can you read me the serial?; Serial {}|The serial number is {}
  purchase_date/purchase date: past_date; When it was bought; When did you buy it?|What's the date on the receipt?; I bought it on {}|purchased on {}
  +book_repair: Book an engineer; appliance brand problem date postcode?; get my {appliance} repaired|book a repair|an engineer visit|My {brand} {appliance} has packed up|have an appliance fixed|One of my appliances has died
  +register_warranty: Register a product's warranty; serial_number purchase_date email newsletter?; register (my|a) warranty|activate the guarantee|register my new purchase|I just bought one of your machines and want it covered|sign up for the warranty
tenant_portal:
  unit/unit/flat number: open <1-30>(A|B|C|D)|<101-920>; The apartment number; Which unit are you in?|What's your flat number?; in (unit|flat|apartment) {}|I'm in {}
  may_enter/permission to enter: boolean; Whether staff may enter when nobody is home; Can we come in if you're out?|May maintenance use the spare key?; You can let yourselves in|Use the spare key|Fine to enter when I'm out; Don't come in without me|I need to be home|Nobody enters while I'm away
  move_out_date/move-out date: date; Last day of the tenancy; When are you moving out?|What's your last day?; on {}|I'm leaving on {}|effective {}
  forwarding_address: address; Where to send mail afterwards; What's your forwarding address?|Where should we send the deposit letter?; Forward my mail to {}|I'll be living at {}
  +report_repair: Report a maintenance problem; unit problem may_enter priority?; report a (repair|maintenance issue)|get maintenance round|Something's broken in my flat|log a fault|a maintenance visit
  +give_notice: Give notice to end a tenancy; unit move_out_date forwarding_address reason?; give [my] notice|end my (lease|tenancy)|I'm moving out|terminate the rental agreement|cancel my lease
energy_supplier:
  reading/reading/meter reading: integer 1000-99999; The number on the meter; What does the meter say?|What's the reading?; It (reads|says|shows) {}|The reading is {}|of {}
  fuel/meter type: choice gas|electricity=electric=power~the one for the lights; Which meter; Gas or electricity?|Which meter is it?; for {}|It's the {} meter
  tariff/tariff/plan: choice fixed=fixed rate~I want the price locked|variable=flexible|green=renewable~wind and solar only|economy 7=night saver; The tariff; Which tariff would you like?|What plan do you want?; to the {} (tariff|plan)|I like the look of {}
  +submit_reading: Submit a meter reading; account fuel reading; (submit|give you|send in) a meter reading|report a {fuel} reading of {reading}|I've just read my meter|update my meter figures|log my usage
  +switch_tariff: Change the energy tariff; account tariff start?; (switch|change) my tariff|go on the {tariff} plan|a cheaper energy deal|move to another plan|My current rate is too high
  +update_contact:
water_company:
  leak_location/location: place; Where the leak is; Where is the leak?|Whereabouts did you see it?; at {}|near {}|It's by {}
  flow/flow: choice drip=dripping~barely anything|steady=trickle|gushing=burst~it's like a fountain; How fast water escapes; How bad is the flow?|Is it a drip, steady or gushing?; It's {}|I'd call it {}
  instalment/monthly payment: money; Monthly instalment; How much can you pay each month?|What monthly amount works?; at {} a month|I can (afford|manage) {}|paying {} monthly
  pay_day/payment day: integer 1-28; Day of the month for payment; Which day of the month?|What day should we collect?; on day {} of the month|Collect on day {}
  +report_leak: Report a water leak in the street; leak_location flow phone?; report a (leak|burst main)|There's water pouring down the road|tell you about a leak at {leak_location}|flag a broken pipe|The pavement is flooding
  +set_up_payment_plan: Spread a bill over instalments; account instalment pay_day; set up a payment plan|pay in instalments|I can't pay my bill in one go|spread the cost|an instalment plan
broadband:
  speed/package/speed: choice basic=starter~just for email|fast=superfast|gigabit=full fibre~the quickest you do; Broadband package; Which package do you want?|What speed do you need?; on the {} package|I want {}
  contract_months/contract length: integer 12-36; Contract length in months; How many months?|How long a contract, in months?; for {} months|on a {} month contract
  router_light/router light: choice green|red|orange=amber|off=unlit~there's no light at all; Colour of the router light; What colour is the light on the router?|What's the status light doing?; The light is {}|The router's showing {}
  +order_broadband: Order a new connection; address speed contract_months start?; get broadband [installed]|sign up for internet|order the {speed} package|a new internet connection|I need wifi at my new place
  +report_outage: Report a loss of service; account router_light happened?; report an outage|My (internet|wifi|connection) is down|I can't get online|get my connection fixed|Nothing will load
  +cancel_contract: End a broadband contract; account end reason; cancel my (contract|broadband)|leave you for another provider|terminate my service|close my account|I want out of my contract
smart_home:
  room: lookup living room|kitchen|bedroom|office|hallway|nursery|garage|upstairs bathroom|den|porch|dining room; The room; Which room?|Where?; in the {}|for the {}
  brightness: count 5-100; Brightness in percent; How bright?|What brightness, in percent?; to {} percent|at {} percent brightness
  temperature: count 15-28; Target temperature; What temperature?|How warm do you want it?; to {} degrees|at {} degrees|Make it {} degrees
  +set_lights: Adjust the lights; room brightness colour?; (dim|adjust|brighten) the lights|set the {room} lights to {brightness} percent|It's too dark in here|change the lighting|turn the lamps up
  +set_thermostat: Set the heating; temperature room? start_time? end_time?; (set|change) the (thermostat|heating)|heat the {room} to {temperature}|I'm freezing|turn the heat up|warm the place up
  +lock_doors: Lock every door; -; lock (the doors|up|the house)|secure the house|Make sure everything's locked|bolt the front and back doors|put the locks on
garden_services:
  jobs: list choice mowing=lawn cutting|hedge trimming=hedges|weeding|pruning|leaf clearance|planting|jet washing; Jobs to do; What needs doing?|Which jobs?; for {}|It needs {}|to do {}
  area/garden size: integer 20-900; Size in square metres; How big is the garden, in square metres?|What's the area?; It's {} square metres|for {} sq m
  +book_gardener: Book a gardener; jobs address date area? frequency?; (book|hire|find) a gardener|get the garden sorted|The yard is a jungle|a gardening visit|have someone tidy the garden
  +pricing:
waste_collection:
  items: parallel; Items to collect; What do you need collected?|Which items, and how many of each?; {quantities} {item_types}~s|{quantities} old {item_types}~s
  items.item_types/items: lookup sofa|fridge|wardrobe|table|chair|carpet|armchair|desk|bike|television|bed frame; Kinds of bulky item; Which items?
  items.quantities/quantities: count 1-4; How many of each item; How many of each?
  bin/bin: choice general=rubbish=trash|recycling~the one for cans and paper|garden=green waste|food=compost; Which bin; Which bin was it?|What kind of bin?; It's the {} bin|for the {} bin
  +book_bulky_pickup: Book a bulky waste pickup; items address date; book a bulky waste collection|get rid of {items}|have some junk taken away|a large item pickup|I've got old furniture to dump
  +report_missed_bin: Report a missed collection; bin address happened?; report a missed (bin|collection)|My {bin} bin wasn't emptied|The bin men skipped us|complain that the rubbish is still here|Nobody took the trash
self_storage:
  unit_size/unit size: choice locker~just a few boxes|small|medium|large~enough for a whole house; Size of the unit; What size of unit?|How much space do you need?; A {} unit|in the {} size
  term/rental period: duration <long_duration>; How long to rent; How long do you need it for?|For what length of time?; for {}|I'll need it for {}
  climate_control: boolean; Whether the unit is climate controlled; Do you need climate control?|Should it be temperature controlled?; With climate control|It has to be heated and dry; No climate control|An unheated one is fine
  +rent_unit: Rent a storage unit; unit_size start term name climate_control?; rent a storage unit|store some (stuff|furniture)|a lock-up|get a {unit_size} unit|I've run out of space at home
  +opening_hours:
  +find_location:
