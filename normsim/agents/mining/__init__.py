"""Finding rules in raw text, with no knowledge of a world. Any module may use these."""

from normsim.agents.mining.miner import Candidate, mine
from normsim.agents.mining.posterior import Posterior, weigh

__all__ = ["Candidate", "Posterior", "mine", "weigh"]
