#!/usr/bin/env bash
# fxfarm's own work, with stand-ins for Slurm's commands. slurm.sh has the real ones.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"

# This sbatch runs a job at once, and notes its options on a line.
mkdir bin
cat >bin/sbatch <<'END'
#!/usr/bin/env bash
tasks=0 noted=()
for (( ; ; )); do
    case $1 in
    /dev/stdin) shift && break ;;
    --chdir=*) cd "${1#*=}" || exit 1 ;;
    --array=*) tasks=${1##*-} tasks=${tasks%\%*} noted+=("$1") ;;
    --output=* | --parsable) ;;
    *) noted+=("$1") ;;
    esac
    shift
done
[[ ${noted[0]} != *"${REFUSED:-nothing}" ]] || exit 1
echo "${noted[*]}" >>"$NOTES"
script=$(cat)
for ((task = 0; task <= tasks; task++)); do
    [[ $task == "${LOST:-}" ]] || SLURM_ARRAY_TASK_ID=$task sh -c "$script" job "$@" >&2
done 2>/dev/null
echo "$(wc -l <"$NOTES");far"
END
cat >bin/scancel <<'END'
#!/bin/sh
echo "scancel $*" >>"$NOTES"
END
cat >bin/squeue <<'END'
#!/bin/sh
printf %s "${QUEUE:-}"
END
chmod +x bin/*
export PATH=$PWD/bin:$PATH NOTES=$PWD/notes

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

REFUSED=encode refuses 3 'sbatch refused the encode job.*were cancelled' \
    fxfarm reel.pack -o refused.mp4 --frames 0 --chunks 1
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
