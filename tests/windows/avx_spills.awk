# Reads x86 disassembly, and fails if a wide register goes to or from memory by a move that needs alignment.

/%zmm/ { has_avx512 = 1 }
/vmov(aps|apd|dqa)/ && /%[yz]mm/ && /\(/ && ++aligned <= 10 { print }

END {
    if (!has_avx512) print "the AVX-512 kernels are not in this code"
    if (aligned) print aligned " moves need an alignment that a Windows stack lacks"
    exit !has_avx512 || aligned
}
