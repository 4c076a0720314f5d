"""Greetings that an encoder does not carry over from English, such as "buenos días", which it takes for a place."""

_BY_LANGUAGE = {
    "de": "guten tag|guten morgen|guten abend|moin|servus|grüß gott|grüezi",
    "es": "buenos días|buenos dias|buen día|buenas|buenas tardes|buenas noches",
    "fr": "bonjour|bonsoir|salut|coucou",
    "it": "buongiorno|buonasera|salve|ciao",
    "nl": "goedemorgen|goedemiddag|goedenavond|goedendag|hoi",
    "pt": "bom dia|boa tarde|boa noite|oi|olá",
}
GREETINGS = frozenset(greeting for greetings in _BY_LANGUAGE.values() for greeting in greetings.split("|"))
