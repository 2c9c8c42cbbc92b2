#!/usr/bin/env bash
# fxfarm's own work, with stand-ins for Slurm's commands. slurm.sh has the real ones.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"

# This sbatch runs a job at once, and notes its options on a line. Of several clusters it picks the
# first for one job, and the last for the next. Those named `few` and `none` limit arrays.
mkdir bin
cat >bin/sbatch <<'END'
#!/usr/bin/env bash
tasks=0 noted=() clusters=${SBATCH_CLUSTERS:-}
for (( ; ; )); do
    case $1 in
    /dev/stdin) shift && break ;;
    --chdir=*) cd "${1#*=}" || exit 1 ;;
    --array=*) tasks=${1##*-} tasks=${tasks%\%*} noted+=("$1") ;;
    --clusters=*) clusters=${1#*=} ;;
    -M) clusters=$2 && shift ;;
    --output=* | --parsable) ;;
    *) noted+=("$1") ;;
    esac
    shift
done
[[ ${noted[0]} != *"${REFUSED:-nothing}" ]] || exit 1
cluster=${clusters%%,*}
[[ ${noted[0]} != *render ]] || cluster=${clusters##*,}
[[ $cluster != few ]] || ((tasks < 3)) || exit 1
[[ $cluster != none ]] || [[ ${noted[*]} != *--array* ]] || exit 1
echo "${noted[*]}${cluster:+ on $cluster}" >>"$NOTES"
script=$(cat)
for ((task = 0; task <= tasks; task++)); do
    [[ $task == "${LOST:-}" ]] || SLURM_ARRAY_TASK_ID=$task sh -c "$script" job "$@" >&2
done 2>/dev/null
echo "$(wc -l <"$NOTES")${cluster:+;$cluster}"
END
cat >bin/scancel <<'END'
#!/bin/sh
echo "scancel $*" >>"$NOTES"
END
cat >bin/squeue <<'END'
#!/usr/bin/env bash
echo "$*" >>"$NOTES.squeue"
[[ $1 == --clusters=* ]] || exec printf %s "${QUEUE:-}"
IFS=, read -ra clusters <<<"${1#*=}"
for cluster in "${clusters[@]}"; do
    [[ $* == *--noheader* ]] || printf 'CLUSTER: %s\nARRAY_JOB_ID WORK_DIR\n' "$cluster"
    [[ $cluster != busy ]] || echo "${QUEUE:-}"
done
END
cat >bin/scontrol <<'END'
#!/bin/sh
case $1 in
--clusters=few) printf 'MaxArraySize            = 50\nSchedulerParameters     = a=1,max_array_tasks=3\n' ;;
--clusters=none) echo 'MaxArraySize            = 0' ;;
--clusters=vast) echo 'MaxArraySize            = 4000001' ;;
*) exit 1 ;;
esac
END
chmod +x bin/*
export PATH=$PWD/bin:$PATH NOTES=$PWD/notes
unset "${!SLURM_@}" "${!SBATCH_@}"

notes() {
    cat notes
    : >notes
}

# shellcheck disable=SC1003,SC2016 # these must stay as they are
name='-a b'\''c"$(touch ran)`touch ran`;%j\'$'\nEND\n#SBATCH *'
cp reel.pack "./$name.pack"
picture=(--size 32x18 --frames 20-39 --set 'backdrop=(0.1, 0, 0)' --codec hevc --quality 50)
play -o direct.mp4 "${picture[@]}"
farm=(fxfarm "./$name.pack" -o "$name.mp4" --chunks 4 --at-once 2 --device cpu "${picture[@]}")

exits 0 "${farm[@]}" --dry-run -- --partition='a b'
[[ ! -e notes && ! -e $name.mp4.farm ]] || fail "a dry run did something"
sh out
cmp direct.mp4 "./$name.mp4"
chain="--job-name=fx-bake --partition=a b
--job-name=fx-render --partition=a b --array=0-3%2 --dependency=afterok:1 --kill-on-invalid-dep=yes
--job-name=fx-encode --partition=a b --dependency=afterany:2 --kill-on-invalid-dep=yes"
equal "$(notes)" "$chain"

rm -r "./$name.mp4"*
LOST=2 exits 3 "${farm[@]}" --wait -- --partition='a b'
equal "$(notes)" "$chain"
equal "$(cat out)" $'bake 1\nrender 2\nencode 3'
contains err 'frames are missing: 30-34;'
before=$(identities "./$name.mp4.farm/frames/002"?.png)
"${farm[@]}" --wait
equal "$(identities "./$name.mp4.farm/frames/002"?.png)" "$before"
cmp direct.mp4 "./$name.mp4"
: >notes

exits 0 "${farm[@]}"
contains err 'finished already'
rm "./$name.mp4"
"${farm[@]}"
equal "$(notes)" --job-name=fx-encode
cmp direct.mp4 "./$name.mp4"
equal "$(find . -name ran)" ""

# A sequence is written in its own place, by no more tasks than it has frames.
mkdir frames
fxfarm reel.pack -o 'frames/##.png' --frames 3,50 --chunks 9 --work work --wait
contains <(notes) 'fx-render --array=0-1 '
equal "$(echo frames/*)" "frames/03.png frames/50.png"

# A run waits for what an earlier one left in the queue. Passes are no part of the work folder.
work=$PWD/deep.mkv.farm
QUEUE="7 $work"$'\n'"7 $work"$'\n'"8 $work/other"$'\n'"9 $work" \
    exits 0 fxfarm reel.pack -o deep.mkv --frames 45 --passes depth --chunks 1
contains err 'earlier run still has jobs in the queue .7:9.'
contains <(notes) 'fx-bake --dependency=afterany:7:9 '
rm -r "$work"
exits 0 play -o deep.mkv --frames 45 --passes depth --missing

# All the jobs go where the first went, or where an earlier run's still are.
small() {
    rm -f frames/*
    fxfarm reel.pack -o 'frames/##.png' --size 32x18 --frames 0-6 --chunks 7 --work work "$@"
}
clusters() {
    notes | sed 's/.* on //' | xargs
}
small --wait -- --clusters=far,near
equal "$(clusters) $(tail -n 1 notes.squeue | cut -d ' ' -f 1)" "far far far --clusters=far"
SBATCH_CLUSTERS=far,near small --inexact
equal "$(clusters)" "near near"
small --dry-run -- -M far,near | sh
equal "$(clusters)" "far far far"
QUEUE="7 $PWD/work" small -- -M far,busy,near -d afterok:5
contains notes 'fx-bake .* --dependency=afterany:7,afterok:5 '
equal "$(clusters)" "busy busy busy"
QUEUE="7 $PWD/work" SBATCH_CLUSTERS=far,busy small
equal "$(clusters)" "busy busy busy"

# An array has no more tasks than Slurm allows, and they still render every frame.
exits 0 small --wait -- -M few,far
contains err 'allows 3 tasks in an array, not 7'
contains <(notes) ' --array=0-2 '
equal "$(echo frames/*)" "$(echo frames/0{0..6}.png)"
small --wait -- -M none
equal "$(clusters) $(echo frames/*)" "none none none $(echo frames/0{0..6}.png)"
long=(fxfarm reel.pack -o long.mp4 --set length=100s --chunks 2000 --dry-run)
contains <("${long[@]}") ' --array=0-1000 '
contains <("${long[@]}" -- --clusters vast) ' --array=0-1999 '

equal "$(small --dry-run --trust | grep -c ' --trust ')" 3

REFUSED=encode refuses 3 'sbatch refused the encode job.*were cancelled' \
    fxfarm reel.pack -o refused.mp4 --frames 0 --chunks 1 -- -M far,near
equal "$(notes | tail -n 1)" "scancel --clusters=far 2 1"
refuses 3 'cannot run sbatch.*--dry-run' \
    env PATH=/nonexistent "$FX_BUILD/fxfarm" reel.pack -o refused.mp4 --chunks 1

refuse() {
    refuses "$1" "$2" fxfarm "${@:3}"
}
refuse 2 '--chunks is needed' reel.pack -o no.mp4
refuse 2 'from 1 to' reel.pack -o no.mp4 --chunks 0
refuse 2 'make a pack of it' reel.fx -o no.mp4 --chunks 2
refuse 2 'holds one frame' reel.pack -o no.png --chunks 2
refuse 2 'has no alpha' reel.pack -o no.mp4 --chunks 2 --alpha
refuse 2 'even width' reel.pack -o no.mp4 --chunks 2 --size 33x17
refuse 2 'not one of' reel.pack -o no.mp4 --chunks 2 --device abacus
refuse 1 'cannot read .*absent.pack' absent.pack -o no.mp4 --chunks 2
refuse 3 'cannot write .*absent/no.mp4' reel.pack -o absent/no.mp4 --chunks 2
refuse 3 'try another --work' reel.pack -o no.mp4 --chunks 2 --work reel.fx
equal "$(notes)$(find . -name 'no.*')" ""
no_temporaries
