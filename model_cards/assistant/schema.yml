# The intents and slots of the `assistant` starter. Their names are those of the Schema-Guided Dialogue corpus.
language: en

intents:
  CheckBalance:
    required: [account_type]
  TransferMoney:
    required: [recipient_account_name, amount, account_type]
    optional: [recipient_account_type]
  FindBus:
    required: [origin, destination, departure_date]
    optional: [departure_time, group_size, fare_type]
  BuyBusTicket:
    required: [origin, destination, departure_date, departure_time, group_size]
    optional: [fare_type]
  GetEvents:
    required: [event_date]
  GetAvailableTime:
    required: [event_date]
    optional: [event_time]
  AddEvent:
    required: [event_name, event_date, event_time]
    optional: [event_location]
  FindEvents:
    required: [city, event_type]
    optional: [date, category]
  GetEventDates:
    required: [event_name, city]
  BuyEventTickets:
    required: [event_name, city, date, number_of_tickets]
  SearchOnewayFlight:
    required: [origin_city, destination_city, departure_date]
    optional: &flight [passengers, airlines, seating_class, refundable, outbound_departure_time]
  ReserveOnewayFlight:
    required: [origin_city, destination_city, departure_date]
    optional: *flight
  SearchRoundtripFlights:
    required: [origin_city, destination_city, departure_date, return_date]
    optional: &round_trip [passengers, airlines, seating_class, refundable, outbound_departure_time, inbound_departure_time]
  ReserveRoundtripFlights:
    required: [origin_city, destination_city, departure_date, return_date]
    optional: *round_trip
  FindApartment:
    required: [area, number_of_beds]
    optional: [number_of_baths, furnished, pets_allowed]
  ScheduleVisit:
    required: [property_name, visit_date]
    optional: [area]
  SearchHotel:
    required: [location]
    optional: [check_in_date, check_out_date, number_of_rooms, pets_welcome]
  ReserveHotel:
    required: [hotel_name, location, check_in_date, check_out_date]
    optional: [number_of_rooms, pets_welcome]
  FindMovies:
    optional: [genre, directed_by, location, theater_name, show_type, show_date]
  PlayMovie:
    required: [title]
    optional: [subtitles]
  GetTimesForMovie:
    required: [movie_name, location, show_date]
    optional: [theater_name, show_type]
  LookupMusic:
    optional: [artist, album, genre]
  PlayMedia:
    required: [song_name]
    optional: [artist, album, genre, playback_device]
  GetCarsAvailable:
    required: [pickup_city, pickup_date, pickup_time, dropoff_date]
    optional: [type, pickup_location]
  ReserveCar:
    required: [pickup_location, pickup_date, pickup_time, dropoff_date, type]
    optional: [pickup_city]
  FindRestaurants:
    required: [city, cuisine]
    optional: [price_range, has_live_music, serves_alcohol, date, party_size]
  ReserveRestaurant:
    required: [restaurant_name, city, time]
    optional: [date, party_size, cuisine]
  GetRide:
    required: [destination, number_of_seats, ride_type]
  FindProvider:
    required: [type, city]
  BookAppointment:
    required: [doctor_name, appointment_date, appointment_time]
    optional: [type, city]
  FindAttractions:
    required: [location]
    optional: [category, free_entry, good_for_kids]
  GetWeather:
    required: [city]
    optional: [date]

slots:
  account_type:
    choices: {checking: [chequing, current], savings: [saving]}
    ask: ["Which account, checking or savings?"]
  airlines:
    choices:
      Air Canada: []
      Air France: []
      Alaska Airlines: [Alaska, Alaska Air]
      American Airlines: [American, AA]
      British Airways: [BA]
      Delta Airlines: [Delta, Delta Air Lines]
      Emirates: []
      JetBlue: [Jet Blue]
      Lufthansa: []
      Southwest Airlines: [Southwest]
      United Airlines: [United]
    ask: ["Which airline?"]
  album: {ask: ["Which album?"]}
  amount: {type: money, ask: ["How much shall I send?", "What amount?"]}
  appointment_date: {type: date, ask: ["Which day suits you for the appointment?"]}
  appointment_time: {type: time, ask: ["What time suits you for the appointment?"]}
  area: {ask: ["Where would you like to live?", "In which area?"]}
  artist: {ask: ["By which artist?"]}
  category: {}
  check_in_date: {type: date, ask: ["When do you check in?"]}
  check_out_date: {type: date, ask: ["When do you check out?"]}
  city: {ask: ["In which city?", "Where shall I look?"]}
  cuisine: {ask: ["What kind of food would you like?", "Which cuisine?"]}
  date: {type: date, ask: ["For which day?", "On what date?"]}
  departure_date: {type: date, ask: ["Which day do you leave?", "When would you like to travel?"]}
  departure_time: {type: time, ask: ["What time do you want to leave?"]}
  destination: {ask: ["Where are you going?", "Where to?"]}
  destination_city: {ask: ["Where are you flying to?"]}
  directed_by: {ask: ["By which director?"]}
  doctor_name: {ask: ["Which doctor would you like to see?"]}
  dropoff_date: {type: date, ask: ["When will you bring the car back?"]}
  event_date: {type: date, ask: ["For which day in your calendar?"]}
  event_location: {ask: ["Where does it take place?"]}
  event_name: {ask: ["What is the event called?", "Which event?"]}
  event_time: {type: time, ask: ["What time does it start?"]}
  event_type:
    choices: {Music: [concert, concerts, live music], Sports: [game, games, sport]}
    ask: ["Music or sports?"]
  fare_type:
    choices: {Economy: [], Economy extra: [], Flexible: [flex]}
    ask: ["Which fare: economy, economy extra or flexible?"]
  free_entry: {}
  furnished: {}
  genre: {ask: ["Which genre?"]}
  good_for_kids: {}
  group_size: {type: number, ask: ["How many people are travelling?"]}
  has_live_music: {}
  hotel_name: {ask: ["Which hotel?"]}
  inbound_departure_time: {type: time, ask: ["What time do you want to fly back?"]}
  location: {ask: ["Which city is that in?", "In what town?"]}
  movie_name: {ask: ["Which film do you want the times for?"]}
  number_of_baths: {type: number, ask: ["How many bathrooms?"]}
  number_of_beds: {type: number, ask: ["How many bedrooms?"]}
  number_of_rooms: {type: number, ask: ["How many rooms?"]}
  number_of_seats: {type: number, ask: ["How many seats do you need?", "How many are riding?"]}
  number_of_tickets: {type: number, ask: ["How many tickets?"]}
  origin: {ask: ["Where are you leaving from?"]}
  origin_city: {ask: ["Where are you flying from?"]}
  outbound_departure_time: {type: time, ask: ["What time do you want to fly out?"]}
  party_size: {type: number, ask: ["For how many people?"]}
  passengers: {type: number, ask: ["How many passengers?"]}
  pets_allowed: {}
  pets_welcome: {}
  pickup_city: {ask: ["In which city do you need the car?"]}
  pickup_date: {type: date, ask: ["Which day will you pick it up?"]}
  pickup_location: {ask: ["Where will you pick it up?"]}
  pickup_time: {type: time, ask: ["What time will you pick it up?"]}
  playback_device:
    choices: {TV: [television, telly], kitchen speaker: [kitchen], bedroom speaker: [bedroom]}
    ask: ["On the TV, the kitchen speaker or the bedroom speaker?"]
  price_range:
    choices:
      inexpensive: [cheap, budget, low-cost]
      moderate: [mid-range, moderately priced, reasonably priced, affordable]
      expensive: [fancy, upscale, pricey, high-end]
      very expensive: [really fancy, very high-end]
    ask: ["In what price range?"]
  property_name: {ask: ["Which property would you like to see?"]}
  recipient_account_name: {ask: ["Who is the money for?", "Who shall I send it to?"]}
  recipient_account_type:
    choices: {checking: [], savings: []}
    ask: ["Into their checking or their savings?"]
  refundable: {}
  restaurant_name: {ask: ["Which restaurant?", "Where would you like to eat?"]}
  return_date: {type: date, ask: ["When do you come back?"]}
  ride_type:
    choices: {Pool: [shared, carpool], Regular: [standard, normal], Luxury: [premium, fancy]}
    ask: ["Pool, regular or luxury?"]
  seating_class:
    choices: {Economy: [coach, economy class], Premium Economy: [], Business: [business class], First Class: []}
    ask: ["In which class?"]
  serves_alcohol: {}
  show_date: {type: date, ask: ["Which day do you want to see it?"]}
  show_type:
    choices: {regular: [2D, standard], 3d: [3D], imax: [IMAX]}
    ask: ["Regular, 3D or IMAX?"]
  song_name: {ask: ["Which song?"]}
  subtitles: {}
  theater_name: {ask: ["At which cinema?"]}
  time: {type: time, ask: ["For what time?", "What time would you like the table?"]}
  title: {ask: ["What would you like to watch?"]}
  type:
    choices:
      Compact: [small]
      Standard: [midsize, mid-size, medium]
      Full-size: [full size, large, big]
      Dermatologist: [skin doctor, skin specialist]
      ENT Specialist: [ENT, ENT doctor, "ear, nose and throat doctor", ear doctor]
      General Practitioner: [GP, family doctor, primary care doctor, general physician]
      Gynecologist: [gynaecologist, OB-GYN, obgyn, gyno]
      Ophthalmologist: [eye doctor, eye specialist]
    ask: ["What size of car: compact, standard or full-size?", "What kind of doctor do you need?"]
  visit_date: {type: date, ask: ["Which day would you like to visit?"]}
