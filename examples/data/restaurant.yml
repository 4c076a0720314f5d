intents:
  book_table:
    examples:
      - I'd like to book a table
      - A table for [four](guests) on [Friday](day), please
      - Can we come and eat [tomorrow](day) at [8 pm](time)?
      - Do you have room for [two](guests) on the [terrace](seating)?
    required: [day, time, guests]
    optional: [seating]
  opening_hours:
    examples:
      - When are you open?
      - What time do you close?
      - Are you open on holidays?
slots:
  day: {type: date, ask: "For which day?"}
  time: {type: time, ask: "At what time?"}
  guests: {type: integer, ask: "For how many people?"}
  seating: {choices: {terrace: [outside], bar: []}}
