# [SECONDS [TARGET...]]: The libFuzzer targets of tests/fuzz, each for 60 seconds by default.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}" clang libclang-rt-dev
seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s _fuzzer.cc tests/fuzz/*_fuzzer.cc)

seed_corpus() {
  local train=(bazel-bin/runners/mlcomply-run train --model fashion_resnet --data_name synthetic --batch_size 2
    --num_batches 1 --num_eval_batches 1 --ml_perf_compliance_logging)
  case $1 in
  accuracy_log) printf '[\n{ "seq_id" : 0, "qsl_idx" : 7, "data" : "0A0B", "token_count" : 1 },\n{"qsl_idx": 1, "data": ""}\n]\n' >"$2/seed" ;;
  convolution_config)
    echo '{name: cudnnConvolutionForward, algo: 1, inputDims: [1,2,4,4], inputStride: [32,16,4,1], inputType: 0,
      outputDims: [1,3,2,2], outputStride: [12,4,2,1], convType: 0, tensorOp: false, arrayLength: 2, padA: [0,0],
      filterStrideA: [1,1], dilationA: [1,1], filterDims: [3,2,3,3], mode: 1}' >"$2/seed"
    ;;
  evaluator)
    printf '%s\n' "s.update({'a': [], 'b': {1, 2.5}})" "for i in range(3):" "  if i not in s['b']: s['a'].append(i ** 2 // 3)" \
      "s['c'] = sorted(x for x in s['a'][1:] if x)" "enqueue_config('{}.yaml'.format(v['value']))" >"$2/statements"
    echo "abs(v['value'] - math.ceil(8 / 3)) < 1e-9 and len(set(v['metadata'])) == 2 or is_integer(ll.timestamp)" >"$2/check"
    echo "[BEGIN: {CODE: pass}, KEY: {NAME: k, REQ: AT_LEAST_ONE_OR(a), ATLEAST_ONE_CHECK: '1 > 2'}, END: {CHECK: s}]" >"$2/file"
    ;;
  files)
    printf '0\x93NUMPY\1\0\x3b\0%s\0\1\0\2' "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 1), }"$'\n' >"$2/npy"
    printf '1x\t{2,1}\t1.5 nan\r\ny\t{}\t-1e3\n' >"$2/text"
    printf '2conv2d\t(Input:x Filter:w#v)\t(Output:y)\n' >"$2/topology"
    printf '3{"version": 1}\n{"step": 0, "name": "y", "operator": "", "type": "", "inputs": ["x"], "file": "a.npy"}\n' >"$2/index"
    printf '4\x51\0\0\0\0\0\0\0%sabcd' '{"__metadata__":{"a":"b"},"w":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]}} ' >"$2/safetensors"
    echo '5{"images": [{"id": 1, "file_name": "a", "width": 2, "height": 2}], "categories": [{"id": 3}],
      "annotations": [{"image_id": 1, "category_id": 3, "bbox": [0, 0, 1, 1.5], "iscrowd": 1}]}' >"$2/coco"
    printf 60,10-12,100- >"$2/steps"
    ;;
  formula) echo 'ceil(8e3 * 1152 / a) - -b' >"$2/seed" ;;
  idx) printf '\0\0\10\2\0\0\0\1\0\0\0\2ab' | tee "$2/seed" | gzip >"$2/seed.gz" ;;
  inference) python3 -B tests/compliance/inference/made_up_inference.py "$2" ;;
  job_output)
    build //runners:mlcomply-run
    printf '%s\n' ':::SYSJSON {"system_name": "a"}' "$("${train[@]}" | grep -v 'weights_init\|model_hp')" >"$2/seed"
    ;;
  json) printf %s '{"a": [1e999, -0.5e-7, NaN, "\ud83d\ude00\n", null, true]}' >"$2/seed" ;;
  log)
    build //runners:mlcomply-run
    for round in 0.5.0 0.6.0 1.0.0; do "${train[@]}" --ruleset $round | grep -v 'weights_init\|model_hp' >"$2/$round"; done
    ;;
  pattern) printf '%s\n%s' '.*?accuracy=([\d.]+)%' 'top-1 accuracy=76.5%' >"$2/seed" ;;
  record)
    printf '{"namespace": "", "time_ms": 17, "event_type": "POINT_IN_TIME", "key": "k", "value": %s, "metadata": {"file": "a", "lineno": 2, "n": [-3, 4]}}\n' \
      1e-05 >"$2/seed"
    ;;
  rule_file) cp compliance/training/data/rules/*.yaml "$2" ;;
  run_splitter)
    build //runners:mlcomply-run
    for _ in 1 2; do "${train[@]}" | grep -v 'weights_init\|model_hp'; done >"$2/seed"
    ;;
  secrets) printf '\7x\nWANDB_API_KEY = "%040d"\nhf_ ghp_ glpat- nvapi- PRIVATE KEY-----\nProc-Type:' 1 >"$2/seed" ;;
  slurm) printf '12|10|2|RUNNING|1|0|5|me|node1|train|/w|%%x-%%5A_%%a.out|/e|9|0|\nSubmitted batch job 7\n' | tr '|' '\037' >"$2/seed" ;;
  submission)
    build //runners:mlcomply-run
    local power=':::MLLOG {"time_ms": 1, "key": "power_measurement_start", "value": 1, "metadata": {}}'
    printf '%s\f' "$("${train[@]}" | grep -v 'weights_init\|model_hp')" '{"division": "closed", "number_of_nodes": "1"}' \
      $'rcp-bypass\n' seed-checker-bypass "$power"$'\n'"${power/measurement_start/reading}" \
      '{"p": {"BS": 8, "Epochs to converge": [1, 2, 3]}}' >"$2/seed"
    ;;
  user_conf) printf '# A comment.\n*.*.min_duration = 600000\nmodel.Server.target_qps = 1.5 # more\n' >"$2/seed" ;;
  esac
}

for target in "${targets[@]}"; do
  corpus=$CACHE/corpus/$target
  mkdir -p "$corpus"
  seed_corpus "$target" "$corpus"
  step "$target" tools/bazel run --config=fuzz "//tests/fuzz:$target" -- "$corpus" "-artifact_prefix=$corpus-" \
    "-max_total_time=$seconds" -timeout=10 -verbosity=0 -print_final_stats=1
done
