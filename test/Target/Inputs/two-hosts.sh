#!/usr/bin/env bash
# Runs a command on two ranks of this network namespace, and two of a second one.
set -euo pipefail

# Open MPI calls this in place of ssh, with a host and a command.
if [[ -n ${OTHER_HOST:-} ]]; then
  exec nsenter --target "$OTHER_HOST" --net --uts sh -c "${*:2}"
fi

exec 3< <(exec unshare --net --uts sh -c 'hostname far && echo $$ && exec sleep 600')
read -r OTHER_HOST <&3
export OTHER_HOST
trap 'kill "$OTHER_HOST"' EXIT

hostname near
ip link add near type veth peer name far netns "$OTHER_HOST"
ip address add 192.0.2.1/24 dev near
ip link set lo up
ip link set near up
nsenter --target "$OTHER_HOST" --net sh -c \
  'ip address add 192.0.2.2/24 dev far && ip link set lo up && ip link set far up'

mpirun --mca plm rsh --mca plm_rsh_agent "bash ${BASH_SOURCE[0]}" --mca btl self,tcp \
  --host 192.0.2.1:2,192.0.2.2:2 --bind-to none -n 4 "$@"
echo "packets over the cable: $(awk '$1 == "near:" { print $3 }' /proc/net/dev)"
