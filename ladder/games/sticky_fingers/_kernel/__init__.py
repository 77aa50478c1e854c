"""The kernel of Sticky Fingers. It follows _state.py and _observation.py, in the folder above."""

from ladder.games.sticky_fingers._kernel.observation import observe
from ladder.games.sticky_fingers._kernel.packing import Packer, rules_of
from ladder.games.sticky_fingers._kernel.records import RULES, STATE
from ladder.games.sticky_fingers._kernel.rules import apply, copy, start

__all__ = ["RULES", "STATE", "Packer", "apply", "copy", "observe", "rules_of", "start"]
