"""How the module `evidence` finds rules in a transcript. Any module may use `mine` and `weigh`.

`miner` proposes rules, `verdicts` reads how each post fared, and `search` finds the sets of rules
that explain this. `learner` runs the three over an episode, and `advice` acts on the result.
"""

from normsim.agents.mining.candidates import Candidate, Posterior
from normsim.agents.mining.learner import mine
from normsim.agents.mining.search import weigh

__all__ = ["Candidate", "Posterior", "mine", "weigh"]
