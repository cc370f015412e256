#!/usr/bin/env bash
# cluster.sh FOLDER COMMAND...: runs the command on the first of two Slurm nodes, and then stops them. It needs root.
#
# Each node is a network namespace, and nothing joins the two to this machine's network. All daemons are in one PID
# namespace, so they end with it, even if this script is killed.
set -euo pipefail
if [[ ${IN_CLUSTER:-} != 1 ]]; then
  IN_CLUSTER=1 exec unshare --pid --mount --mount-proc --net --uts --fork --kill-child "$0" "$@"
fi
folder=$1
mkdir -p "$folder"/{state,node1,node2}
chmod 755 "$folder"
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=node1
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
ProctrackType=proctrack/linuxproc
PlugStackConfig=/dev/null
MailProg=/bin/true
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/slurmctld.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdSpoolDir=$folder/%n
SlurmdPidFile=$folder/%n.pid
SlurmdLogFile=$folder/%n.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
NodeName=node[1-2] CPUs=16
PartitionName=all Nodes=ALL Default=YES State=UP
END
echo CgroupPlugin=cgroup/v1 >"$folder/cgroup.conf"
printf '127.0.0.1 localhost\n10.0.0.1 node1\n10.0.0.2 node2\n' >"$folder/hosts"
mount --bind "$folder/hosts" /etc/hosts
head -c 128 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"
munged --force "--key-file=$folder/munge.key" "--socket=$folder/munge.socket" "--pid-file=$folder/munge.pid" \
  "--log-file=$folder/munge.log" "--seed-file=$folder/munge.seed" 2>/dev/null

unshare --net --uts sleep infinity &
second=$!
until [[ $(readlink "/proc/$second/ns/net") != $(readlink /proc/self/ns/net) ]]; do sleep 0.05; done
ip link add wire type veth peer name wire netns "$second"
for node in 1 2; do
  nsenter --net --uts --target "$((node == 1 ? $$ : second))" sh -ec "hostname node$node; ip link set lo up
    ip address add 10.0.0.$node/24 dev wire; ip link set wire up; [ $node = 2 ] || slurmctld; slurmd -N node$node"
done
timeout 60 sh -c "until [ \"\$(sinfo --noheader --states=idle --format=%D)\" = 2 ]; do sleep 0.5; done"
"${@:2}"
