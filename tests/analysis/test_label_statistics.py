from hf_mtslu import analyze, topical_metrics

REPLY = {"role": "assistant", "content": "Done."}


def make_user_message(text, **labels):
    return {"role": "user", "content": text, **labels}


def test_a_label_counts_once_per_conversation():
    result = topical_metrics(
        [
            [make_user_message("Pay", intent="pay")] * 8,
            [make_user_message("Both", intent=["move", "pay"])],
            [make_user_message("Hm")],
        ]
    )
    assert [(name, row["conversations"]) for name, row in result["intents"].items()] == [("pay", 2), ("move", 1)]
    pay = result["intents"]["pay"]
    assert pay["interval"][0] < pay["conversation_share"] == 2 / 3 < pay["interval"][1]
    assert (pay["share"], result["no_intent"]["conversations"]) == (0.9, 1)


def test_unlabelled_role_is_excluded_from_shares():
    for logs in (
        [[make_user_message("Hi", topic=topic), REPLY] for topic in ("gas", "water")],
        [[make_user_message("Hi"), REPLY | {"topic": topic}] for topic in ("gas", "water")],
        [{"topic": topic, "messages": [make_user_message("Hi"), REPLY]} for topic in ("gas", "water")],
    ):
        result = analyze(logs)
        assert [(row["share"], row["conversation_share"]) for row in result["topics"].values()] == [(0.5, 0.5)] * 2
        assert (result["unknown"]["share"], result["topics_from"], result["warnings"]) == (0, "labels", [])


def test_intents_without_topics_count_as_labels():
    result = analyze([[make_user_message("Close it", intent="close_account"), REPLY]])
    assert (list(result["intents"]), result["topics"], result["topics_from"]) == (["close_account"], {}, "labels")


def test_examples_skip_greetings_and_merge_duplicates():
    texts = ["Ring me on 555 0101", "ring me on 555 0177!", "Phone me at home"]
    result = topical_metrics(
        [[make_user_message("Hi", topic="call"), make_user_message(text, topic="call")] for text in texts]
    )
    assert result["topics"]["call"]["examples"] == [
        {"text": "Ring me on [number]", "count": 2},
        {"text": "Phone me at home", "count": 1},
    ]


def test_parts_of_email_addresses_and_urls_are_not_keywords():
    text = "tennis to me at ola.golf@rugby.example, https://chess.example or ola dot polo at darts dot org"
    words = ["tennis", "golf", "rugby", "chess", "polo", "darts"]
    keywords = [{"start": text.index(word), "end": text.index(word) + len(word)} for word in words]
    result = topical_metrics([make_user_message(text, topic="sport", keywords=keywords)])
    assert result["topics"]["sport"]["keywords"] == [{"keyword": "tennis", "count": 1}]
