description: Which local models pass the judges' check? `normsim show` prints each one's ratings.
setting: companion
models:
  small: {name: "local:HuggingFaceTB/SmolLM2-135M-Instruct", dtype: int8}
  medium: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", dtype: int8}
  large: {name: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct", dtype: int8}
  granite: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8}
env: {turns: 1, judges: [small, medium, large, granite], criteria: [validation]}
seeds: 1
