# Model-written values for the lines of `requests.yml`. Commas part them, and "words=value" gives words another value.
city origin destination origin_city destination_city pickup_city location area: >
  Albuquerque, Amarillo, Anchorage, Ann Arbor, Asheville, Aspen, Atlanta, Augusta, Austin, Baltimore, Baton Rouge, Bend,
  Billings, Birmingham, Boise, Boston, Boulder, Bozeman, Brooklyn, Buffalo, Burlington, Cambridge, Cedar Rapids,
  Charleston, Charlotte, Chattanooga, Chicago, Cincinnati, Cleveland, Colorado Springs, Columbus, Corpus Christi, Dallas,
  Dayton, Denver, Des Moines, Detroit, Duluth, Durham, El Paso, Eugene, Fargo, Flagstaff, Fort Collins, Fort Lauderdale,
  Fort Worth, Gainesville, Grand Rapids, Green Bay, Hartford, Hoboken, Honolulu, Houston, Indianapolis, Ithaca,
  Jacksonville, Jersey City, Kansas City, Key West, Knoxville, Las Vegas, Vegas=Las Vegas, Lexington, Little Rock,
  Louisville, Lubbock, Madison, Manhattan, Memphis, Miami, Miami Beach, Milwaukee, Minneapolis, Missoula, Myrtle Beach,
  Nashville, New Haven, New Orleans, New York, NYC=New York, Newark, Norfolk, Oklahoma City, Omaha, Orlando, Palm Springs,
  Pasadena, Philly=Philadelphia, Phoenix, Pittsburgh, Portland, Providence, Queens, Raleigh, Reno, Richmond, Rochester,
  Salem, Salt Lake City, San Antonio, Santa Barbara, Santa Fe, Santa Monica, Savannah, Scottsdale, Seattle, Sioux Falls,
  Spokane, Springfield, St. Louis, St Paul, Syracuse, Tacoma, Tallahassee, Tampa, Toledo, Tucson, Tulsa, Virginia Beach,
  Wichita, Oakland, San Jose, Los Angeles, LA=Los Angeles, SF=San Francisco, Calgary, Edmonton, Halifax, Montreal, Ottawa,
  Quebec City, Toronto, Vancouver, Winnipeg, Aberdeen, Belfast, Brighton, Bristol, Cardiff, Cork, Dublin, Edinburgh,
  Glasgow, Leeds, Liverpool, London, Manchester, Milton Keynes, Newcastle, Nottingham, Oxford, Sheffield, York, Amsterdam,
  Antwerp, Athens, Barcelona, Bergen, Berlin, Bologna, Bordeaux, Brussels, Budapest, Cologne, Copenhagen, Florence,
  Frankfurt, Geneva, Hamburg, Helsinki, Istanbul, Krakow, Lisbon, Lyon, Madrid, Marseille, Milan, Munich, Naples, Oslo,
  Paris, Porto, Prague, Reykjavik, Riga, Rome, Rotterdam, Seville, Stockholm, Tallinn, The Hague, Valencia, Venice, Vienna,
  Warsaw, Zurich, Abu Dhabi, Accra, Addis Ababa, Cairo, Cape Town, Casablanca, Doha, Dubai, Johannesburg, Lagos,
  Marrakech, Tel Aviv, Bali, Bangalore, Bangkok, Beijing, Chennai, Chiang Mai, Hanoi, Ho Chi Minh City, Hong Kong,
  Jakarta, Karachi, Kyoto, Manila, Mumbai, Osaka, Pune, Seoul, Shanghai, Singapore, Taipei, Tokyo, Adelaide, Auckland,
  Brisbane, Melbourne, Perth, Sydney, Wellington, Bogota, Buenos Aires, Cancun, Guadalajara, Havana, Lima, Medellin,
  Mexico City, Panama City, Quito, Rio de Janeiro, San Juan, Santiago, São Paulo
recipient_account_name: >
  Aaron, Abdul, Aisha, Alex, Alice, Amara, Amy, Andre, Ann, Anna, Arjun, Ben, Beth, Bianca, Bob, Brian, Carlos, Carmen,
  Charlie, Chen, Chloe, Chris, Dan, Daniela, Dave, Deepak, Diego, Dmitri, Elena, Eli, Emily, Emma, Eric, Fatima, Felix,
  Fiona, Frank, Gabe, George, Grace, Greg, Hannah, Hassan, Helen, Hiro, Ian, Ingrid, Isabel, Jack, Jake, Jamal, James,
  Jen, Jess, Joe, John, Jorge, Josh, Julia, Karen, Kate, Keisha, Kevin, Kim, Kofi, Lars, Laura, Leo, Liam, Lily, Linda,
  Lisa, Lucy, Luis, Marco, Maria, Mark, Matt, Maya, Mei, Mike, Mohammed, Nadia, Nick, Nina, Noah, Olga, Olivia, Omar,
  Pablo, Paul, Pete, Priya, Rachel, Raj, Rob, Rosa, Ryan, Sam, Sarah, Sean, Sofia, Steve, Tariq, Tom, Tyler, Uma, Victor,
  Wei, Will, Yuki, Zoe, Mom, Dad, Grandma, Grandpa, Aunt Sue, Uncle Ray, Mr. Patel, Mrs. Alvarez, John Smith, Maria Lopez,
  David Kim, Sarah O'Brien, Anil Gupta, Emma Larsen, Tom Becker, Li Na, Jane Doyle, Kwame Mensah, Paul van Dijk
relatives: >
  mom, dad, mum, sister, brother, son, daughter, wife, husband, landlord, roommate, cousin, niece, nephew, neighbor,
  babysitter, girlfriend, boyfriend, mother, father
doctor_name: >
  Dr. Patel, Dr. Nguyen, Dr. Smith, Dr. Garcia, Dr. Cohen, Dr. Okafor, Dr. Lee, Dr. Rossi, Dr. Khan, Dr. Novak, Dr. Brown,
  Dr Chen, Dr Miller, Dr Singh, Dr Adams, Dr Tanaka, Dr Lopez, Dr Murphy, Dr Haddad, Dr Weiss, Dr Park, Dr Evans,
  Doctor Wong, Doctor Jones, Doctor Ali, Doctor Fischer, Doctor Silva, Doctor Green, Dr. Sarah Levin, Dr. James Porter,
  Dr. Anita Rao, Dr Maria Santos, Dr Tom O'Neill, Doctor Emily Hart, Dr. Kowalski, Dr. Abrams, Dr Ivanova, Dr. Young
restaurant_name: >
  Olive Garden, Nobu, Chipotle, Red Lobster, The Cheesecake Factory, Luigi's, Mario's Trattoria, Golden Dragon, Jade Palace,
  Blue Fig, The Rusty Spoon, Casa Oaxaca, El Farolito, Taj Mahal, Bombay House, Sakura, Little Saigon, Le Petit Bistro,
  Chez Pierre, The Capital Grille, Ruth's Chris, Joe's Crab Shack, Maggiano's, Benihana, P.F. Chang's, Nando's, Wagamama,
  Dishoom, The Ivy, Zuni Cafe, Balthazar, Carbone, Franklin Barbecue, The Copper Pot, Harbor House, Oak and Ember,
  Salt & Vine, La Piazza, Bella Napoli, Osteria Mozza, Thai Orchid, Seoul Garden, Mama Rosa's, The Green Table, Fog City,
  Lucky Noodle, Silver Moon, Red Rooster, Black Sheep, Tony's, Giovanni's, Murphy's Pub, The Boathouse, Cedar Grill,
  Sushi Zen, Cafe Luna, Pho 88, Bistro 21, Texas Roadhouse, Outback, Applebee's, Denny's, Morton's, Canlis, Alinea,
  The French Laundry, Gramercy Tavern, Momofuku, Wild Ginger, Juniper, Saffron, Marigold, The Old Mill, Fisherman's Catch
cuisine: >
  Italian, Thai, Mexican, Chinese, Japanese, Indian, Korean, Vietnamese, Greek, French, Spanish, Turkish, Lebanese,
  Ethiopian, Peruvian, Brazilian, Cuban, Caribbean, Jamaican, Moroccan, Persian, German, Polish, Filipino, Malaysian,
  Nepalese, Mediterranean, Middle Eastern, Cajun, Southern, Tex-Mex, vegan, vegetarian, halal, kosher, gluten-free, seafood,
  sushi, pizza, ramen, barbecue, BBQ, burger, steak, taco, tapas, dim sum, Korean BBQ, noodle, curry, hot pot, soul food
dishes: >
  sushi, pizza, ramen, tacos, burgers, pho, pasta, dumplings, barbecue, steak, seafood, falafel, curry, dim sum, tapas,
  wings, fried chicken, pancakes, oysters, burritos, noodles, kebabs, fish and chips, Thai, Indian, Chinese, Mexican, Italian
hotel_name: >
  Hilton, Marriott, Hyatt, Hyatt Regency, Grand Hyatt, Sheraton, Westin, Ritz, Ritz-Carlton, Four Seasons, Holiday Inn,
  Holiday Inn Express, Best Western, Motel 6, Super 8, Hampton Inn, Comfort Inn, La Quinta, Radisson, Novotel, Ibis,
  Premier Inn, Travelodge, Fairmont, Waldorf Astoria, Plaza, Savoy, Bellagio, MGM Grand, Ace Hotel, Hotel Indigo,
  Hotel Monaco, Park Plaza, Crowne Plaza, DoubleTree, Embassy Suites, Residence Inn, Omni, Kimpton, InterContinental,
  Mandarin Oriental, Seaside Inn, Riverside Lodge, Grand Hotel, Harbor View Hotel, Hotel Bristol, Maple Leaf Motel
property_name: >
  Maple Court, Oakwood Apartments, The Willows, Parkside Towers, Cedar Ridge, Lakeview Terrace, Sunset Villas,
  Riverbend Apartments, The Meridian, Elm Street Lofts, Harbor Point, Pine Hill Apartments, Avalon Heights, Stonegate,
  Brookside Commons, The Landing, Foxglove Gardens, Highland Park Residences, Magnolia Place, Canal Lofts, Aspen Grove,
  Kingsley House, Birch Manor, Westgate Flats, The Beacon, Orchard Square
places: >
  airport, train station, bus station, mall, hospital, stadium, convention center, office, library, beach, museum, zoo,
  university, gym, ferry terminal, city center, arena, harbor, pharmacy, post office, Hilton, Marriott, Space Needle,
  Empire State Building, Art Institute, Apple Store, Golden Gate Bridge, Eiffel Tower, farmers market, high school
addresses: >
  12 Elm Street, 450 Main St, 88 Park Avenue, 1600 Oak Lane, 7 Harbour Road, 2301 Mission Street, 95 King Street West,
  310 Maple Drive, 54 Queen St, 720 Broadway, 19 Church Road, 1428 Sunset Blvd, 5th and Main, 33 Lakeshore Drive,
  Central Park, Union Station, Grand Central, Times Square, JFK, LAX, Heathrow, O'Hare, Penn Station, King's Cross, Costco,
  Walmart, Target, Fenway Park, Wrigley Field, Pier 39, Chinatown, downtown, Logan Airport, Pike Place Market, City Hall,
  Madison Square Garden, St. Mary's Hospital, Terminal 2, Whole Foods, Piccadilly Circus, Soho, Navy Pier, Market Street
pickup_location: >
  airport, train station, downtown office, JFK, LAX, Heathrow, O'Hare, Logan Airport, Union Station, Denver Airport,
  Miami International Airport, Gatwick, SeaTac, Dulles, Newark Airport, Orlando airport, Central Station, Schiphol,
  Dublin Airport, Sky Harbor, LaGuardia, Tampa airport, cruise terminal
event_location: >
  Starbucks, Room 4, Conference Room B, the office, the library, the gym, City Hall, Central Park, 12 Elm Street,
  450 Main St, 88 Park Avenue, the community center, Cafe Luna, Lincoln High School, the clinic, headquarters, Zoom,
  Mom's house, Riverside Park, the town hall, Luigi's, Building 7, St. Mary's Church, the studio, Blue Bottle
appointments: >
  dentist, dentist appointment, doctor's appointment, team meeting, staff meeting, standup, budget review, sprint planning,
  lunch with Sam, lunch with Priya, dinner with Mom, coffee with Alex, drinks with Tom, call with the bank, call with Jen,
  meeting with Carlos, meeting with the lawyer, yoga, yoga class, piano lesson, soccer practice, haircut, gym, book club,
  job interview, interview, parent-teacher conference, birthday party, Emma's birthday party, vet appointment, oil change,
  car service, board meeting, project kickoff, client call, one-on-one, date night, swim lesson, physio, therapy,
  school play, choir rehearsal, tennis, study group, product demo, design review, wedding rehearsal, eye exam, massage,
  team lunch, brunch, quarterly review, flu shot, guitar practice, house viewing, Dad's retirement party, workshop, meeting
event_name: >
  Taylor Swift, Coldplay, Beyoncé, Ed Sheeran, Metallica, Billie Eilish, Bad Bunny, Foo Fighters, Pearl Jam, Adele, Drake,
  Bruno Mars, Dua Lipa, Radiohead, Green Day, Harry Styles, Kendrick Lamar, Imagine Dragons, Arctic Monkeys, Elton John,
  Red Hot Chili Peppers, Olivia Rodrigo, Luke Combs, Phish, Iron Maiden, Lady Gaga, Bruce Springsteen, Hamilton, Wicked,
  Cirque du Soleil, Lollapalooza, Coachella, Norah Jones, Hozier, Tame Impala, Post Malone, Chris Stapleton, Blackpink,
  Lakers vs Celtics, Yankees vs Red Sox, Arsenal vs Chelsea, Cubs vs Cardinals, Bears vs Packers, Swan Lake, U2, Muse
teams: >
  Lakers, Celtics, Knicks, Bulls, Warriors, Yankees, Red Sox, Cubs, Dodgers, Mets, Astros, Braves, Packers, Cowboys, Eagles,
  Chiefs, Broncos, Steelers, Bruins, Maple Leafs, Blackhawks, Mariners, Sounders, Raptors, Nuggets, Spurs, Blue Jays, Rangers
music_categories: >
  jazz=Jazz, rock=Rock, pop=Pop, country=Country, blues=Blues, hip hop=Hip Hop, hip-hop=Hip Hop, rap=Hip Hop,
  classical=Classical, metal=Metal, folk=Folk, reggae=Reggae, indie=Indie, punk=Punk, electronic=Electronica
sport_categories: >
  baseball=Baseball, basketball=Basketball, football=Football, soccer=Soccer, hockey=Hockey, tennis=Tennis, rugby=Rugby,
  cricket=Cricket, NBA=Basketball, NFL=Football
artist: >
  Taylor Swift, Coldplay, Beyoncé, Ed Sheeran, Metallica, Billie Eilish, Bad Bunny, Foo Fighters, Adele, Drake, Queen,
  The Beatles, The Rolling Stones, Pink Floyd, Led Zeppelin, Fleetwood Mac, David Bowie, Prince, Madonna, Michael Jackson,
  Stevie Wonder, Bob Dylan, Bob Marley, Miles Davis, John Coltrane, Nina Simone, Aretha Franklin, Johnny Cash, Dolly Parton,
  Elvis, Frank Sinatra, Nirvana, Radiohead, Oasis, ABBA, AC/DC, U2, Daft Punk, Eminem, Rihanna, Kendrick Lamar, Dua Lipa,
  The Weeknd, Harry Styles, Bruno Mars, Lady Gaga, Shakira, BTS, SZA, Lizzo, Lorde, Hozier, Norah Jones, Amy Winehouse,
  Whitney Houston, Elton John, Billy Joel, Bruce Springsteen, Arctic Monkeys, Tame Impala, Lana Del Rey, Ariana Grande,
  Mozart, Bach, Beethoven, Chopin, Guns N' Roses, Bon Jovi, Green Day, Linkin Park, Joni Mitchell, Marvin Gaye, Toto
song_name: >
  Bohemian Rhapsody, Hey Jude, Let It Be, Yesterday, Imagine, Hotel California, Stairway to Heaven, Billie Jean, Thriller,
  Smells Like Teen Spirit, Wonderwall, Dancing Queen, Shape of You, Blinding Lights, Rolling in the Deep, Hello, Yellow,
  Shake It Off, Bad Guy, Uptown Funk, Despacito, Sweet Caroline, Sweet Child O' Mine, Hallelujah, Jolene, Ring of Fire,
  Respect, Superstition, What a Wonderful World, Fly Me to the Moon, Take Five, Creep, Lose Yourself, Umbrella, Halo,
  Levitating, Watermelon Sugar, Viva la Vida, Mr. Brightside, Don't Stop Believin', Livin' on a Prayer, Back in Black,
  Here Comes the Sun, Tiny Dancer, Piano Man, Born to Run, Dreams, Landslide, Heroes, Under Pressure, Get Lucky, Africa,
  Take On Me, Eye of the Tiger, I Will Survive, Stand by Me, Lean on Me, Three Little Birds, Clair de Lune, Für Elise,
  Baby Shark, Let It Go, Old Town Road, Fast Car, Blue Moon, Midnight Train to Georgia, Fields of Gold, November Rain,
  Summertime, Wish You Were Here, Seven Nation Army, Crazy in Love, Good Vibrations, Brown Eyed Girl, Moon River, Flowers
album: >
  Abbey Road, Rumours, Thriller, Kind of Blue, Nevermind, OK Computer, Back to Black, Dark Side of the Moon, Lemonade,
  Folklore, Midnights, Blue, Purple, Discovery, Born in the USA, Pet Sounds, The Wall, Revolver, Graceland, Tapestry, Divide,
  Future Nostalgia, After Hours, Parachutes, Hounds of Love, London Calling, A Love Supreme, Random Access Memories, Sour
music_genres: >
  jazz, rock, pop, country, blues, hip hop, rap, classical, metal, heavy metal, folk, reggae, indie, punk, techno, house,
  soul, funk, R&B, disco, lo-fi, K-pop, classic rock, salsa, gospel, ambient, bluegrass, opera, electronic, Latin, acoustic
genre: >
  comedy, horror, action, thriller, drama, romance, romantic comedy, rom-com, sci-fi, science fiction, fantasy, animated,
  documentary, western, mystery, crime, war, adventure, family, musical, superhero, scary, funny, romantic, anime, kids
film_kinds: >
  comedies, thrillers, dramas, westerns, documentaries, musicals, rom-coms, mysteries, cartoons, romances, horror, sci-fi
title movie_name: >
  Dune, Dune Part Two, Oppenheimer, Barbie, Inception, Interstellar, The Matrix, Titanic, Avatar, Frozen, Moana, Coco,
  Encanto, Toy Story, Finding Nemo, Shrek, Up, Inside Out 2, The Lion King, Jurassic Park, Jaws, Alien, Star Wars,
  The Godfather, Pulp Fiction, Goodfellas, Fight Club, Forrest Gump, Gladiator, The Dark Knight, The Batman, Spider-Man,
  Black Panther, Iron Man, The Avengers, Deadpool, Top Gun, Top Gun Maverick, Mission Impossible, John Wick, Die Hard,
  Mad Max, Casablanca, Parasite, Get Out, Knives Out, La La Land, Mamma Mia, Mean Girls, Home Alone, Back to the Future,
  Harry Potter, The Lord of the Rings, The Shining, Psycho, Spirited Away, Paddington 2, Wonka, Poor Things, Past Lives,
  The Princess Bride, Groundhog Day, Notting Hill, Love Actually, Blade Runner, The Shawshank Redemption, Ghostbusters,
  A Quiet Place, Despicable Me, Kung Fu Panda, The Wild Robot, Nosferatu, Superman, Little Women, No Time to Die, Rocky
directed_by: >
  Christopher Nolan, Nolan, Steven Spielberg, Spielberg, Martin Scorsese, Scorsese, Quentin Tarantino, Tarantino,
  Greta Gerwig, Wes Anderson, Denis Villeneuve, Jordan Peele, Alfred Hitchcock, Hitchcock, Stanley Kubrick, Kubrick,
  Ridley Scott, James Cameron, Sofia Coppola, Spike Lee, Tim Burton, David Fincher, Bong Joon-ho, Hayao Miyazaki,
  Kathryn Bigelow, Guillermo del Toro, Clint Eastwood, Peter Jackson, Ang Lee, Jane Campion, David Lynch, Taika Waititi
theater_name: >
  AMC, Regal, Cinemark, Odeon, Vue, Cineworld, Alamo Drafthouse, AMC Empire 25, Regal Union Square, Landmark Theatre, Rialto,
  Roxy, Paramount, Grand Lake Theater, Century 16, Cineplex, Showcase Cinemas, Majestic, Angelika, Orpheum, Harkins, Ritz
party_size group_size passengers number_of_seats number_of_tickets: >
  1, one=1, 2, 2, two=2, two=2, 3, 3, three=3, three=3, 4, 4, four=4, four=4, 5, five=5, 6, six=6
number_of_beds number_of_baths number_of_rooms: 1, one=1, 2, two=2, 2, two=2, 3, three=3, 1, one=1, 3, three=3, 4, four=4
tickets: 1, one=1, 2, two=2, a pair of=2, a couple of=2, 3, three=3, 4, four=4, 5, five=5, 6, six=6, 7, seven=7, 8, eight=8
company: >
  just me=1, only me=1, just myself=1, me alone=1, me and my wife=2, me and my husband=2, my wife and me=2,
  my partner and I=2, me and a friend=2, me and my girlfriend=2, my boyfriend and me=2, me and my son=2, my mom and me=2,
  me and my sister=2, me and a colleague=2, both of us=2, the two of us=2, a couple=2, me plus one=2, the three of us=3,
  me and two friends=3, me and 2 others=3, me and my parents=3, me and my two kids=3, the four of us=4,
  me and three friends=4, me and 3 coworkers=4, a family of four=4, two couples=4, two adults and two kids=4,
  the five of us=5, me and four friends=5, a family of five=5, the six of us=6, a group of six=6
cars: Compact, Standard, Full-size
doctors: Dermatologist, ENT Specialist, General Practitioner, Gynecologist, Ophthalmologist
home: home
airports: JFK, ORD, DFW, BOS, SEA, DEN, MIA, LHR, CDG, EWR, PDX, YYZ, AMS, Heathrow, Gatwick, LaGuardia, Boston, Dallas, Rome
