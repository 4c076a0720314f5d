"""Training's functions, for conversations in the public form."""

from hf_mtslu.data.annotations import AnnotatedConversation
from hf_mtslu.training.value_rules import derive_value_rules


def annotate_conversations(conversations):
    return list(map(AnnotatedConversation.from_dict, conversations))


def learn_value_rules(conversations, *arguments, **options):
    return derive_value_rules(annotate_conversations(conversations), *arguments, **options)
