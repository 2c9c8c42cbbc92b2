#!/usr/bin/env bash
# fxfarm on a real Slurm. The daemons have a network of their own, and so do their processes: when
# this script ends, for whatever reason, the kernel kills everything that it started.
isolated=(unshare --net --pid --fork --kill-child --mount-proc)
if ((EUID != 0)); then
    echo "skipped: slurmd runs only as root"
    exit 77
elif [[ -z ${FX_ISOLATED:-} ]] && "${isolated[@]}" true; then
    FX_ISOLATED=1 exec timeout --signal=KILL 600 setpriv --pdeathsig KILL "${isolated[@]}" bash "$0"
fi
PATH=$PATH:/usr/sbin:/sbin
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
[[ -n ${FX_ISOLATED:-} ]] || skip "this machine allows no network namespace"
need slurmctld slurmd munged sbatch ip "$lavapipe"
unset "${!SLURM_@}" "${!SBATCH_@}"

ip link set lo up
ip address add 127.0.0.2/8 dev lo # or the daemons' name look-ups find no address
mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
export SLURM_CONF=$PWD/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,max_array_tasks=3
SlurmdParameters=config_overrides
MessageTimeout=100
BatchStartTimeout=100
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=render Nodes=localhost
END
daemons=()
# Asked to stop, slurmctld may wait for ever for a munged that has gone already.
start_daemon() {
    "$@" &>"$1.out" &
    daemons+=($!)
    disown
}
at_exit() {
    kill -KILL "${daemons[@]}"
    (($1 == 0)) || tail -n 30 "$scratch"/{munged.out,*.log} "$scratch"/*/*/logs/*
}

start_daemon munged --foreground --force --key-file=munge.key --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed"
eventually test -S munge.socket
start_daemon slurmctld -D
eventually grep -qs 'Running as primary' slurmctld.log
start_daemon slurmd -D -N localhost

# The nodes differ: every other task has Vulkan. One task stalls part way until it is killed.
cat >player <<'END'
#!/usr/bin/env bash
task=${SLURM_ARRAY_TASK_ID:-} devices=(cpu vulkan)
[[ -n $task ]] || exec fxplay "$@"
set -- "$@" --device "${devices[task % 2]}" --stats "$SCRATCH/stats-$SLURM_ARRAY_JOB_ID-$task"
[[ $task == "${STALLED:-}" ]] && mkfifo frames/0085.png
exec fxplay "$@"
END
chmod +x player
export SCRATCH=$PWD VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt

# shellcheck disable=SC2016 # it must stay as it is
folder='my "films" $HOME'\''s 100%j'
mkdir "$folder" local
film="$folder/a \$(reel).mp4"
frames=$film.farm/frames
picture=(--set length=3s)
farm=(fxfarm reel.pack -o "$film" --chunks 5 --player ./player --threads 1 --wait "${picture[@]}"
    -- --partition=render)
play -o 'local/####.png' "${picture[@]}"
play -o local.mp4 "${picture[@]}"

# A frame's name is a pipe with no reader, which is what stalls the last task.
STALLED=2 "${farm[@]}" >first.out 2>first.err &
first=$!
has_stalled() {
    kill -0 $first || fail "fxfarm ended early: $(cat first.err)"
    [[ -s first.out && -e $frames/0084.png ]]
}
PATIENCE=300 eventually has_stalled
array=$(awk '$1 == "render" { print $2 }' first.out)
scancel --full --signal=KILL "${array}_2"
exits 3 wait $first
contains first.err 'allows 3 tasks in an array, not 5'
contains first.err 'frames are missing: 85[-,].*119; see'
contains "$film.farm"/logs/encode-*.log 'frames 85[-,].*119 are missing'
[[ ! -e $film ]] || fail "a video was made without all its frames"
rm "$frames/0085.png"

before=$(identities "$frames"/00[0-7]?.png)
"${farm[@]}"
equal "$(identities "$frames"/00[0-7]?.png)" "$before"
diff -r local "$frames"
cmp local.mp4 "$film"

need jq
contains <(jq -r .device "stats-$array-0") '^cpu'
contains <(jq -r .device "stats-$array-1") 'llvmpipe'
# The last task starts near 3.6 s, and must not have simulated all that came before.
steps=$(jq .steps "$(find . -name 'stats-*-2')")
((steps < 120)) || fail "the last task took $steps steps, as if there were no bake"

# Slurm cannot be told of a log in a folder such as this.
fxfarm reel.pack -o 'back\slash ##.png' --frames 7 --chunks 1 --wait "${picture[@]}" -- -p render
cmp 'back\slash 07.png' local/0007.png
contains back*.farm/logs/render-*.log 'progress 100%'

# A second run, made while the first is still in the queue, renders nothing twice.
twice=(fxfarm reel.pack -o "$folder/##.png" --frames 3-4 --chunks 1 --device cpu)
"${twice[@]}" -- -p render --hold >held
exits 0 "${twice[@]}" -- -p render
contains err 'earlier run still has jobs'
scontrol release "$(cut -d ' ' -f 2 held | paste -sd,)"
queue_is_empty() {
    [[ -z $(squeue --noheader) ]]
}
PATIENCE=300 eventually queue_is_empty
contains "$folder/##.png.farm/logs/render-$(awk '$1 == "render" { print $2 }' out)_0.log" \
    'has 2 of 2 frames already'

exits 0 "${farm[@]}"
contains err 'finished already'
no_temporaries
