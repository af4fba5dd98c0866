#!/bin/bash
# The game holds only MIPS-I opcodes, and drives its demonstration in mednafen, which unlike pcsxr
# raises the processor's exceptions. mednafen's recording of the sound shows that it really ran.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

# Prints what an R3000 with no floating-point unit could not run.
foreign_opcodes() {
    "${cross}objdump" -Dz -b binary -m mips:3000 -EL "$1" |
        awk -F'\t' '$3 ~ /^\.word|c[13]|\.[sdw]$|jalx|wc0/'
}

printf '\x02\x10\x85\x70' >mul.bin
[[ $(foreign_opcodes mul.bin) ]] || fail "the opcode check lets MIPS32's mul through"
for program in chicane.elf libchicane.o; do
    "${cross}readelf" -h "$built/$program" | grep -q 'Flags:.*mips1$' || fail "$program is not mips1"
done
"${cross}objcopy" -O binary -j .text "$built/chicane.elf" text.bin
expect_equal "foreign opcodes" "$(foreign_opcodes text.bin)" ""
expect_equal "header" "$(head -c 8 "$built/chicane.ps-exe")" "PS-X EXE"
expect_equal "size beyond whole sectors" $(($(stat -c %s "$built/chicane.ps-exe") % 2048)) 0

bytes_per_s=$((22050 * 4))
has_recorded() {
    (($(stat -c %s sound.wav) > $1 * bytes_per_s))
}
# The mean size of the samples in a given second.
loudness_at() {
    od -An -v -td2 -w2 -j $(($1 * bytes_per_s)) -N "$bytes_per_s" sound.wav |
        awk '{ sum += $1 < 0 ? -$1 : $1 } END { print int(sum / NR) }'
}

start_mednafen "$built/chicane.ps-exe" -psx.input.port1 dualanalog -sound 1 -sound.driver dummy -sound.rate 22050 -soundrecord sound.wav
await '^screen Home$'
wait_until 120 has_recorded 13
stop_emulator
expect_equal "exceptions" "$(grep -i exception console.log)" ""
expect_equal "pads seen" "$(console_log | grep '^pad')" "pad analogue"
for second in 6 12; do
    (($(loudness_at $second) > 100)) || fail "no engine is heard after $second s"
done
echo "memory left with room for the longest course: $(reported spare_bytes) bytes"
