"""The tracker's decision parameters, which its config stores."""

from typing import NamedTuple


class Calibration(NamedTuple):
    """The tracker's decision parameters. A field named `*_odds` multiplies the network's odds of the named event.

    Attributes:
        temperature: Divides the logits of the slots' decisions and spans.
        value_threshold: A value with a lower probability is unresolved.
        intent_threshold: The probability from which a message requests an intent.
        start_threshold: With no task in progress, the probability from which a request starts an incomplete one.
        confirmation_threshold: The probability from which the act `confirm` is a confirmation.
        act_threshold: The same for `decline` and `cancel`, and for the assistant's acts.
        mention_threshold: The probability from which a span of an assistant's message is kept as an offer.
        party_threshold: The probability of a count without a span, from which a slot counts people.
        bare_answer_share: The least probability that an informing message, which is one value, fills the asked slot.
        lookup_odds: A span that is exactly a lookup, a choice or a match of the pattern.
        mention_odds: A stated or enumerated value is a list's element,
            or the assistant mentions a date or a time of only one slot.
        shared_span_odds: Two slots take the same words.
        unused_value_odds: A statement has a listed value, a code or in a request an entity, and no slot takes it.
        empty_correction_odds: A correction changes no slot.
        party_odds: A slot that counts people takes the size of the group that the message describes.
        asked_odds: A slot that the program has asked for changes.
        unasked_odds: Another slot changes.
        offer_odds: The user takes a value from the assistant's text.
        category_offer_odds: That value is a lone choice, which the assistant has not read back.
        bound_offer_odds: That value is for a slot that is a bound.
        selection_odds: The user takes the alternative that the message identifies. It divides the others' odds.
        acceptance_odds: A message of only accepting words confirms.
        declared_request_odds: A message with a task's listed value or code requests that task.
        entity_request_odds: A message with the type of a required slot requests its task.
        negated_request_odds: A message requests the intent that it forbids.
        ridge_scale: Turns the regression's score of an intent into a logit.
        request_weights: With example lines, the logit that a message is a request is linear in
            the network's logit, the regression's score and 1, with these weights.
        alternative_similarity: The cosine of two tasks' definitions from which a message requests only one of them.
    """

    temperature: float = 1.0
    value_threshold: float = 0.55
    intent_threshold: float = 0.5
    start_threshold: float = 0.25
    confirmation_threshold: float = 0.9
    act_threshold: float = 0.6
    mention_threshold: float = 0.1
    party_threshold: float = 0.2
    bare_answer_share: float = 0.8
    lookup_odds: float = 20.0
    mention_odds: float = 10.0
    shared_span_odds: float = 0.02
    unused_value_odds: float = 0.1
    empty_correction_odds: float = 0.002
    party_odds: float = 20.0
    asked_odds: float = 8.0
    unasked_odds: float = 0.4
    offer_odds: float = 0.3
    category_offer_odds: float = 0.1
    bound_offer_odds: float = 0.0005
    selection_odds: float = 20.0
    acceptance_odds: float = 20.0
    declared_request_odds: float = 50.0
    entity_request_odds: float = 4.0
    negated_request_odds: float = 0.05
    ridge_scale: float = 16.0
    request_weights: tuple[float, float, float] = (0.6, 9.0, -4.0)
    alternative_similarity: float = 0.5
