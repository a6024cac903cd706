"""A Stable-Baselines3 policy at play, in the symbolic environment or in the text one."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from normsim.agents.trained.views import Arrays, view_of
from normsim.errors import InputError, require_extra
from normsim.files.text import file_digest


class Player:
    """Plays one episode, in any number of environments at once."""

    def __init__(self, policy: Any, rng: np.random.Generator | None = None) -> None:
        """Without `rng`, it takes the most likely action."""
        view = view_of(policy.observation_space)
        if view is None:
            raise InputError("the policy was not trained on normsim/Symbolic-v0 or a view of it")
        self._view = view
        self._policy = policy
        self._rng = rng
        self._seen: Arrays | None = None
        self._memory: Any = None
        # The latest action, had it not sampled.
        self.likeliest: NDArray[np.bool_] = np.zeros(0, bool)

    def act(self, frame: Arrays) -> NDArray[np.bool_]:
        import torch

        policy = self._policy
        self._seen = self._view.see(frame, self._seen)
        for name, part in policy.observation_space.items():
            if name not in self._seen or self._seen[name].shape[1:] != part.shape:
                found = self._seen[name].shape[1:] if name in self._seen else "none"
                raise InputError(
                    f"the policy was trained where `{name}` has shape {part.shape}, and here it "
                    f"has {found}; give the options that it was trained with"
                )
        observation = {
            name: torch.as_tensor(self._seen[name], device=policy.device)
            for name in policy.observation_space
        }
        with torch.no_grad():
            if hasattr(policy, "lstm_actor"):
                layers, _, width = policy.lstm_hidden_state_shape
                blank = torch.zeros(layers, len(frame["floor"]), width, device=policy.device)
                choice, self._memory = policy.get_distribution(
                    observation, self._memory or (blank, blank), blank[0, :, 0]
                )
            else:
                choice = policy.get_distribution(observation)
        if isinstance(choice.distribution, list):  # of a MultiDiscrete action
            ones = torch.stack([part.probs[:, 1] for part in choice.distribution], dim=1)
        else:
            ones = choice.distribution.probs
        probabilities = ones.cpu().numpy()
        self.likeliest = probabilities > 0.5
        if self._rng is None:
            return self.likeliest
        return probabilities > self._rng.random(probabilities.shape)


def load_policy(path: str | Path) -> Any:
    """The policy in a file from `model.save`. Such a file is a pickle, and can run code."""
    require_extra("rl", "a trained policy", "stable_baselines3")
    return _load_once(Path(path), file_digest(path))


@lru_cache(maxsize=32)
def _load_once(path: Path, digest: str) -> Any:
    from stable_baselines3.common.save_util import load_from_zip_file

    try:
        with path.open("rb") as file:
            data, weights, _ = load_from_zip_file(file, device="cpu")
        policy = data["policy_class"](
            data["observation_space"], data["action_space"], lambda _: 0.0, **data["policy_kwargs"]
        )
        policy.load_state_dict(weights["policy"])
    except Exception as error:  # unpickling can raise anything
        raise InputError(
            f"{path} is not a model saved by Stable-Baselines3 that loads here "
            f"({type(error).__name__}: {error!s:.120})"
        ) from None
    policy.set_training_mode(False)
    return policy
