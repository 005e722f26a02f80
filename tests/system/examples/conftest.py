"""What a newcomer runs first: the example shop, the sample sale, and the code in the documentation."""

import re

import pytest

from support import REPOSITORY


@pytest.fixture
def code_block():
    """code_block(page, language, holding) gives the one block of that language that holds that text."""
    def code_block(page, language, holding):
        blocks = re.findall(rf"^```{language}\n(.*?)^```", (REPOSITORY / page).read_text(), re.M | re.S)
        [block] = [block for block in blocks if holding in block]
        return block

    return code_block
