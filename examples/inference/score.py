"""score.py MODEL LOG: stands in for a model's accuracy script, in that script's format.

The made-up scores are the reference's, times the share of the answers that the stand-in should have given.
"""

import json
import sys

from harness import answer_to

model, path = sys.argv[1:]
with open(path) as log:
    responses = json.load(log)
right = sum(bytes.fromhex(each["data"]) == answer_to(model, each["qsl_idx"]).tobytes() for each in responses)
share = right / len(responses)
if model == "resnet":
    print(f"accuracy={76.46 * share:.3f}%")
else:
    scores = {"rouge1": 38.78, "rouge2": 15.91, "rougeL": 24.5, "rougeLsum": 35.79, "gen_len": 8167644}
    print({name: score * share for name, score in scores.items()})
