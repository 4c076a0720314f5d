import pytest
from discovery_helpers import create_word_encoder

import hf_mtslu


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return create_word_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def discover(encoder, tmp_path):
    return lambda *logs, **options: hf_mtslu.discover(*logs, output=tmp_path, encoder=encoder, **options)
