"""A live assistant that books tables. The model keeps the form, and this program has only the business's rules.

python examples/booking_assistant.py          # a scripted customer
python examples/booking_assistant.py --live   # you type the answers
"""

import json
import sys

import hf_mtslu

EXTRA_REQUIRED_SLOTS = ["date", "party_size"]  # in addition to the schema's
LAST_SEATING = "21:30"
SCRIPT = [
    "I'd like a table at Golden Lantern tomorrow",
    "San Jose",
    "10 pm",
    "Half past 7 in the evening",
    "Four",
]

nlu = hf_mtslu.load("assistant")
chat = nlu.conversation()


def send_reply(text: str, **action) -> None:
    print("assistant:", text)
    chat.add(text, role="assistant", **action)


send_reply("How can I help?")
for line in sys.stdin if "--live" in sys.argv else SCRIPT:
    print("      you:", line.strip())
    result = chat.add(line.strip())
    booking = result["dialogue_state"]
    missing = result["missing"] + [slot for slot in EXTRA_REQUIRED_SLOTS if slot not in booking]
    if result["task"] != "ReserveRestaurant":
        send_reply("I can book you a table.")
    elif booking.get("time", "") > LAST_SEATING:
        send_reply(
            f"The last seating is at {LAST_SEATING}. What time would you like?", sets={"time": None}, asks="time"
        )
    elif missing:
        send_reply(nlu.declarations.slots[missing[0]].ask[0], asks=missing[0])
    else:
        send_reply("Your table is booked.", done=True)
        print(json.dumps(booking))
