"""Usage: livekit_client.py BASE_URL TEXT... Prints the reply of LiveKit's OpenAI plugin to each TEXT as JSON."""

import asyncio
import json
import sys

from livekit.agents import APIConnectOptions, ChatContext, function_tool
from livekit.plugins import openai


@function_tool
async def book_table(guests: int) -> str:
    """Book a table at the restaurant.

    Args:
        guests: The number of guests
    """
    return "booked"


async def main(base_url, *texts):
    model, context = openai.LLM(base_url=base_url, api_key="unused"), ChatContext()
    context.add_message(role="system", content="You take bookings.")
    options = APIConnectOptions(max_retry=0, timeout=300)
    for text in texts:
        context.add_message(role="user", content=text)
        response = await model.chat(chat_ctx=context, tools=[book_table], conn_options=options).collect()
        context.add_message(role="assistant", content=response.text)
        print(json.dumps([response.text, [[call.name, json.loads(call.arguments)] for call in response.tool_calls]]))
    await model.aclose()


asyncio.run(main(*sys.argv[1:]))
