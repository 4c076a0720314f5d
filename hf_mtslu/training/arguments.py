"""The hyperparameters of training, grouped by the stage that reads them. `options.py` has what a user can set.

A field named `*_rate` in `AugmentationArguments` is a probability. An `epoch_budget` is divided by the square root of
the number of training messages to give the number of epochs.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrainerArguments:
    """The training loop and its optimizer."""

    warmup_ratio: float = 0.05
    max_grad_norm: float = 1.0
    # Later weights are kept unless they trail the best by noise / sqrt(n) + errors / n, on n validation messages.
    score_tolerance_noise: float = 0.2
    score_tolerance_errors: int = 2
    min_step_count: int = 400  # tiny data gets as many epochs as this takes
    max_segment_length: int = 100  # messages; a longer conversation is split
    segment_overlap: int = 20  # unlabelled messages of context before each segment
    refit_epoch_divisor: int = 5  # the refit stage runs the first stage's epochs divided by this
    refit_lr_multiplier: float = 0.5
    muon_momentum: float = 0.95
    muon_update_rms: float = 0.2  # equal to AdamW's, so that one learning rate serves both
    # The learning rate of a pretrained transformer is multiplied by (reference size / hidden size) ** exponent.
    encoder_reference_size: int = 384
    encoder_lr_exponent: float = 1.5

    def get_encoder_lr_multiplier(self, hidden_size: int) -> float:
        return (self.encoder_reference_size / max(hidden_size, self.encoder_reference_size)) ** self.encoder_lr_exponent


@dataclass(frozen=True)
class CalibrationArguments:
    """Temperature scaling, and the out-of-scope threshold of a network."""

    batch_size: int = 500  # messages
    prior_weight: float = 4  # of the L2 penalty that holds a correction near zero on little data
    max_iterations: int = 25  # of L-BFGS
    oos_false_positive_rate: float = 0.016  # on each role's validation messages
    default_oos_threshold: float = 0.5
    max_oos_threshold: float = 0.99
    oos_prior_count: int = 60  # on n validation messages the threshold is at least min(default, this / n)


@dataclass(frozen=True)
class LabelArguments:
    """Loss weights by labeller, and priors from the labels that occur together."""

    llm_weight: float = 0.8  # a person's label has weight 1
    model_weight: float = 0.5  # active learning selects a model's worst predictions, so these count least
    min_validation_message_count: int = 30  # from one labeller, before less trusted ones are left out of validation
    slot_prior_decay: int = 3  # an unseen intent-slot pair has the prior 1 / (1 + this * the intent's messages)
    min_slot_prior: float = 0.002
    min_intent_count_for_topics: int = 10  # messages of an intent, before its other topics are ruled out


@dataclass(frozen=True)
class VocabularyArguments:
    """The choice of vocabulary, and transfer from the pretrained base."""

    max_word_count: int = 30_000  # of a vocabulary that is built from the training text
    # The multilingual encoder is chosen if the English one splits more words, or more are in another script.
    max_split_word_ratio: float = 0.2
    max_non_latin_word_ratio: float = 0.02
    min_shared_piece_count: int = 2000  # to fit a linear map between two embedding tables
    mapping_diagonal_scale: float = 1.01  # the ridge penalty of that map
    imprinting_message_count: int = 2000


@dataclass(frozen=True)
class MemoryNetworkArguments:
    """The network that `fast`, `few-shot` and `accurate` share."""

    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    request_head_lr_multiplier: float = 5
    projection_lr_multiplier: float = 0.2
    # Open-domain data (no intents or slots) has subjects that training lacks, so its embeddings change slowly.
    open_domain_projection_lr_multiplier: float = 0.05
    open_domain_embedding_lr_multiplier: float = 0.25
    open_domain_residual_dropout: float = 0.5
    # From the base, the learning rate is multiplied by min(max(messages, minimum) / full, 1) ** exponent.
    base_lr_min_message_count: int = 600
    base_lr_full_message_count: int = 30_000
    base_lr_exponent: float = 0.25
    embedding_std: float = 0.3
    new_embedding_scale: float = 0.1  # relative to `embedding_std`
    max_source_dimension: int = 384  # principal components that are kept of an encoder's embeddings
    min_residual_count: int = 3  # occurrences of a pretrained piece, for it to get a trainable residual
    target_batch_count: int = 40  # per epoch, within the two batch sizes
    min_batch_size: int = 16
    max_batch_size: int = 160
    # Data with slots gains from more epochs, since each epoch substitutes new values.
    slot_epoch_budget: int = 6000
    class_epoch_budget: int = 2000
    base_slot_epoch_budget: int = 5000
    base_class_epoch_budget: int = 1600
    min_epochs: int = 4
    max_epochs: int = 80
    base_max_epochs: int = 25
    min_early_stopping_epochs: int = 4


@dataclass(frozen=True)
class AccurateArguments:
    """The transformer stage of `accurate`."""

    learning_rate: float = 2e-3
    encoder_learning_rate: float = 2e-4
    slot_epoch_budget: int = 4800
    class_epoch_budget: int = 800
    max_epochs: int = 30
    transformer_epoch_budget: int = 1000  # the transformer is most of the cost, and needs fewer passes
    min_transformer_passes: int = 2


@dataclass(frozen=True)
class BaselineArguments:
    """The training settings of one paper."""

    max_epochs: int
    early_stopping_epochs: int
    embedding_std: float
    # In labelled messages. Khatri et al. give no size, and stopping after two epochs needs epochs of many steps.
    min_batch_size: int
    max_batch_size: int
    target_batch_count: int = 150
    learning_rate: float = 1e-3
    max_unknown_word_ratio: float = 0.05  # words seen once train the unknown token, up to this fraction of the text


@dataclass(frozen=True)
class MatcherArguments:
    """Kernel ridge regression over the examples of each intent."""

    max_example_count: int = 6000  # fitting time is cubic in this
    max_conversation_example_count: int = 1500  # beyond this, conversations train the network well enough
    ridge: float = 0.1
    transformer_ngram_weight: float = 0.2  # of the trigram kernel, beside 1 for the sentence kernel
    static_ngram_weight: float = 0.3
    static_dimension: int = 64  # of static vectors from another vocabulary, which may have 250,000 pieces
    # Beside a network, the matcher's weight is the minimum plus the range times the fraction of single utterances.
    min_matcher_weight: float = 0.4
    matcher_weight_range: float = 0.4
    # Added examples: a minimum count, plus a ratio to the user's examples.
    min_joined_count: int = 30
    joined_ratio: float = 0.1
    min_negated_count: int = 20
    negated_ratio: float = 0.15
    gibberish_count: int = 16
    oos_target_penalty: float = 0.5  # subtracted from every intent's target for an out-of-scope example
    generic_oos_max_similarity: float = 0.45  # a generic out-of-scope line this near an in-scope example is dropped
    # An intent is a common one (yes, no, hello) if known phrases are this fraction of it, and it of their uses.
    common_intent_min_coverage: float = 0.2
    common_intent_min_precision: float = 0.7
    # The out-of-scope threshold moves from a prior to this leave-one-out quantile as the examples grow in number.
    oos_false_positive_rate: float = 0.04
    oos_prior_count: int = 250
    oos_prior_threshold: float = 0.4
    oos_prior_median_ratio: float = 0.6
    # With fewer examples per intent than this, the prior shrinks by their ratio to it, raised to the exponent.
    oos_prior_examples_per_intent: int = 10
    oos_prior_exponent: float = 0.6


@dataclass(frozen=True)
class EncoderTuningArguments:
    """Fine-tuning of the matcher's sentence encoder toward the centroid of each intent."""

    epoch_budget: int = 100
    min_epochs: int = 2
    max_epochs: int = 5  # on a dozen examples, more take longer and gain nothing
    min_batch_size: int = 8
    max_batch_size: int = 32
    learning_rate: float = 4e-4
    centroid_learning_rate: float = 2e-3
    warmup_ratio: float = 0.1
    logit_scale: float = 20
    multi_label_bias: float = -3.0
    no_intent_similarity: float = 0.3  # the cosine that a centroid must exceed to beat the "no intent" class
    word_dropout: float = 0.2
    layer_count: int = 3  # the last ones; tuning all of them takes half as long again and gains nothing
    interpolation_weight: float = 0.7  # of the tuned weights, against the pretrained ones
    static_step_count: int = 20
    static_learning_rate: float = 0.01
    static_logit_scale: float = 12
    static_piece_dropout: float = 0.3


@dataclass(frozen=True)
class AugmentationArguments:
    """Data augmentation for the memory network."""

    # Per conversation.
    asr_style_rate: float = 0.4  # lower case with no punctuation
    all_punctuation_rate: float = 0.4  # of those; the others lose only sentence punctuation
    typo_rate: float = 0.15
    intent_switch_rate: float = 0.2  # part of another conversation comes first
    # Per message to which the augmentation applies.
    assistant_asr_style_rate: float = 0.6
    end_punctuation_rate: float = 0.05
    filler_rate: float = 0.1
    unfamiliar_word_multiplier: float = 2  # times the data's out-of-vocabulary rate
    recombination_rate: float = 0.3
    value_substitution_rate: float = 0.5
    count_substitution_rate: float = 0.4
    short_answer_rate: float = 0.35
    count_question_rate: float = 0.3
    oos_message_rate: float = 0.05  # an out-of-scope message is inserted
    fragment_rate: float = 0.015  # the opening of a message, or a number, is inserted
    # Within one augmentation.
    word_typo_rate: float = 0.12
    count_as_word_rate: float = 0.5
    bare_number_rate: float = 0.5  # "7 pm" becomes "7"
    text_fragment_rate: float = 0.75  # the other fragments are numbers
    oos_capitalization_rate: float = 0.7
    oos_keyboard_noise_rate: float = 0.2
    oos_word_salad_rate: float = 0.1  # the rest are real sentences with words replaced
    oos_word_replacement_range: tuple[float, float] = (0.2, 0.8)
    oos_stopword_replacement_rate: float = 0.15
    # A substituted value is invented at the minimum rate plus the slope times the slot's out-of-vocabulary rate.
    min_invented_value_rate: float = 0.05
    invented_value_slope: float = 0.7
    max_invented_value_rate: float = 0.35
    invented_answer_rate: float = 0.25
    blended_word_rate: float = 0.4  # a word of an invented name is made of parts of two words
    unchanged_word_rate: float = 0.15
    # A word cues a count if a count answers over this fraction of the questions with it, and at least this often.
    count_cue_min_precision: float = 0.85
    count_cue_min_count: int = 5
    max_count_question_count: int = 10  # a count that the data asks for this often gets no borrowed questions
    boundary_error_ratio: int = 5  # a word this many times as common beside a slot's spans as in them is mislabelled
    # Single utterances are inserted into conversations, but for this fraction.
    standalone_utterance_rate: float = 0.25
    max_utterance_insertion_rate: float = 0.5


@dataclass(frozen=True)
class SlotTypeArguments:
    """Inference of slot types, categorical slots and parsing styles. A ratio is over one slot's spans or values."""

    max_span_count: int = 300  # distinct spans that are examined
    min_address_ratio: float = 0.8
    min_number_ratio: float = 0.8
    min_calendar_ratio: float = 0.6  # free text such as "lately" is common among dates
    min_unambiguous_ratio: float = 0.25  # "7 pm" is unambiguously a time, and "7" is not
    max_code_ratio: float = 0.1  # this many spans such as "kh 524" show that the numbers are codes too
    max_category_count: int = 64
    min_category_coverage: float = 0.98
    min_frequent_category_coverage: float = 0.9  # from which rare values are dropped from the categories
    singleton_multiplier: float = 1.5  # a categorical slot has at most this * sqrt(values) values that occur once
    max_minority_order_ratio: float = 0.1  # beyond this the labels mix day-first and month-first dates
    min_half_day_odds: int = 9  # for a bare hour to mean one half of the day
    min_nearby_hour_count: int = 5  # where no label has that bare hour


@dataclass(frozen=True)
class SpanStatisticsArguments:
    """Statistics of how labelled spans align with the entities that the grammar extracts."""

    max_message_count: int = 4000
    max_scarce_span_count: int = 150  # of one type; with more, the tagger is more reliable than these statistics
    min_edge_count: int = 3
    min_match_count: int = 5
    min_convention_ratio: float = 0.75  # from which a behaviour is the labels' convention
    max_loose_span_ratio: float = 0.08  # of spans that hold more than a value; beyond it the tagger's edges stand
    max_partial_name_ratio: float = 0.02


@dataclass(frozen=True)
class TrackerTrainingArguments:
    """The hyperparameters of one run of the tracker's network. The defaults are those of pretraining.

    Attributes:
        step_count: The number of optimizer steps.
        batch_size: Turns per step.
        learning_rate: The peak rate of Muon, which trains the matrices, and of AdamW, which trains the rest.
        weight_decay: Applied to the matrices.
        warmup_step_count: The steps over which the rate rises.
        decay_share: The final share of the steps, over which the rate falls linearly to zero.
        save_interval: Seconds between checkpoints.
        worker_count: Processes that build batches; 0 builds them in the training process.
    """

    step_count: int = 6000
    batch_size: int = 96
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    warmup_step_count: int = 150
    decay_share: float = 0.75
    save_interval: float = 120.0
    worker_count: int = 0
    seed: int = 0


TRAINER = TrainerArguments()
CALIBRATION = CalibrationArguments()
LABELLING = LabelArguments()
VOCABULARY = VocabularyArguments()
MEMORY_NETWORK = MemoryNetworkArguments()
ACCURATE = AccurateArguments()
CHEN = BaselineArguments(
    max_epochs=100, early_stopping_epochs=4, embedding_std=1.0, min_batch_size=50, max_batch_size=50
)
KHATRI = BaselineArguments(
    max_epochs=40, early_stopping_epochs=2, embedding_std=0.3, min_batch_size=8, max_batch_size=256
)
MATCHER = MatcherArguments()
ENCODER_TUNING = EncoderTuningArguments()
AUGMENTATION = AugmentationArguments()
SLOT_TYPING = SlotTypeArguments()
SPAN_STATISTICS = SpanStatisticsArguments()
TRACKER_FINE_TUNING = TrackerTrainingArguments(batch_size=24, learning_rate=1e-3, warmup_step_count=20, decay_share=0.9)
