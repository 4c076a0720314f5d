"""Usage: pipecat_client.py BASE_URL TEXT... Prints the reply of Pipecat's OpenAI service to each TEXT as JSON."""

import asyncio
import json
import sys

from pipecat.adapters.schemas.function_schema import FunctionSchema
from pipecat.adapters.schemas.tools_schema import ToolsSchema
from pipecat.frames.frames import FunctionCallsStartedFrame, LLMContextFrame, LLMTextFrame
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.tests.utils import run_test

PROPERTIES = {"guests": {"type": "integer", "description": "The number of guests"}}
TOOLS = ToolsSchema([FunctionSchema("book_table", "Book a table at the restaurant.", PROPERTIES, ["guests"])])


async def handle_call(parameters):
    await parameters.result_callback("booked")


async def main(base_url, *texts):
    messages = [{"role": "system", "content": "You take bookings."}]
    for text in texts:
        service = OpenAILLMService(base_url=base_url, api_key="unused")
        service.register_function("book_table", handle_call)
        messages.append({"role": "user", "content": text})
        context = LLMContext(list(messages), TOOLS)
        frames, _ = await run_test(service, frames_to_send=[LLMContextFrame(context)], start_timeout=60)
        content = "".join(frame.text for frame in frames if isinstance(frame, LLMTextFrame))
        calls = [
            [call.function_name, call.arguments]
            for frame in frames
            if isinstance(frame, FunctionCallsStartedFrame)
            for call in frame.function_calls
        ]
        messages.append({"role": "assistant", "content": content})
        print(json.dumps([content, calls]))


asyncio.run(main(*sys.argv[1:]))
