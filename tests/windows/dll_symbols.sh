#!/bin/sh
# Checks that the DLL exports exactly what the headers of the core and the codecs declare, and needs only Windows.
# Usage: dll_symbols.sh OBJDUMP DLL HEADER_FOLDER
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" --private-headers "$2" >"$scratch/tables"

for header in "$3"/*.h; do
    case ${header##*/} in gpu.h | io.h | script.h | toolbox.h | world_file.h) continue ;; esac
    tr '\n' ' ' <"$header" | grep -Eo 'KARST_API [^(;#]*karst_[a-z0-9_]+\(' | sed -E 's/.*[ *](karst_.*)\(/\1/'
done | sort >"$scratch/declared"
sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t.* //p' "$scratch/tables" | sort >"$scratch/exported"
grep -qx karst_version "$scratch/exported"
diff -u "$scratch/declared" "$scratch/exported"

if grep 'DLL Name:' "$scratch/tables" | grep -Eiv ' (kernel32|msvcrt|api-ms-win-crt-.*)\.dll$'; then
    echo "Windows does not have that DLL"
    exit 1
fi
echo "$(wc -l <"$scratch/exported") functions are exported"
