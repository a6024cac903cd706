"""Kinds of conduct: what a post does with the case, the votes and the other speakers."""

from normsim.norms.kinds.conduct import moves, order, quantified

KINDS = (*quantified.KINDS, *order.KINDS, *moves.KINDS)
