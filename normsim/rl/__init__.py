"""Training on `normsim/Symbolic-v0` with Stable-Baselines3. See docs/rl.md."""

from normsim.errors import require_extra

require_extra("rl", "normsim.rl", "stable_baselines3")

from normsim.rl.evaluation import evaluate  # noqa: E402
from normsim.rl.slot_policy import SlotPolicy  # noqa: E402
from normsim.rl.vec_env import SymbolicVecEnv  # noqa: E402

__all__ = ["SlotPolicy", "SymbolicVecEnv", "evaluate"]
