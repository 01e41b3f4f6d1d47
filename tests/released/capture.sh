#!/bin/sh
# Adds to a release's folder what that release writes. Run it in the folder, with the release installed.
set -eu
rulewright rulings pile >/dev/null
rulewright test pile --games 30 --known known.json --accept -- python adapter.py >/dev/null
rulewright vectors pile --out vectors --param stones=3
rulewright schemas pile --out schemas
rulewright prove pile --theorem stones-conserved --export queries >/dev/null || [ $? = 1 ]  # never-three is refuted
rulewright serve pile <requests.jsonl >replies.jsonl
rm -r .rulewright

here=$PWD scratch=$(mktemp -d)
cp -R . "$scratch"
(cd "$scratch" && python "$here/../surface.py" "$here/surface.json")
rm -r "$scratch"
