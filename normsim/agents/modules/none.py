from normsim.agents.module import NormModule


class NoModule(NormModule):
    """The baseline: no advice."""
