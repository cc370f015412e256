# [PYTEST-ARGUMENT...]: Jobs under the live check on two private Slurm nodes, with PyTorch. It needs root.
# shellcheck shell=bash
if ((EUID != 0)); then
  skip "the Slurm nodes, which need root"
  return
fi
need_packages "${BUILD_PACKAGES[@]}" bubblewrap iproute2 munge slurm-client slurmctld slurmd
need_python_packages peers "${PEER_PACKAGES[@]}"
need_python_package
PACKAGE=$PACKAGE include "jobs on Slurm" tests/compliance/live/cluster.sh "$SCRATCH/cluster" \
  "$VENV/bin/pytest" -q -rsfE -p no:cacheprovider tests/compliance/live/slurm_test.py "$@"
