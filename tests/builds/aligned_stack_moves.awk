# Reads `objdump -d --no-show-raw-insn` of x86-64 Windows code, and fails if a 32- or 64-byte vector
# is moved to or from the stack as if that were aligned for it (GCC bug 54412). A local that GCC did
# align is reached through another register.
/^[0-9a-f]+ </ { name = $2; rbp_is_frame = 0 }
/,%rbp$/ && !/\t(cmp|test)/ { rbp_is_frame = /\t(mov +%rsp|lea .*\(%rsp\)),/ }
/vmov(ap[sd]|dqa)/ && /%[yz]mm/ {
    ++aligned
    if (/\(%rsp/ || (rbp_is_frame && /\(%rbp/)) {
        ++unsafe
        print name, $0
    }
}
# With no aligned move at all, the compiler hides the bug and the check shows nothing.
END {
    printf "%d aligned moves of wide vectors, %d of them on the stack\n", aligned, unsafe
    exit unsafe > 0 || aligned == 0
}
