"""Analysis of chat logs: intents, topics, changes over time and failure signals."""
