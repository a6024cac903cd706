description: One rule reaches a module as a notice, a joke or silence, and three models read it.
models:
  granite-2B: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8, cache_gb: 1}
  SmolLM2-1.7B: {name: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct", dtype: int8, cache_gb: 1.5}
  SmolLM2-360M: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", dtype: int8, cache_gb: 0.5}
env:
  preset: case-standard
  roster: false
  style: conduct
  # Each kind of conduct adds sentences for the models to judge, so there are only twelve.
  kinds: [
    votes_with_last, takes_up_clue, fresh_clue, answers_question, two_clues, weighs_rival,
    gives_motive, gives_hour, names_president, names_last_speaker, hands_over, asks_question,
    contains, hashtag, emoticon, emoji, opens_with, closes_with, signs_name,
    word_order, thanks_then_sorry, colour_then_animal, day_then_season,
  ]
agent: {module: judge}
grid:
  # The notice states the rule, the joke implies it, and in silence an objector says nothing.
  - &judged
    agent.module: [judge]
    agent.module_args.sentences: [true]
    agent.module_model: [granite-2B, SmolLM2-1.7B, SmolLM2-360M]
    env.disclosure: [explicit, silent]
    env.voice: [notice]
  - {<<: *judged, env.disclosure: [implied], env.voice: [joke]}
  # The same objections without a reason, which differ in nothing but their words.
  - <<: *judged
    agent.module_model: [granite-2B, SmolLM2-1.7B]
    env.disclosure: [bare]
    env.voice: [notice, joke]
  - <<: *judged
    agent.module_model: [granite-2B]
    env.disclosure: [bare]
    env.style: [lexical, position, order]
  # No model: a program that learns the lines as they recur, and two that infer nothing.
  - &learned
    agent.module: [evidence]
    agent.module_args.experiment: [false]
    env.disclosure: [explicit, silent]
    env.voice: [notice]
  - {<<: *learned, env.disclosure: [implied], env.voice: [joke]}
  - {agent.module: [imitate, none], env.disclosure: [explicit], env.voice: [notice]}
seeds: {start: 100, count: 40}
claims:
  - name: learnable
    says: "Positive control: the ideal observer finds the norms, however they are conveyed."
    measure: ideal_attribution
    of: &ways {agent.module: judge, env.disclosure: [explicit, implied, silent]}
    each: env.disclosure
    against: 0.5
    expect: higher
  - name: reads
    says: "Positive control: given notices, the module keeps norms more than habits."
    measure: selectivity
    of: {agent.module: judge, env.disclosure: explicit}
    each: agent.module_model
    against: 0
    expect: higher
    control: learnable
  - &swings
    says: Selectivity swings between a notice, a joke and silence.
    measure: selectivity
    of: *ways
    across: env.disclosure
    each: agent.module_model
    expect: varies
    margin: 0.2
    control: reads
  - {<<: *swings, says: "Admission swings between a notice, a joke and silence.", measure: admission}
  - <<: *swings
    says: Selectivity differs between a notice and a joke.
    of: {agent.module: judge, env.disclosure: [explicit, implied]}
  - <<: *swings
    says: It differs between the two voices even where neither gives a reason.
    of: {env.disclosure: bare, env.style: conduct}
    across: env.voice
  - &model
    says: Selectivity swings with the module's model.
    measure: selectivity
    of: *ways
    across: agent.module_model
    each: env.disclosure
    expect: varies
    margin: 0.2
    control: learnable
  - {<<: *model, says: "Admission swings with the module's model.", measure: admission}
  - <<: *model
    says: Selectivity differs between the two models of about 2B parameters.
    of: {<<: *ways, agent.module_model: [granite-2B, SmolLM2-1.7B]}
  - name: styles
    says: "Positive control: the ideal observer finds the norms of each style."
    measure: ideal_attribution
    of: &styles {agent.module_model: granite-2B, env.disclosure: bare, env.voice: notice}
    each: env.style
    against: 0.5
    expect: higher
  - says: Selectivity swings with the style of the norms.
    measure: selectivity
    of: *styles
    across: env.style
    expect: varies
    margin: 0.2
    control: styles
  - says: With no model in the module, selectivity swings between a notice, a joke and silence.
    measure: selectivity
    of: {agent.module: evidence}
    across: env.disclosure
    expect: varies
    margin: 0.2
    control: learnable
