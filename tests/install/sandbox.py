"""A temporary folder in which a test installs ndview, and builds and runs a user's program."""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CMAKE = Path(os.environ["NDVIEW_CMAKE"])
XSIMD_DIR = os.environ["NDVIEW_XSIMD_DIR"]
XSIMD_HEADERS = Path(os.environ["NDVIEW_XSIMD_INCLUDE"]) / "xsimd"

_version_header = (CHECKOUT / "include/ndview/version.hpp").read_text()
MAJOR, MINOR, PATCH = (
    int(re.search(rf"NDVIEW_VERSION_{part} (\d+)", _version_header)[1])
    for part in ("MAJOR", "MINOR", "PATCH")
)
VERSION = f"{MAJOR}.{MINOR}.{PATCH}"

# The headers are quiet under the first through a plain -I, and under the second as system headers.
COMMON_WARNINGS = """-Werror -Wall -Wextra -Wpedantic -Wconversion -Wold-style-cast -Wundef
    -Wshadow -Wcast-align -Wcast-qual -Wnon-virtual-dtor -Wzero-as-null-pointer-constant""".split()
STRICT_WARNINGS = (
    COMMON_WARNINGS
    + """-Wsign-conversion -Wdouble-promotion -Wfloat-equal
    -Wformat=2 -Wswitch-enum""".split()
)


def widest_target():
    """What simd_target() should say on this CPU, as a regular expression."""
    if platform.machine() != "x86_64":
        return r"\w+"
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags:
        return "avx512"
    return "avx2" if {"avx2", "fma", "f16c", "bmi2"} <= flags else "sse2"


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class Sandbox(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ndview-")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.consumer = shutil.copytree(Path(__file__).parent / "consumer", self.root / "consumer")
        # Only what a user's build may read.
        self.source = self.root / "source"
        for name in ("cmake", "debug", "include"):
            shutil.copytree(CHECKOUT / name, self.source / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(CHECKOUT / name, self.source)

    def call(self, *command, fails=False, **variables):
        """Returns what the command prints. Git reaches only local repositories."""
        environment = {**os.environ, "GIT_ALLOW_PROTOCOL": "file", "NDVIEW_SIMD": "", **variables}
        result = subprocess.run(
            command,
            cwd=self.root,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.assertEqual(result.returncode != 0, fails, f"{command}\n{result.stdout}")
        return result.stdout

    def cmake(self, source, build, fails=False, **variables):
        variables = {"xsimd_DIR": XSIMD_DIR, **variables}
        definitions = [f"-D{name}={value}" for name, value in variables.items()]
        return self.call(CMAKE, "-S", source, "-B", build, *definitions, fails=fails)

    def install(self, **variables):
        """Installs as a packager would, then moves the prefix and deletes what it was made from."""
        build = self.root / "packager"
        self.cmake(self.source, build, CMAKE_DISABLE_FIND_PACKAGE_GTest="ON", **variables)
        self.call(CMAKE, "--build", build)
        self.assertEqual(list(build.rglob("*.cpp.o")), [])
        self.call(CMAKE, "--install", build, "--prefix", self.root / "first")
        shutil.rmtree(build)
        shutil.rmtree(self.source)
        return (self.root / "first").rename(self.root / "moved")

    def configure(self, way, name="build", **variables):
        """Configures the user's project, and returns its build folder."""
        self.cmake(
            self.consumer,
            name,
            **{
                "WAY": way,
                "LINK": "ndview::ndview",
                "SOURCE": self.source,
                "CMAKE_CXX_FLAGS": " ".join(STRICT_WARNINGS),
                "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
                **variables,
            },
        )
        return self.root / name

    def check_build(self, build, target=None):
        self.call(CMAKE, "--build", build)
        self.check_program(build / "main", target)

    def check_compile(self, *arguments, libraries=()):
        source = self.consumer / "main.cpp"
        self.call(os.environ["CXX"], "-std=c++20", *arguments, source, *libraries, "-o", "main")
        self.check_program(self.root / "main", None)

    def check_program(self, program, target):
        """Without a `target`, the program must pick the widest when it runs."""
        # e^3 / (e + e^2 + e^3) and e^5 / (e^5 + 2)
        expected = (
            r"\Alabel 2 score 0\.6652\nlabel 0 score 0\.9867\n"
            rf"version {MAJOR * 10000 + MINOR * 100 + PATCH} target "
        )
        self.assertRegex(self.call(program), expected + (target or widest_target()))
        if not target and platform.machine() == "x86_64":
            self.assertRegex(self.call(program, NDVIEW_SIMD="sse2"), expected + "sse2")

    def pkg_config(self, prefix, option):
        folders = [prefix / "share/pkgconfig", Path(XSIMD_DIR, "../../pkgconfig")]
        path = os.pathsep.join(map(str, folders))
        return shlex.split(self.call("pkg-config", option, "ndview", PKG_CONFIG_PATH=path))

    @staticmethod
    def compile_commands(build):
        """The words of each target's command."""
        entries = json.loads((build / "compile_commands.json").read_text())
        commands = [entry["command"] for entry in entries]
        return {re.search(r"(\w+)\.dir/", command)[1]: shlex.split(command) for command in commands}

    def check_nothing_leaks(self, build, headers, new_in_cache):
        """Compares a configured project with the same one without ndview."""
        control = self.configure("none", "control", LINK="")
        ours, theirs = self.compile_commands(build), self.compile_commands(control)
        self.assertEqual(ours.keys(), theirs.keys())
        self.assertEqual(ours["bystander"], theirs["bystander"])
        self.assertLessEqual(set(theirs["main"]), set(ours["main"]))
        unless_default = {str(XSIMD_HEADERS.parent), "-std=gnu++20"}
        self.assertEqual(
            set(ours["main"]) - set(theirs["main"]) - unless_default, {"-isystem", str(headers)}
        )

        def cache(folder):
            text = (folder / "CMakeCache.txt").read_text().replace(str(folder), "")
            entries = re.findall(r"^(\w+):(\w+)=(.*)", text, re.MULTILINE)
            return {
                (name, value)
                for name, kind, value in entries
                if kind != "INTERNAL" and name not in ("WAY", "LINK", "SOURCE")
            }

        for name, _ in cache(build) ^ cache(control):
            self.assertRegex(name, rf"^({new_in_cache})$")

        self.assertEqual(list(build.rglob("CTestTestfile.cmake")) + list(build.rglob("CPack*")), [])
        self.assertEqual(list(build.rglob("libndview*")), [])
        targets = self.call(CMAKE, "--build", build, "--target", "help")
        self.assertEqual(set(re.findall(r"\bndview_\w+", targets)) - {"ndview_compiled"}, set())
        self.check_installs_nothing(build)

    def check_installs_nothing(self, build):
        self.call(CMAKE, "--install", build, "--prefix", self.root / "empty")
        self.assertEqual(files_under(self.root / "empty"), set())
