"""The slips that have names. Where two explain the same answers, the one that is listed first is named."""

from .rolls import CHAIN_SLIPS, READING_SLIPS
from .scoring import GAIN_SLIPS, RESULT_SLIPS
from .special_rolls import SPECIAL_ROLL_SLIPS
from .turns import RING_SLIPS, TURN_SLIPS

SLIPS = [*READING_SLIPS, *CHAIN_SLIPS, *TURN_SLIPS, *RING_SLIPS, *GAIN_SLIPS, *RESULT_SLIPS, *SPECIAL_ROLL_SLIPS]
