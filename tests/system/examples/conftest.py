"""What a newcomer runs first: the example shop, the sample sale, and the code in the documentation."""

import pytest

from support import manual


@pytest.fixture
def code_block():
    """code_block(page, language, holding) gives the one block of that language that holds that text."""
    def code_block(page, language, holding):
        [block] = [block for block in manual.blocks(page, language) if holding in block]
        return block

    return code_block
