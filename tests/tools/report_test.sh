#!/usr/bin/env bash
# Loads a report in Chromium, in a wide and a narrow frame, and looks at what the browser made of it.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
hostile='<img src=x onerror=alert(1)><script>document.title=1</script>'

bazel-bin/runners/mlcomply-run train --data_name synthetic --batch_size 2 --num_batches 1 --num_eval_batches 1 \
  --submission "$scratch/org" --submission_org "$hostile" 2>/dev/null
result=$(echo "$scratch"/org/results/*/*)
sed -i "s|\"sgd\"|\"$hostile\"|; s|\"aborted\"|\"success\"|" "$result"/*.txt
bazel-bin/compliance/mlcomply audit "$scratch/org" --report "$scratch/report.html" >/dev/null 2>&1 || (($? == 1))

cat >"$scratch/frames.html" <<'EOF'
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="360"></iframe>
<script>
onload = () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, root = page.documentElement;
  const drawn = [...page.querySelectorAll("svg")].filter(plot => plot.querySelector(".dot, .bar")?.getBBox().x > 0);
  return `${page.querySelector("h1 span").innerText} plots=${drawn.length} overflow=${root.scrollWidth - root.clientWidth}`
    + ` active=${page.querySelectorAll("script, img, link, [src]").length} text=${page.body.innerText.includes("onerror")};`;
}).join("");
</script>
EOF
seen=$(chromium --headless --no-sandbox --disable-gpu --disable-background-networking --allow-file-access-from-files \
  --user-data-dir="$scratch/profile" --dump-dom "file://$scratch/frames.html" 2>/dev/null)
wanted='FAIL plots=3 overflow=0 active=0 text=true;'
[[ $seen == *"$wanted$wanted"* ]] || {
  echo "expected twice: $wanted; the browser says: $seen"
  exit 1
}
