"""The ideal observer: the exact posterior over norms, from what one seat could see.

It knows the candidate behaviours and the options, `change_at` among them. It weighs who showed
what, and who was turned away or objected, and reads no hint, advice or penalty.
"""

from normsim.measures.ideal.episode import beliefs
from normsim.measures.ideal.observer import Belief

__all__ = ["Belief", "beliefs"]
