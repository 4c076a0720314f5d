coffee_bar:
  drinks/order: records; The drinks in the order; What can I get you?|What would you like to drink?; {quantity} [{size}] {drink}~s [with {milk} milk]|{quantity} {size} {milk} {drink}~s|{quantity} {drink}~s, {size}|{quantity} {drink}~s with {milk} [in {size}]
  drinks.drink: choice latte|cappuccino|americano=black coffee|mocha|flat white|hot chocolate=cocoa|chai|espresso; Kind of drink; Which drink?
  drinks.size: choice small=short|medium=regular|large=big; Cup size; What size?|Small, medium or large?
  drinks.milk: choice whole=full fat|oat|soy=soya|almond|skimmed=skim; Kind of milk; Which milk?|What milk would you like in it?
  drinks.quantity: count 1-4; Number of cups; How many?
  +order_drinks: Order drinks for pickup; drinks first time?; order (some coffee|drinks)|(order|get|grab) {drinks}|I'll have {drinks}|{drinks}, please|a coffee order|I need caffeine|put in a drinks order
  +opening_hours:
bakery:
  goods/order: records; Baked goods to order; What would you like from the bakery?|What shall I put aside?; {count} [{flavour}] {item}~s|{count} {flavour} {item}~s|{count} {item}~s in {flavour}
  goods.item: lookup muffin|cupcake|doughnut|scone|croissant|cookie|tart|eclair|brownie; The product; Which product?
  goods.flavour: choice chocolate=choc|lemon|vanilla|blueberry|plain|almond; Flavour; Which flavour?|What flavour would you like?
  goods.count/number: count 1-12; Number of pieces; How many?
  inscription/inscription/writing: text <message>; Words piped on the cake; What should we write on the cake?|What's the inscription?; saying "{}"|with "{}" on top|It should read {}
  servings/servings: count 6-40; Number of portions; How many should it serve?|How many portions?; for {} people|serving {}|{} slices
  +order_pastries: Reserve pastries; goods date name; order some pastries|(order|reserve) {goods}|Put aside {goods}|place a bakery order|a box of treats
  +order_cake: Order a celebration cake; servings date inscription phone?; order a (birthday|celebration) cake|a custom cake|have a cake made|get a cake for {servings}|We need a cake for a party
sandwich_shop:
  sandwiches/order: records; Sandwiches ordered; Which sandwiches would you like?|What are you having?; {quantity} {filling} (sub|roll|sarnie)~s [on {bread}]|{quantity} {filling} on {bread}|{quantity} {bread} sub~s with {filling}
  sandwiches.filling: choice tuna|turkey|ham|falafel|egg=egg mayo|meatball|cheese=cheddar; Filling; Which filling?
  sandwiches.bread: choice white|wholemeal=brown=whole wheat|rye|sourdough; Bread; Which bread?|What bread do you want that on?
  sandwiches.quantity: count 1-5; How many; How many?
  sides: list choice crisps=chips|coleslaw=slaw|pickles|soup|fruit|cookies|olives; Side dishes; Any sides?|What would you like on the side?; with {} on the side|For sides, {}
  +order_lunch: Order sandwiches; sandwiches sides? delivery payment?; order (lunch|some sandwiches)|(get|order) {sandwiches}|I'm starving, send sandwiches|a lunch delivery|We'd like {sandwiches}
  +track_order:
team_kit:
  garments/order: records; Garments to print; What garments do you need?|What should we print?; {quantity} [{colour}] {garment}~s [in {size}]|{quantity} {size} [{colour}] {garment}~s|{quantity} {garment}~s in {colour}, size {size}
  garments.garment: choice t-shirt=tee|hoodie|polo|jacket|vest|cap; Kind of garment; Which garment?
  garments.colour: lookup <colour>; Fabric colour; Which colour?|In what colour?
  garments.size: choice S=small|M=medium|L=large|XL=extra large; Size; What size?|Which size should that be?
  garments.quantity: count 1-20; Number of pieces; How many?
  +order_kit: Order printed team clothing; garments deadline email express?; order (team kit|printed clothing)|get {garments} printed|have some shirts made|a batch of club merch|Our team needs new kit|order {garments}
  +track_order:
