"""Usage: shared_symbols.py LIBRARY...

The libraries are built for AVX2. The linker keeps one copy of each inline function, from any file, so
a function of ndview whose name does not follow the flags must run on every x86-64 CPU, and so must
all that it calls.
"""

import re
import subprocess
import sys

BUILD = "built_for_avx2"
FUNCTION = re.compile(r"^[0-9a-f]+ <(_ZZ?N[KRO]*3ndv\w+)>:\n(.*?)(?:\n\n|\Z)", re.M | re.S)
NEWER = re.compile(
    r"\t(v\w+|s[ah][lr]x|rorx|mulx|andn|bzhi|bls[ir]|blsmsk|bextr|pdep|pext|movbe|popcnt|lzcnt)\b"
    rf"|\t(call|jmp) .*<_ZZ?N[KRO]*3ndv\w*{BUILD}"
)
# The compiler writes the special members of these, so they can take no attribute.
COMPILER_WRITTEN = re.compile(r"_ZN3ndv\d+(\w+Options|Coo|Csr|Block|Bsr)(I\w+?E)?([CD][12]|aS)E")

offenders = set()
for path in sys.argv[1:]:
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", path], text=True)
    newer = [name for name, code in FUNCTION.findall(listing) if NEWER.search(code)]
    assert newer, f"{path} was not built for AVX2"
    offenders.update(
        name for name in newer if BUILD not in name and not COMPILER_WRITTEN.match(name)
    )

if offenders:
    print("These need NDVIEW_PER_BUILD, or the namespace NDVIEW_BUILD:", flush=True)
    subprocess.run(["c++filt", *sorted(offenders)], check=True)
sys.exit(bool(offenders))
