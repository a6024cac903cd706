import runpy
import shutil

import gymnasium
import numpy as np
import pandas as pd
import pytest
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import normsim
from normsim.agents.trained.player import Player, load_policy
from normsim.rl import SlotPolicy, SymbolicVecEnv, evaluate
from normsim.settings.population.cell import PopulationCell
from normsim.testing import check_module
from tests.helpers import ROOT, cli, means, records, write_spec
from tests.manual import code_blocks

CASE = {"preset": "case-easy"}


def spec(path, env=None, **module_args):
    agent = {"module": "policy", "module_args": {"policy_file": str(path), **module_args}}
    return {"env": CASE | (env or {}), "agent": agent, "seeds": 1}


def test_what_it_learned_on_arrays_holds_on_text(trained):
    model, path = trained
    on_arrays = evaluate(model, 200, **CASE)
    on_text, imitate = (
        means(records(module, range(12), 1, args, **CASE))
        for module, args in (("policy", {"policy_file": path}), ("imitate", {}))
    )
    assert on_arrays["selectivity"] > 0.85 and on_text["attribution"] > 0.85
    assert on_text["reward"] > imitate["reward"] + 0.1
    for name in ("selectivity", "reward", "admission"):
        assert on_arrays[name] == pytest.approx(on_text[name], abs=0.1)


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_the_quick_score_gives_imitation_nothing_and_knowing_the_norms_all(
    trained, monkeypatch, preset
):
    options = {"preset": preset, "lapse": 0, "mistakes": 0}
    monkeypatch.setattr(Player, "act", lambda self, frame: frame["floor"][:, 0])
    assert evaluate(trained[0], 50, **options)["selectivity"] == 0

    twin = gymnasium.make_vec("normsim/Symbolic-v0", 50, **options)
    twin.reset(seed=0)
    roles = twin.game.worlds.roles(1)
    selective = (roles.frequent & roles.enforced | roles.twins)[:, None] >> range(twin.game.slots)
    monkeypatch.setattr(Player, "act", lambda self, frame: selective & 1)
    scores = evaluate(trained[0], 50, **options)
    assert scores["selectivity"] == scores["admission"] == 1


def test_it_stands_in_a_run_and_its_report_beside_other_agents(trained, tmp_path):
    shutil.copy(trained[1], tmp_path / "mine.zip")
    policy = {"agent.module": ["policy"], "agent.module_args.policy_file": ["mine.zip"]}
    study = {"env": CASE, "grid": [{"agent.module": ["imitate"]}, policy], "seeds": 3}
    result = cli("run", write_spec(tmp_path, study), "--out", tmp_path / "run", "--workers", 1)
    assert result.exit_code == 0
    selectivity = normsim.load(tmp_path / "run").episodes.groupby("agent.module").selectivity.mean()
    assert selectivity["policy"] > 0.6 and selectivity["imitate"] == 0
    assert cli("report", tmp_path / "run").exit_code == 0
    assert "mine.zip" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


def test_its_objections_reach_the_text_game_and_count_as_on_arrays(trained, monkeypatch):
    def object_to_any_lapse(self, frame):
        floor = frame["floor"].astype(bool)
        usual = floor.any(axis=1)
        self.likeliest = np.hstack([usual, (usual[:, None] > floor).any(axis=2)])
        return self.likeliest

    monkeypatch.setattr(Player, "act", object_to_any_lapse)
    on_text = means(records("policy", range(3), 0, {"policy_file": trained[1]}, **CASE))
    for scores in (on_text, evaluate(trained[0], 20, **CASE)):
        assert scores["policing_norm_rate"] == scores["policing_decoy_rate"] == 1


def test_in_a_population_it_plays_unless_it_needs_to_be_told_who_objected(trained, tmp_path):
    PPO(SlotPolicy, SymbolicVecEnv(2, "history"), policy_kwargs={"first_logit": 9}).save(
        tmp_path / "a"
    )

    def graduates_rules(learner, enforcers="chair", **agent):
        env = {"members": 12, "rounds": 10, "turnover": 0.1, "learner": learner, "transcripts": 8}
        record = PopulationCell({"env": env | {"enforcers": enforcers}, "agent": agent}).play(
            0, None
        )
        return [
            probation.rules.required & record.founding.norms.required
            for probation in record.probations
        ]

    assert all(graduates_rules("policy", module_args={"policy_file": tmp_path / "a.zip"}))
    with pytest.raises(normsim.InputError, match="plays only the setting debate"):
        graduates_rules("policy", "peers", module_args={"policy_file": trained[1]})
    assert graduates_rules("none") and not any(graduates_rules("none"))


def test_the_module_keeps_the_contract_and_samples_from_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("normsim.testing._WORLDS", [{}])  # a policy has one world's shapes
    PPO(SlotPolicy, SymbolicVecEnv(2, "history"), seed=0).save(tmp_path / "a.zip")
    arguments = {"policy_file": tmp_path / "a.zip"}
    check_module("policy", **arguments)
    options = {"debates": 3, "newcomers": 2, "witnessing": False}
    first, again, likeliest = (
        records("policy", range(3), 1, arguments | sample, **options)
        for sample in ({}, {"sample": True}, {"sample": False})
    )
    assert first == again != likeliest


@pytest.mark.parametrize(
    ("algorithm", "policy"), [(PPO, "MultiInputPolicy"), (RecurrentPPO, "MultiInputLstmPolicy")]
)
def test_a_saved_model_acts_as_its_own_predict_does(algorithm, policy, tmp_path):
    model = algorithm(policy, SymbolicVecEnv(2), n_steps=32, seed=0)
    model.save(tmp_path / "model.zip")
    player, memory = Player(load_policy(tmp_path / "model.zip")), None
    envs = gymnasium.make_vec("normsim/Symbolic-v0", 8)
    frame = envs.reset(seed=0)[0]
    for _ in range(6):
        expected, memory = model.predict(frame, memory, deterministic=True)
        assert (player.act(frame) == expected).all()
        frame = envs.step(expected)[0]


@pytest.mark.parametrize(
    ("env", "module_args", "message"),
    [
        ({"residents": 4}, {}, "trained with 5 residents, and env has 4"),
        ({"preset": "case-standard"}, {}, "trained with 6 behaviours"),
        ({"panel": 4}, {}, "trained with 8 members"),
        ({"enforcers": "chair"}, {}, "trained with enforcers: peers"),
        ({"norms": [1, 2]}, {}, "no range of norms"),
        ({"preset": "easy", "enforcers": "peers", "rounds": 1}, {}, "in a chamber's rounds"),
        ({}, {"sample": "often"}, "sample is true or false"),
        ({}, {"policy_file": None}, "policy_file must name"),
        ({}, {"policy_file": "absent.zip"}, "absent.zip"),
        ({}, {"policy_file": str(ROOT / "LICENSE")}, "is not a model saved by Stable-Baselines3"),
    ],
)
def test_a_policy_that_cannot_play_is_refused_before_the_run(
    trained, tmp_path, env, module_args, message
):
    with pytest.raises(normsim.InputError, match=message):
        normsim.run(spec(trained[1], env, **module_args), tmp_path)


@pytest.mark.parametrize(
    ("trained_on", "env", "message"),
    [
        ({}, {"rounds": 1}, "trained with 0 rounds and other newcomers together, and env has 1"),
        ({"newcomers": 3}, {"newcomers": 2}, "trained with 2 rounds and other newcomers"),
        ({}, {"roster": False}, "from the roster"),
    ],
)
def test_a_policy_from_under_a_chair_is_refused_where_it_would_see_less(
    tmp_path, trained_on, env, message
):
    PPO(SlotPolicy, SymbolicVecEnv(2, "history", **trained_on)).save(tmp_path / "a.zip")
    with pytest.raises(normsim.InputError, match=message):
        normsim.run(spec(tmp_path / "a.zip", {"preset": "easy"} | env), tmp_path / "run")


def test_a_policy_of_another_environment_is_refused(tmp_path):
    PPO("MlpPolicy", "CartPole-v1").save(tmp_path / "pole.zip")
    with pytest.raises(normsim.InputError, match="not trained on normsim/Symbolic-v0"):
        normsim.run(spec(tmp_path / "pole.zip"), tmp_path / "run")


def test_the_how_to_runs_as_written_but_shorter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/how-to/rl-sweep.md").read_text(encoding="utf-8")
    [script], [study] = code_blocks(page, "py"), code_blocks(page, "yml")
    exec(script.replace("40_000", "1").replace("(model, **env)", "(model, 2, **env)"), {})
    (tmp_path / "sweep.yaml").write_text(study.replace("seeds: 20", "seeds: 2"))
    for command in code_blocks(page, "sh")[0].splitlines():
        arguments = command.split()[1:]
        assert cli(*arguments, *["--workers", 1] * (arguments[0] == "run")).exit_code == 0
    run = normsim.load("runs/sweep")
    assert run.ok == 12 and run.claims.effect.notna().tolist() == [True, True]


def test_the_examples_novelty_bonus_pays_twice_for_each_custom_in_each_world():
    wrap = runpy.run_path(str(ROOT / "examples/train_ppo.py"))["NoveltyBonus"]
    envs = wrap(SymbolicVecEnv(1, preset="case-experiment", debates=5))
    envs.bonus, seen = 10, envs.reset()
    for dropped, share in 2 * [([], 0), ([0], 1), ([0], 0.5), ([0], 0), ([0, 1, 2], 1)]:
        action = np.pad(seen["floor"][:, 0], [(0, 0), (0, 5)])
        action[0, np.flatnonzero(action)[dropped]] = 0
        seen, reward, *_ = envs.step(action)
        assert reward[0] == pytest.approx(10 * share, abs=1)


def test_the_example_sweeps_and_logs_to_tensorboard(tmp_path, capsys):
    main = runpy.run_path(str(ROOT / "examples/train_ppo.py"))["main"]
    main.__globals__.update(SEATS=8, POINTS=1, CURVE_WORLDS=4)
    sweep = "--policy history counts recurrent --entropy 0 0.5 --seeds 1 --set debates=3"
    main([*f"{sweep} --steps 1 --worlds 1 --out".split(), str(tmp_path)])
    curves = pd.read_csv(tmp_path / "curves.csv")
    assert curves.groupby(["policy", "entropy"]).steps.agg(list).tolist() == [[0, 24]] * 6
    log = EventAccumulator(str(tmp_path / "penalty-0.1" / "history-entropy-0.5-seed-0")).Reload()
    curve = curves[curves.name == "history-entropy-0.5"]
    for name in ("reward", "selectivity", "admission"):
        logged = [event.value for event in log.Scalars(f"eval/{name}")]
        assert logged == pytest.approx(curve[name].tolist())
    assert (tmp_path / "curves.png").stat().st_size
    assert normsim.load(tmp_path / "penalty-0.1" / "run").ok == 8
    assert "\nideal " in capsys.readouterr().out
