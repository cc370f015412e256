# [PYTEST-ARGUMENT...]: Training with the Hugging Face Trainer, Lightning, DeepSpeed and JAX, a download of several GB.
# shellcheck shell=bash
# DistilGPT2 and SmolLM2 come from huggingface.co.
need_packages "${LIBRARY_PACKAGES[@]}" dataset-fashion-mnist openmpi-bin
need_python_packages frameworks accelerate bitsandbytes deepspeed jax lightning mlperf-logging==4.1.68 peft pytest torch \
  torchao transformers
need_python_package
# With several threads, the tiny models spend most of their time waiting for each other.
OMP_NUM_THREADS=1 PYTHONPATH=$PACKAGE pytest_tests "the frameworks" tests/frameworks "$@"
